package dq.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.Address;
import dq.RunException;
import dq.Stop;
import dq.kafka.KafkaSettings;
import dq.kafka.Reach;
import dq.pipeline.Channels;
import dq.pipeline.Faults;
import dq.pipeline.Framing;
import dq.pipeline.Launch;
import dq.pipeline.Plan;
import dq.pipeline.Records;
import dq.pipeline.TableCommitter;
import dq.pipeline.TableWorker;
import dq.pipeline.TopicWorker;
import dq.pipeline.Transform;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The failures that a cluster has, each at its worst moment. The test plays the engine. */
class WorkersTest extends OnFlink {
    private Launch launch;
    private Plan plan;
    private List<ConsumerRecord<byte[], byte[]>> records;

    private void prepare(String scheme) throws Exception {
        prepare(scheme, Map.of());
    }

    private void prepare(String scheme, Map<String, String> properties) throws Exception {
        create(source, PARTITIONS);
        sendFruit(400);
        records = consume(source).stream()
                .sorted(Comparator.comparing(ConsumerRecord::timestamp))
                .toList();
        launch = new Launch(
                new Transform(
                        new Address.Topic(null, source),
                        Address.parse(scheme + ":" + target, shell.folder),
                        new Address.Topic(null, target + "-dead"),
                        Framing.JSON,
                        new Faults(Records.FRUIT, "name", 0.2, 0.05, 0.05, null, 7L),
                        target,
                        Reach.PRESENT_END,
                        Duration.ZERO,
                        null,
                        Duration.ZERO),
                new Channels(
                        InputStream.nullInputStream(),
                        OutputStream.nullOutputStream(),
                        new KafkaSettings(cluster().servers(), properties),
                        new Stop(),
                        warning -> {}),
                line -> {});
        plan = launch.prepare().orElseThrow();
    }

    private static void assertTakenOver(Runnable step) {
        assertThatThrownBy(step::run)
                .isInstanceOfSatisfying(
                        RunException.class,
                        failure -> assertThat(TopicWorker.isFinal(failure))
                                .as(failure.getMessage())
                                .isTrue());
    }

    @Test
    void aWorkerThatWasGivenUpCannotCommitAndItsSuccessorRepeatsNothing() throws Exception {
        prepare("kafka");
        try (TopicWorker lost = new TopicWorker(plan);
                TopicWorker next = new TopicWorker(plan)) {
            records.subList(0, 100).forEach(lost::write);
            lost.commit();
            records.subList(100, 300).forEach(lost::write);
            records.subList(50, 400).forEach(next::write);
            assertTakenOver(lost::commit);
            next.commit();
        }
        assertThat("transform: " + launch.finished(plan)).isEqualTo(assertTargetIsTheEmbeddedOutput("kafka"));
    }

    @Test
    void theEmbeddedEngineShutsOutAJobThatStillRuns() throws Exception {
        prepare("kafka");
        try (TopicWorker worker = new TopicWorker(plan)) {
            records.subList(0, 100).forEach(worker::write);
            worker.commit();
            records.subList(100, 300).forEach(worker::write);
            assertThat(summary(shell.dq(transform("kafka", target) + "--once"))).startsWith("transform: 300 read");
            assertTakenOver(worker::commit);
        }
        try (TopicWorker restarted = new TopicWorker(plan)) {
            assertTakenOver(() -> restarted.write(records.get(300)));
            assertTakenOver(() -> launch.stopped(plan));
        }
        assertTargetIsTheEmbeddedOutput("kafka");
    }

    @Test
    void filesThatOverlapALateCommitAreRefused() throws Exception {
        prepare("iceberg");
        try (TableWorker lost = new TableWorker(plan);
                TableCommitter late = new TableCommitter(plan);
                TableWorker early = new TableWorker(plan)) {
            records.subList(0, 100).forEach(lost::write);
            late.add(lost.handOver().orElseThrow());
            late.commit();
            records.forEach(early::write);
            try (TableCommitter committer = new TableCommitter(plan)) {
                assertThatThrownBy(() -> committer.add(early.handOver().orElseThrow()))
                        .hasMessageContaining("Another transform");
                assertThat(committer.isBehind(late.committed())).isFalse();
                assertThat(committer.isBehind(Map.of(0, 1000L))).isTrue();
            }
        }
        try (TableWorker worker = new TableWorker(plan);
                TableCommitter committer = new TableCommitter(plan)) {
            records.forEach(worker::write);
            committer.add(worker.handOver().orElseThrow());
            committer.commit();
        }
        assertThat("transform: " + launch.finished(plan)).isEqualTo(assertTargetIsTheEmbeddedOutput("iceberg"));
    }

    /** Every partition ends in a commit marker, and the first has records that its worker has not been given. */
    @ParameterizedTest
    @ValueSource(strings = {"kafka", "iceberg"})
    void aQuietPartitionMovesPastItsMarkersAndPastNoRecord(String scheme) throws Exception {
        prepare(scheme, Map.of("auto.commit.interval.ms", "0"));
        List<ConsumerRecord<byte[], byte[]>> given = records.subList(0, 399);
        ConsumerRecord<byte[], byte[]> withheld = records.get(399);
        if (scheme.equals("kafka")) {
            try (TopicWorker worker = new TopicWorker(plan)) {
                given.forEach(worker::write);
                worker.commit();
                worker.commit();
            }
        } else {
            try (TableWorker worker = new TableWorker(plan);
                    TableCommitter committer = new TableCommitter(plan)) {
                given.forEach(worker::write);
                for (int checkpoint = 0; checkpoint < 2; checkpoint++) {
                    committer.add(worker.handOver().orElseThrow());
                    committer.commit();
                }
            }
        }
        Map<Integer, Long> expected = new HashMap<>(plan.ends());
        expected.put(withheld.partition(), withheld.offset());
        assertThat(committed(target))
                .hasSize(PARTITIONS)
                .allSatisfy((partition, offset) -> assertThat(offset).isEqualTo(expected.get(partition.partition())));
    }
}
