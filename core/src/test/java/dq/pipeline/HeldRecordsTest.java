package dq.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dq.ScratchFolder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class HeldRecordsTest {
    @Test
    void recordsThatDoNotFitInMemoryComeBackWholeAndInOrder() {
        List<PipelineRecord> back = new ArrayList<>();
        SourcePosition position = new SourcePosition.Offsets("id", Map.of(0, 5L));
        try (ScratchFolder scratch = ScratchFolder.create();
                HeldRecords held = new HeldRecords(scratch)) {
            held.add(new RecordInput.Batch(List.of(PipelineRecord.of(new byte[] {1}, null)), position));
            held.add(new RecordInput.Batch(List.of(PipelineRecord.ofLine(new byte[65 << 20])), position));
            held.add(new RecordInput.Batch(
                    List.of(
                            PipelineRecord.of(new ConsumerRecord<>("t", 0, 0, new byte[] {2}, null))
                                    .withCause("why"),
                            PipelineRecord.of(new byte[0], 9L)),
                    position));
            held.forEach(batch -> {
                assertThat(batch.sourcePosition()).isEqualTo(position);
                back.addAll(batch.messages());
            });
        }
        assertThat(back)
                .map(record -> Arrays.toString(record.key) + " " + (record.value == null ? null : record.value.length)
                        + " " + record.timestamp + " " + record.headers.size() + " " + record.isLine)
                .containsExactly(
                        "null 1 null 0 false",
                        "null 68157440 null 0 true",
                        "[2] null null 1 false",
                        "null 0 9 0 false");
    }
}
