package dq.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.InWorkspace;
import dq.Outcome;
import dq.UsageException;
import dq.Workspace;
import dq.result.Status;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SinksTest extends InWorkspace {
    @BeforeEach
    void writeData() {
        work.file("in.jsonl", "{\"id\":1}\n{\"id\":null}\n");
    }

    private static String rules(String sinks) {
        return """
                name: job
                sources: {in: in.jsonl}
                measures: [{name: a/b, type: completeness, columns: [id]}]
                sinks: [%s]
                """.formatted(sinks);
    }

    private Outcome measure(String sinks) {
        return Outcome.of(work, rules(sinks), Instant.ofEpochSecond(1));
    }

    @Test
    void aFolderHoldsTheResultAndItsBadRecords() throws IOException {
        Outcome outcome = measure("all, {to: lean, bad-records: false}");
        assertThat(outcome.finished().status()).isEqualTo(Status.FAIL);
        assertThat(work.read("all/job/1000/result.json")).isEqualTo(outcome.json() + "\n");
        assertThat(Workspace.pick(Workspace.parse(work.read("all/job/1000/a%2Fb.jsonl")), "reason position.row record"))
                .isEqualTo("incomplete 2 {\"id\":null}");
        assertThat(work.folder().resolve("lean/job/1000").toFile().list()).containsExactly("result.json");
    }

    @Test
    void aRunUnderTheSameIdReplacesTheEarlierOne() throws IOException {
        measure("all");
        work.file("in.jsonl", "{\"id\":1}\n");
        Outcome outcome = measure("all");
        assertThat(work.folder().resolve("all/job/1000").toFile().list()).containsExactly("result.json");
        assertThat(work.read("all/job/1000/result.json")).isEqualTo(outcome.json() + "\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'hdfs://host:port/x'                                            | an HDFS address is
            'hdfs://host:8020'                                              | an HDFS address is
            'hdfs://host:99999/x'                                           | an HDFS address is
            'hdfs:/x'                                                       | an HDFS address is
            'elasticsearch://me:hunter2@host/x'                             | an index's address is
            'elasticsearch+http://me:hunter2@host:9200'                     | an index's address is
            'elasticsearch+http://me:hunter2/x'                             | an index's address is
            'elasticsearch+http://me:hunter2@host/Results'                  | in lower case
            {to: 'elasticsearch+http://host/x', password: hunter2}          | user and password go together
            {to: 'elasticsearch+http://a:b@host/x', api-key: hunter2}       | give only one of
            {to: 'elasticsearch+http://host/x', api-key: hunter2 hunter2}   | api-key must be
            {to: 'elasticsearch+http://host/x', ca-file: ca.pem}            | needs an https address
            {to: 'elasticsearch+http://host/x', bad-records: true}          | holds results only
            """)
    void aWrongSinkIsAMistakeInTheRuleFile(String sink, String message) {
        assertThatThrownBy(() -> work.job(rules(sink)))
                .isInstanceOf(UsageException.class)
                .message()
                .contains("dq.yaml:4: ", message)
                .doesNotContain("hunter2");
    }
}
