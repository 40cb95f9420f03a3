package dq.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import dq.Workspace;
import dq.cli.InShell;
import dq.cli.Shell;
import dq.sql.SqlCases;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** Holds Spark itself against the answers that {@code SqlCasesTest} holds the translator against, which cover its every function. */
@Tag("servers")
@Timeout(900)
@ExtendWith(LocalSpark.class)
class SparkCasesTest extends InShell {
    @TestFactory
    Stream<DynamicTest> sparkGivesTheRecordedAnswers() throws IOException {
        List<SqlCases.Case> cases = SqlCases.all();
        shell.file("cases.json", SqlCases.rules(shell.folder, cases));
        Shell.Ran ran = shell.dq("measure --config cases.json --format json --engine spark");
        assertThat(ran.out()).as(ran.err()).isNotEmpty();
        JsonNode measures = Workspace.JSON.readTree(ran.out()).get("measures");
        return IntStream.range(0, cases.size())
                .mapToObj(
                        i -> dynamicTest(cases.get(i).sql(), () -> cases.get(i).check(measures.get(i))));
    }
}
