package dq.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dq.Servers;
import dq.cli.Shell;
import dq.kafka.TopicMetadata;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On a MiniCluster. The slower tests run with the servers. */
@Tag("servers")
class FlinkTest extends OnFlink {
    private static final String FLINK = "--engine flink --parallelism 3 ";

    @ParameterizedTest
    @ValueSource(strings = {"kafka", "iceberg"})
    void givesTheEmbeddedOutputAndCounts(String scheme) throws Exception {
        create(source, PARTITIONS);
        sendFruit(2000);
        Shell.Ran ran = shell.dq(transform(scheme, target) + FLINK + "--once");
        assertThat(summary(ran)).startsWith("transform: 2,000 read").isEqualTo(assertTargetIsTheEmbeddedOutput(scheme));
        try (TopicMetadata topics = clients().topics()) {
            assertThat(topics.committed(target))
                    .isEqualTo(topics.highWatermarks(topics.describe(source).partitions()));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"kafka", "iceberg"})
    void theEnginesGoOnFromEachOther(String scheme) throws Exception {
        create(source, PARTITIONS);
        sendFruit(300);
        summary(shell.dq(transform(scheme, target) + "--once"));
        try (Shell.Running flink = shell.start(
                transform(scheme, target) + FLINK + (scheme.equals("kafka") ? "" : "--commit-every 200ms"))) {
            sendFruit(500);
            awaitGroup(() -> !flink.exit().isDone());
            assertThat(summary(flink.stop())).startsWith("transform: 500 read");
        }
        sendFruit(200);
        assertThat(summary(shell.dq(transform(scheme, target) + "--once"))).startsWith("transform: 200 read");
        assertTargetIsTheEmbeddedOutput(scheme);
    }

    @ParameterizedTest
    @ValueSource(strings = {"kafka", "iceberg"})
    void keepsTheOffsetsOfSilentPartitionsFromExpiring(String scheme) throws Exception {
        create(source, PARTITIONS);
        sendFruit(100);
        summary(shell.dq(transform(scheme, target) + "--once"));
        shell.file("often.properties", "auto.commit.interval.ms=500");
        try (Shell.Running flink = shell.start(transform(scheme, target) + FLINK + "--kafka-config often.properties"
                + (scheme.equals("kafka") ? "" : " --commit-every 200ms"))) {
            send(source, 0, null, "{\"id\":101,\"name\":\"Fig\"}");
            awaitGroup(() -> !flink.exit().isDone());
            Map<TopicPartition, Long> before = committed(target);

            expireOffsets(target);

            Shell.eventually(() -> flink.exit().isDone() || committed(target).equals(before));
            assertThat(summary(flink.stop())).startsWith("transform: 1 read");
            assertThat(committed(target)).hasSize(PARTITIONS).isEqualTo(before);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"nginx", "copy"})
    void takesAccessLinesToATopicPastAnEmptyPartition(String kind) throws Exception {
        create(source, 2);
        send(source, 1, null, shell.dq("gen nginx --count 50").out().lines().toArray(String[]::new));
        String transform =
                "transform %s --once --from kafka:%s --group %%1$s --to kafka:%%1$s ".formatted(kind, source);

        String summary = summary(shell.dq(transform.formatted(target) + FLINK));

        assertThat(summary).isEqualTo(summary(shell.dq(transform.formatted(target + "-oracle"))));
        assertThat(contents(target)).hasSize(50).isEqualTo(contents(target + "-oracle"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"nginx", "copy"})
    void takesAccessLinesToTheLake(String kind) throws Exception {
        create(source, 2);
        shell.dq("gen nginx --count 500 --to kafka:" + source);
        String transform =
                "transform %s --once --contains GET --from kafka:%s --group %2$s --to iceberg:".formatted(kind, source);
        String summary = summary(shell.dq(transform + "embedded"));
        assertThat(summary(shell.dq(transform + "flink --engine flink"))).isEqualTo(summary);
        assertThat(summary).contains(" " + assertSameRows("flink", "embedded") + " written");
    }

    @Test
    void aRefusedWriteIsToldInItsOwnWordsAndCommitsNothing() throws Exception {
        try (Admin admin = admin()) {
            admin.createTopics(List.of(new NewTopic(target, 1, (short) 1).configs(Map.of("cleanup.policy", "compact"))))
                    .all()
                    .get();
        }
        shell.dq("gen counter --to kafka:" + source);
        Shell.Ran ran = shell.dq("transform copy --engine flink --once --from kafka:%s --to kafka:%s --group %2$s"
                .formatted(source, target));
        assertThat(ran.exit()).isEqualTo(3);
        assertThat(ran.err()).startsWith("Cannot write to topic " + target);
        try (TopicMetadata topics = clients().topics()) {
            assertThat(topics.committed(target).values()).containsOnly(0L);
        }
    }

    @Test
    void countsATopicThatGivesANewTableNoColumns() throws Exception {
        shell.dq("gen counter --to kafka:" + source);
        assertThat(summary(shell.dq(transform("iceberg", target) + FLINK + "--once")))
                .contains("10 read · 0 written", "10 unreadable");
        assertThat(contents(target + "-dead")).hasSize(10);
    }

    @Test
    void namesAClusterThatIsDown() {
        String down = "127.0.0.1:" + Servers.freePort();
        Shell.Ran ran = shell.dq(transform("kafka", target) + "--engine flink --flink " + down);
        assertThat(ran.exit()).isEqualTo(3);
        assertThat(ran.err()).startsWith("Cannot reach Flink at " + down);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --engine flink --to kafka:b                                 | from a topic to a topic
            --engine flink --from kafka:a --to b.jsonl                  | from a topic to a topic
            --engine flink --from kafka:a --to kafka:b --dead-letter d  | --dead-letter is a topic
            --engine flink --from kafka:a --to kafka:b --delay 1s       | no --delay
            --engine flink --from kafka:a --to kafka:b --parallelism 0  | from 1 to
            --engine flink --from kafka:a --to kafka:b --flink a:99999  | HOST:PORT
            --from kafka:a --to kafka:b --parallelism 2                 | go with --engine flink
            """)
    void refusesWhatItCannotDo(String flags, String reason) {
        Shell.Ran ran = shell.dq("transform " + flags);
        assertThat(ran.exit()).isEqualTo(2);
        assertThat(ran.err()).contains(reason);
    }
}
