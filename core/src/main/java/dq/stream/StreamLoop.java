package dq.stream;

import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.Stop;
import dq.Words;
import dq.engine.IdSet;
import dq.result.MeasureResult;
import dq.value.Durations;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Feeds the {@link WindowCloser} from the taps, and hands what it closes to the {@link Reporter}. */
final class StreamLoop {
    private static final Duration BUSY_WAIT = Duration.ofMillis(5);
    private static final Duration IDLE_WAIT = Duration.ofMillis(20);
    static final Duration LONGEST_STALL = Duration.ofSeconds(60);

    private final Setting setting;
    private final List<Inflow> inflows;
    private final WindowCloser closer;
    private final Reporter reporter;
    private final Commentary commentary;
    private final Stop stop;
    private long lastAside;
    private long waitingSince;
    private boolean waitReported;

    StreamLoop(
            Setting setting,
            List<Inflow> inflows,
            WindowCloser closer,
            Reporter reporter,
            Commentary commentary,
            Checkpoint from,
            Stop stop) {
        this.setting = setting;
        this.inflows = inflows;
        this.closer = closer;
        this.reporter = reporter;
        this.commentary = commentary;
        this.stop = stop;
        lastAside = from.progress().lastAside();
        waitingSince = from.waitingSince();
    }

    /** Runs until a stop is requested. */
    void live(Sampler sampler) {
        boolean moving = true;
        while (!stop.requested()) {
            Outlook outlook = closeWhatIsDue(now());
            sampler.poll(outlook).ifPresent(taken -> {
                inflows.forEach(
                        inflow -> inflow.adopt(requireNonNull(taken.extents().get(inflow.source.name()))));
                closer.observe(taken.sample());
            });
            if (sampler.trouble().isEmpty()) {
                watchPipeline(outlook);
            }
            moving = fetch(now(), moving);
            commentary.update(outlook, moving, lag(), sampler.trouble(), now());
        }
        finish();
    }

    /**
     * Runs to those ends, by source and partition.
     *
     * @param began when the only sample was taken; a window that was not due then stays open
     */
    void once(Map<String, Map<Integer, Long>> ends, long began) {
        boolean moving = true;
        long lastMove = System.nanoTime();
        Outlook outlook = closeWhatIsDue(began);
        while (!stop.requested()
                && inflows.stream()
                        .anyMatch(inflow -> hasMore(inflow, requireNonNull(ends.get(inflow.source.name())), began))) {
            moving = fetch(began, moving);
            outlook = closeWhatIsDue(began);
            commentary.update(outlook, moving, lag(), Optional.empty(), now());
            lastMove = moving ? System.nanoTime() : lastMove;
            if (System.nanoTime() - lastMove > LONGEST_STALL.toNanos()) {
                throw new RunException("Nothing arrived for a minute, with " + Words.count(lag(), "offset")
                        + " still to read; the broker is down or a topic is gone");
            }
        }
        if (!stop.requested()) {
            watchPipeline(outlook);
            if (inflows.stream().map(Inflow::unreported).anyMatch(strays -> strays.late() + strays.malformed() > 0)) {
                aside(List.of());
            }
            reporter.finish();
            commentary.conclude(outlook);
        }
        finish();
    }

    private boolean hasMore(Inflow inflow, Map<Integer, Long> ends, long now) {
        Set<Integer> ahead = closer.ahead(inflow.lane, now);
        return inflow.lane.tracks.values().stream()
                .anyMatch(track ->
                        !ahead.contains(track.partition) && track.position < ends.getOrDefault(track.partition, 0L));
    }

    /** Polls each topic once, and returns whether anything came. If nothing did the last time, it waits a moment. */
    private boolean fetch(long now, boolean moving) {
        boolean moved = false;
        boolean waited = moving;
        for (Inflow inflow : inflows) {
            Set<Integer> ahead = closer.ahead(inflow.lane, now);

            boolean expecting = !waited && ahead.size() < inflow.lane.tracks.size() && closer.lag(inflow.lane) > 0;
            moved |= inflow.poll(expecting ? BUSY_WAIT : Duration.ZERO, ahead, closer, this::now);
            waited |= expecting;
        }
        if (!moved && !waited) {
            stop.sleep(IDLE_WAIT);
        }
        return moved;
    }

    private Outlook closeWhatIsDue(long now) {
        reporter.check();
        Outlook outlook = closer.look(now);
        while (outlook instanceof Outlook.Due due && !stop.requested()) {
            List<Cut> cuts =
                    inflows.stream().map(inflow -> inflow.cut(due.window())).toList();
            closer.close(due.window());
            Map<String, IdSet> held = inflows.stream()
                    .collect(Collectors.toMap(inflow -> inflow.source.name(), inflow -> inflow.lane.held()));
            List<Segment> spent = inflows.stream()
                    .flatMap(inflow -> inflow.evict(closer).stream())
                    .toList();
            reporter.window(new Reporter.Closed(due.window(), cuts, progress(), held, spent));
            waitingSince = WindowCloser.NEVER;
            waitReported = false;
            outlook = closer.look(now);
        }
        return outlook;
    }

    /** Counts how long the pipeline has kept a window waiting, and reports once in each run that it is too long. */
    private void watchPipeline(Outlook outlook) {
        if (!(outlook instanceof Outlook.Group)) {
            return;
        }
        if (waitingSince == WindowCloser.NEVER) {
            long since = now();
            waitingSince = since;
            reporter.save(checkpoint -> checkpoint.waiting(since));
        }
        if (!waitReported && now() - waitingSince >= setting.plan().maxWait().toMillis()) {
            waitReported = true;
            aside(List.of(MeasureResult.error(
                    "wait-for",
                    "wait-for",
                    commentary.describe(outlook) + ", and has for longer than max-wait ("
                            + Durations.roughly(setting.plan().maxWait().toMillis())
                            + "); is the pipeline running, in that group?")));
        }
    }

    private void aside(List<MeasureResult> errors) {
        // Its time is its id, which must be no other result's.
        lastAside = Math.max(now(), lastAside + 1);
        lastAside += Math.floorMod(lastAside, setting.grid().slide()) == 0 ? 1 : 0;
        reporter.aside(inflows.stream().map(inflow -> inflow.cut(null)).toList(), progress(), errors);
    }

    /** With strays unreported the last checkpoint stands, and the next run finds them again. */
    private void finish() {
        if (inflows.stream().allMatch(inflow -> inflow.unreported().records() == 0)) {
            Checkpoint.Progress progress = progress();
            reporter.save(checkpoint -> checkpoint.advanced(progress, checkpoint.claims()));
        }
        reporter.finish();
    }

    private Checkpoint.Progress progress() {
        return progressOf(inflows, closer.reported(), lastAside);
    }

    static Checkpoint.Progress progressOf(List<Inflow> inflows, long reported, long lastAside) {
        Map<String, Checkpoint.Topic> topics = new LinkedHashMap<>();
        inflows.forEach(inflow -> topics.put(inflow.source.name(), inflow.progress()));
        return new Checkpoint.Progress(reported, lastAside, topics);
    }

    private long lag() {
        return inflows.stream().mapToLong(inflow -> closer.lag(inflow.lane)).sum();
    }

    private long now() {
        return setting.options().clock().millis();
    }
}
