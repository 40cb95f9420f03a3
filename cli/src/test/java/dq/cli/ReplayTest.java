package dq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReplayTest extends OnKafka {
    private String replay;

    @BeforeEach
    void loseOneRecordAndChangeAnother() throws Exception {
        create(source, 2);
        send(source, 0, 5L, "{\"id\":1}", "{\"id\":2, \"n\":2}");
        send(source, 1, 6L, "{\"id\":3,\"n\":3}");
        send(target, 0, 7L, "{\"id\":1}", "{\"id\":3,\"n\":0}", "{\"id\":9}");
        shell.file("dq.yaml", """
                sources: {s: "${S}", t: "${T}"}
                measures: [{type: accuracy, source: s, target: t, key: [id]}]
                sinks: [{to: "${T}-results", bad-records: true}]
                """).dq("measure --bad-records bad");
        replay = "replay --from kafka:" + source + " ";
    }

    @Test
    void itSaysFirstWhatItSendsAndSendsEachRecordOnce() throws IOException {
        shell.file("t.jsonl", "{}\n").dq(replay + "bad/accuracy.jsonl --to t.jsonl");
        assertThat(shell.read("t.jsonl")).hasLineCount(3);
        Shell.Ran dry = shell.dq(replay + "bad/accuracy.jsonl --dry-run --to kafka:" + target);
        assertThat(dry.err()).contains("1 changed", "1 missing", "cannot mend the 1 extra", "would send 2 records");
        assertThat(consume(target)).hasSize(3);
        assertThat(shell.dq(replay + "bad/accuracy.jsonl kafka:" + target + "-results --to -")
                        .out())
                .isEqualTo("{\"id\":2, \"n\":2}\n{\"id\":3,\"n\":3}\n");
        shell.dq(replay + "bad/accuracy.jsonl --to kafka:" + target);
        assertThat(consume(target)).map(ConsumerRecord::timestamp).containsExactly(7L, 7L, 7L, 5L, 6L);
    }

    @Test
    void aRecordThatIsGoneIsReportedAndTheOthersAreSent() throws Exception {
        try (Admin admin = admin()) {
            admin.deleteRecords(Map.of(new TopicPartition(source, 0), RecordsToDelete.beforeOffset(2)))
                    .all()
                    .get();
        }
        Shell.Ran ran = shell.dq(replay + "bad/accuracy.jsonl --to -");
        assertThat(ran.exit()).isEqualTo(3);
        assertThat(ran.err()).contains("no longer has 1 listed record, such as " + source + "-0@1");
        assertThat(ran.out()).hasLineCount(1);
    }

    @Test
    void nothingIsSentFromAnotherTopicOrForAnotherKindOfFile() throws IOException {
        shell.file("other.jsonl", shell.read("bad/accuracy.jsonl").replace("\"key\":\"key\"", "\"key\":\"k2\""));
        List<Shell.Ran> refused = List.of(
                shell.dq(replay + "other.jsonl --to -"),
                shell.dq("replay bad/accuracy.jsonl --to - --from kafka:" + target),
                shell.dq(replay + "dq.yaml --to -"));
        assertThat(refused).map(Shell.Ran::out).containsOnly("");
        assertThat(refused.get(0).err()).contains("has another key");
        assertThat(refused.get(1).err()).contains("are from topic " + source);
        assertThat(refused.get(2).err()).contains("is no list of bad records");
    }
}
