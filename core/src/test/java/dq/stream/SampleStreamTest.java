package dq.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dq.Workspace;
import dq.job.Job;
import dq.kafka.KafkaSettings;
import dq.run.RunOptions;
import dq.spi.Progress;
import dq.spi.ReadContext;
import java.io.InputStream;
import java.time.Clock;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class SampleStreamTest {
    @Test
    void itMeasuresAWindowForEachRecord() {
        try (Workspace work = new Workspace()) {
            Job job = work.job("""
                    sources: {source: "kafka:source", target: "kafka:target"}
                    measures: [{type: accuracy, source: source, target: target, key: [id]}]
                    stream: {window: 1m, checkpoint: state}
                    """);
            ReadContext context = new ReadContext(
                    InputStream.nullInputStream(), new KafkaSettings("127.0.0.1:1", Map.of()), Progress.NONE);
            assertThat(SampleStream.run(
                            job, new RunOptions(context, Clock.systemUTC(), OptionalLong.empty(), true, null)))
                    .hasSize(3)
                    .allMatch(result -> result.contains("\"changed\":1,"));
            assertThat(work.path("state")).doesNotExist();
        }
    }
}
