package dq.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.RunException;
import dq.StopSignal;
import dq.io.Address;
import dq.kafka.KafkaSettings;
import dq.kafka.ReadLimit;
import dq.pipeline.Framing;
import dq.pipeline.PipelineContext;
import dq.pipeline.RecordType;
import dq.pipeline.transform.FaultInjector;
import dq.pipeline.transform.Transform;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The failures that a cluster has, each at its worst moment. The test plays the engine. */
@Tag("servers")
class WorkersTest extends OnFlink {
    private TransformCoordinator coordinator;
    private TransformSpec spec;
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
        coordinator = new TransformCoordinator(
                new Transform(
                        new Address.Topic(null, source),
                        Address.parse(scheme + ":" + target, shell.folder),
                        new Address.Topic(null, target + "-dead"),
                        Framing.JSON,
                        new FaultInjector(RecordType.FRUIT, "name", 0.2, 0.05, 0.05, null, 7L),
                        target,
                        ReadLimit.PRESENT_END,
                        Duration.ZERO,
                        null,
                        Duration.ZERO),
                new PipelineContext(
                        InputStream.nullInputStream(),
                        OutputStream.nullOutputStream(),
                        new KafkaSettings(clients().servers(), properties),
                        new StopSignal(),
                        warning -> {}),
                line -> {});
        spec = coordinator.prepare().orElseThrow();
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
        try (TopicWorker lost = new TopicWorker(spec);
                TopicWorker next = new TopicWorker(spec)) {
            records.subList(0, 100).forEach(lost::write);
            lost.commit();
            records.subList(100, 300).forEach(lost::write);
            records.subList(50, 400).forEach(next::write);
            assertTakenOver(lost::commit);
            next.commit();
        }
        assertThat("transform: " + coordinator.finished(spec)).isEqualTo(assertTargetIsTheEmbeddedOutput("kafka"));
    }

    @Test
    void theEmbeddedEngineShutsOutAJobThatStillRuns() throws Exception {
        prepare("kafka");
        try (TopicWorker worker = new TopicWorker(spec)) {
            records.subList(0, 100).forEach(worker::write);
            worker.commit();
            records.subList(100, 300).forEach(worker::write);
            assertThat(summary(shell.dq(transform("kafka", target) + "--once"))).startsWith("transform: 300 read");
            assertTakenOver(worker::commit);
        }
        try (TopicWorker restarted = new TopicWorker(spec)) {
            assertTakenOver(() -> restarted.write(records.get(300)));
            assertTakenOver(() -> coordinator.stopped(spec));
        }
        assertTargetIsTheEmbeddedOutput("kafka");
    }

    @Test
    void filesThatOverlapALateCommitAreRefused() throws Exception {
        prepare("iceberg");
        try (TableWorker lost = new TableWorker(spec);
                TableCommitter late = new TableCommitter(spec);
                TableWorker early = new TableWorker(spec)) {
            records.subList(0, 100).forEach(lost::write);
            late.add(lost.handOver().orElseThrow());
            late.commit();
            records.forEach(early::write);
            try (TableCommitter committer = new TableCommitter(spec)) {
                assertThatThrownBy(() -> committer.add(early.handOver().orElseThrow()))
                        .hasMessageContaining("Another transform");
                assertThat(committer.isBehind(late.committed())).isFalse();
                assertThat(committer.isBehind(Map.of(0, 1000L))).isTrue();
            }
        }
        try (TableWorker worker = new TableWorker(spec);
                TableCommitter committer = new TableCommitter(spec)) {
            records.forEach(worker::write);
            committer.add(worker.handOver().orElseThrow());
            committer.commit();
        }
        assertThat("transform: " + coordinator.finished(spec)).isEqualTo(assertTargetIsTheEmbeddedOutput("iceberg"));
    }

    /** Every partition ends in a commit marker, and the first has records that its worker has not been given. */
    @ParameterizedTest
    @ValueSource(strings = {"kafka", "iceberg"})
    void aQuietPartitionMovesPastItsMarkersAndPastNoRecord(String scheme) throws Exception {
        prepare(scheme, Map.of("auto.commit.interval.ms", "0"));
        List<ConsumerRecord<byte[], byte[]>> given = records.subList(0, 399);
        ConsumerRecord<byte[], byte[]> withheld = records.get(399);
        if (scheme.equals("kafka")) {
            try (TopicWorker worker = new TopicWorker(spec)) {
                given.forEach(worker::write);
                worker.commit();
                worker.commit();
            }
        } else {
            try (TableWorker worker = new TableWorker(spec);
                    TableCommitter committer = new TableCommitter(spec)) {
                given.forEach(worker::write);
                for (int checkpoint = 0; checkpoint < 2; checkpoint++) {
                    committer.add(worker.handOver().orElseThrow());
                    committer.commit();
                }
            }
        }
        Map<Integer, Long> expected = new HashMap<>(spec.ends());
        expected.put(withheld.partition(), withheld.offset());
        assertThat(committed(target))
                .hasSize(PARTITIONS)
                .allSatisfy((partition, offset) -> assertThat(offset).isEqualTo(expected.get(partition.partition())));
    }
}
