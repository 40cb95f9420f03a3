package dq.schedule;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.RunException;
import dq.StopSignal;
import dq.io.Address;
import dq.io.FileIO;
import dq.io.FolderStore;
import dq.result.Metric;
import dq.result.MetricJson;
import dq.result.Metrics;
import dq.value.Durations;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The lock that lets only one run of a scheduled job proceed. It also stores the last firing that was handled. */
public final class JobLock implements AutoCloseable {
    private static final String FILE = "schedule.json";
    private static final int VERSION = 1;
    private static final Duration LOOK_AGAIN = Duration.ofMillis(250);
    private static final Duration LOOK_FOR_FILES = Duration.ofSeconds(2);

    private final FolderStore store;
    private final FolderStore.Lock lock;

    private JobLock(FolderStore store, FolderStore.Lock lock) {
        this.store = store;
        this.lock = lock;
    }

    /** Takes the lock, waiting while another run holds it. Returns nothing if a stop is requested meanwhile. */
    public static Optional<JobLock> await(Schedule schedule, StopSignal stop, Consumer<String> notices) {
        FolderStore store = FolderStore.open(schedule.checkpoint);
        Optional<FolderStore.Lock> lock = Optional.empty();
        try {
            lock = store.tryLock();
            if (lock.isEmpty()) {
                notices.accept("waiting for another run of this job, which holds " + store);
            }
            while (lock.isEmpty() && !stop.sleep(LOOK_AGAIN)) {
                lock = store.tryLock();
            }
            return lock.map(held -> new JobLock(store, held));
        } finally {
            if (lock.isEmpty()) {
                store.close();
            }
        }
    }

    /**
     * Waits until all the schedule's {@code wait-for-files} exist. The timeout counts from the firing, so a backfill
     * does not wait for files that should have arrived long ago.
     *
     * @return false if a stop was requested meanwhile
     * @throws RunException if the timeout has passed
     */
    public static boolean awaitFiles(
            Schedule schedule, Instant firing, Clock clock, StopSignal stop, Consumer<String> notices) {
        Instant deadline = Collections.min(List.of(firing, clock.instant())).plus(schedule.maxWait);
        for (Address file : schedule.awaited) {
            try (FileIO io = FileIO.of(file)) {
                for (boolean first = true; io.find(io.path()).isEmpty(); first = false) {
                    Duration left = Duration.between(clock.instant(), deadline);
                    if (left.isNegative()) {
                        throw new RunException(
                                file + " is not there, and max-wait (" + Durations.roughly(schedule.maxWait.toMillis())
                                        + ") has passed since the firing. Once it is, run dq measure --at " + firing);
                    }
                    if (first) {
                        notices.accept("waiting for " + file + ", until " + deadline.truncatedTo(ChronoUnit.SECONDS));
                    }
                    if (stop.sleep(Collections.min(List.of(left, LOOK_FOR_FILES)))) {
                        return false;
                    }
                }
            } catch (IOException e) {
                throw RunException.of("look for " + file, e);
            }
        }
        return true;
    }

    /** Returns the time up to which all firings were handled, or nothing if {@code dq serve} has not seen the job. */
    public Optional<Instant> served() {
        Optional<InputStream> file = store.read(FILE);
        if (file.isEmpty()) {
            return Optional.empty();
        }
        String remedy = store + "/" + FILE
                + " is damaged, or from a later dq. Remove it; only the making up of a missed run is lost.";
        try (InputStream in = file.get()) {
            Metrics saved = MetricJson.read(new String(in.readAllBytes(), UTF_8));
            if (saved.count("version") != VERSION) {
                throw new RunException(remedy);
            }
            return Optional.of(Instant.parse(saved.text("served").orElse("")));
        } catch (UncheckedIOException | DateTimeException e) {
            throw new RunException(remedy, e);
        } catch (IOException e) {
            throw RunException.of("read " + store + "/" + FILE, e);
        }
    }

    public void served(Instant time) {
        String json = MetricJson.text(new Metrics().put("version", VERSION).put("served", Metric.of(time.toString())));
        store.write(FILE, out -> out.write((json + "\n").getBytes(UTF_8)));
    }

    @Override
    public void close() {
        try (store) {
            lock.close();
        }
    }
}
