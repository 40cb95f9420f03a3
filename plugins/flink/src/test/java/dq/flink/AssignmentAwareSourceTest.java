package dq.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AssignmentAwareSourceTest {
    /** The enumerator is not started, so it asks no broker. */
    @ParameterizedTest
    @CsvSource({"true, true, true", "true, false, false", "false, true, false"})
    void aRestoredReaderIsToldOfTheEndOnlyIfNoPartitionCanCome(boolean bounded, boolean assigned, boolean told)
            throws Exception {
        KafkaSourceBuilder<SerializableRecord> kafka = KafkaSource.<SerializableRecord>builder()
                .setBootstrapServers("127.0.0.1:1")
                .setTopics("t")
                .setDeserializer(new SerializableRecord.Reader());
        List<KafkaPartitionSplit> split = List.of(new KafkaPartitionSplit(new TopicPartition("t", 0), 0, 9));
        List<String> calls = new ArrayList<>();
        try (var enumerator = new AssignmentAwareSource(
                        (bounded ? kafka.setBounded(OffsetsInitializer.latest()) : kafka).build())
                .restoreEnumerator(
                        recording(calls),
                        new KafkaSourceEnumState(assigned ? split : List.of(), assigned ? List.of() : split, true))) {
            enumerator.addReader(0);
        }
        assertThat(calls.contains("signalNoMoreSplits")).isEqualTo(told);
    }

    @SuppressWarnings("unchecked")
    private static SplitEnumeratorContext<KafkaPartitionSplit> recording(List<String> calls) {
        return (SplitEnumeratorContext<KafkaPartitionSplit>) Proxy.newProxyInstance(
                SplitEnumeratorContext.class.getClassLoader(),
                new Class<?>[] {SplitEnumeratorContext.class},
                (proxy, method, arguments) -> {
                    calls.add(method.getName());
                    return switch (method.getName()) {
                        case "registeredReaders" -> Map.of(0, new ReaderInfo(0, "127.0.0.1"));
                        case "currentParallelism" -> 1;
                        default -> null;
                    };
                });
    }
}
