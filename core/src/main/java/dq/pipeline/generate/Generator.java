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
 * Writes sample records, in one round or in repeated rounds.
 *
 * @param count the number of records in a round
 * @param rate records per second; if absent, records are written as fast as the output accepts them
 * @param every the time between the starts of two rounds; if null, there is only one round
 * @param startTime if given, timestamps come from a simulated clock that starts here, and nothing waits
 * @param commitEvery the interval between commits when the output is a table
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
    /** The records per second on the simulated clock when no rate is given. */
    private static final double DEFAULT_RATE = 1000;

    /** Runs until the count is reached or a stop is requested, and returns the number of records written. */
    public long run(PipelineContext pipelineContext) {
        GeneratorType.Factory factory =
                generatorType.maker(seed.isPresent() ? new SplittableRandom(seed.getAsLong()) : new SplittableRandom());
        StopSignal stop = pipelineContext.stop();
        long written = 0;
        try (RecordOutput output = open(pipelineContext)) {
            long began = System.nanoTime();
            // Milliseconds since the run began, on the real or the simulated clock.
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
                    if (++written % 64 == 0 && output instanceof TableOutput && !output.defersFlush(Duration.ZERO)) {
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

    /** Waits until a record is due. Returns false if a stop was requested first. */
    private static boolean waitUntil(long due, long began, RecordOutput output, StopSignal stop) {
        if (due == 0 || TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began) >= due) {
            return true;
        }
        if (!output.defersFlush(Duration.ofMillis(due).minusNanos(System.nanoTime() - began))) {
            output.flush();
        }
        return !stop.sleep(Duration.ofMillis(due).minusNanos(System.nanoTime() - began));
    }
}
