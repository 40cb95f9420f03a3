package dq.pipeline.generate;

import dq.RunException;
import dq.StopSignal;
import dq.io.Address;
import dq.pipeline.PipelineContext;
import dq.pipeline.PipelineRecord;
import dq.pipeline.RecordOutput;
import dq.pipeline.TableOutput;
import dq.pipeline.TableTarget;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Writes rounds of sample records.
 *
 * @param count the records of one round
 * @param rate records a second; without one, as fast as they are taken
 * @param every the time from one round's start to the next's; without one there is one round
 * @param startTime the start of a clock that replaces the real one, and that nothing waits for
 * @param commitEvery how long a table gathers rows
 */
public record Generator(
        GeneratorType generatorType,
        Address to,
        long count,
        OptionalDouble rate,
        @Nullable Duration every,
        OptionalLong seed,
        @Nullable Instant startTime,
        Duration commitEvery) {
    /** Records a second on the replaced clock, where no rate is given. */
    private static final double DEFAULT_RATE = 1000;

    /** Runs until the count is reached or a stop is requested, and returns how many it wrote. */
    public long run(PipelineContext pipelineContext) {
        GeneratorType.Factory factory =
                generatorType.maker(seed.isPresent() ? new SplittableRandom(seed.getAsLong()) : new SplittableRandom());
        StopSignal stop = pipelineContext.stop();
        long written = 0;
        try (RecordOutput output = open(pipelineContext)) {
            long began = System.nanoTime();
            // Milliseconds since the beginning, on whichever clock.
            long roundStart = 0;
            do {
                for (long index = 0; index < count && !stop.requested(); index++) {
                    if (startTime != null) {
                        long time = startTime.toEpochMilli() + roundStart + offset(index);
                        output.write(PipelineRecord.of(factory.record(index + 1, time), time));
                    } else if (waitUntil(roundStart + (rate.isPresent() ? offset(index) : 0), began, output, stop)) {
                        long time = System.currentTimeMillis();
                        output.write(PipelineRecord.of(factory.record(index + 1, time), time));
                    } else {
                        break;
                    }
                    if (++written % 64 == 0 && output instanceof TableOutput && !output.gathers(Duration.ZERO)) {
                        output.flush();
                    }
                }
                roundStart += Math.max(
                        every == null ? 0 : every.toMillis(),
                        startTime != null || rate.isPresent() ? offset(count) : 0);
            } while (every != null && count > 0 && !stop.requested());
            output.flush();
        } catch (TableTarget.RejectedRowException e) {
            throw new RunException("Cannot write to " + to + ": a generated record is " + e.getMessage(), e);
        }
        return written;
    }

    private RecordOutput open(PipelineContext pipelineContext) {
        if (to instanceof Address.ConnectorAddress address) {
            TableOutput table = new TableOutput(address, null, generatorType.records(), commitEvery);
            table.prepare();
            return table;
        }
        return RecordOutput.open(to, pipelineContext);
    }

    private long offset(long index) {
        return (long) (index * 1000.0 / rate.orElse(DEFAULT_RATE));
    }

    /** Returns false if a stop came first. */
    private static boolean waitUntil(long due, long began, RecordOutput output, StopSignal stop) {
        if (due == 0 || TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began) >= due) {
            return true;
        }
        if (!output.gathers(Duration.ofMillis(due).minusNanos(System.nanoTime() - began))) {
            output.flush();
        }
        return !stop.sleep(Duration.ofMillis(due).minusNanos(System.nanoTime() - began));
    }
}
