package dq.load.json;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dq.Cores;
import dq.InWorkspace;
import dq.Tasks;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Records are decoded by other threads or by the one that reads them, depending on the free cores. */
class ParallelDecoderTest extends InWorkspace {
    private static final int RECORDS = 100_000;

    private static <T> T withBusyCores(int cores, Supplier<T> work) {
        return cores == 0 ? work.get() : Cores.occupy(() -> withBusyCores(cores - 1, work));
    }

    @BeforeEach
    void write() {
        work.file(
                "a.jsonl",
                IntStream.range(0, RECORDS)
                        .mapToObj(row -> row % 9973 == 0 ? "{\"id\":\n" : "{\"id\":" + row + ",\"name\":\"Pear\"}\n")
                        .collect(joining()));
    }

    private void assertThatEveryRecordIsReadOnce() {
        JsonNode id = work.measure("a.jsonl", "type: profiling, columns: [id]").at("/metrics/columns/id");
        long[] ids = LongStream.range(0, RECORDS).filter(row -> row % 9973 != 0).toArray();
        assertThat(id.get("distinct").asInt()).isEqualTo(ids.length);
        assertThat(id.get("sum").asLong()).isEqualTo(LongStream.of(ids).sum());
    }

    @Test
    void noRecordIsLostWhileEveryCoreIsBusy() {
        withBusyCores(Cores.COUNT, () -> {
            assertThat(Cores.allBusy()).isTrue();
            assertThatEveryRecordIsReadOnce();
            return true;
        });
        assertThat(Cores.allBusy()).isFalse();
    }

    @Test
    void noRecordIsLostWhileOtherWorkComesAndGoes() {
        Runnable pause = () -> Tasks.sleep(Duration.ofMillis(1));
        AtomicBoolean done = new AtomicBoolean();
        Future<Boolean> other = Tasks.start("other", () -> {
            while (!done.get()) {
                withBusyCores(Cores.COUNT, () -> {
                    pause.run();
                    return true;
                });
                pause.run();
            }
            return true;
        });
        try {
            assertThatEveryRecordIsReadOnce();
        } finally {
            done.set(true);
            Tasks.await(other);
        }
    }
}
