package dq.stream;

import dq.result.Window;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Decides which window a record is in, and when a window is complete. It does no I/O and reads no clock. */
final class WindowCloser {
    /** Stands for a time that is not set. Far enough from the ends of a long to add durations to. */
    static final long NEVER = Long.MIN_VALUE / 2;

    /**
     * What to do with a record.
     *
     * @param keep whether a window to come needs it, if only in its margin
     * @param late whether it must be reported as late
     */
    record Placement(boolean keep, boolean late) {
        static final Placement ON_TIME = new Placement(true, false);
    }

    private final Grid grid;
    private final List<Lane> lanes;
    private final long floor;
    private final OptionalLong liveFrom;
    private long reported;
    private Sample latest;

    /** Samples are kept for as long as they serve, since a busy topic is never read to the end of the latest. */
    private Sample afterDeadline;

    private Sample afterCommit;

    /**
     * Starts from a checkpoint's values.
     *
     * @param reported the last window that was closed
     * @param floor records before this time are not part of the job
     * @param liveFrom the first window to report even if it is empty
     */
    WindowCloser(Grid grid, List<Lane> lanes, long reported, long floor, OptionalLong liveFrom, Sample first) {
        this.grid = grid;
        this.lanes = lanes;
        this.reported = reported;
        this.floor = floor;
        this.liveFrom = liveFrom;
        latest = first;
        afterDeadline = first;
        afterCommit = first;
    }

    Placement place(Lane lane, Track track, long offset, long time) {
        track.witness(time);
        if (time < floor) {
            return new Placement(false, false);
        }
        boolean onTime = time >= onTimeFrom();
        boolean keep = onTime || time >= horizon(lane);
        if (keep) {
            track.hold(grid, time, offset);
        }
        return onTime ? Placement.ON_TIME : new Placement(keep, offset >= track.seen);
    }

    /** A record with an earlier time is late. */
    long onTimeFrom() {
        return reported + grid.slide();
    }

    /** The first pane that a window to come can need. */
    long horizon(Lane lane) {
        return grid.paneOf(reported + grid.slide() - lane.memory);
    }

    /** The lanes must already have every partition that the sample names. */
    void observe(Sample sample) {
        latest = sample;
    }

    Outlook look(long now) {
        OptionalLong start = next();
        if (start.isEmpty()) {
            return new Outlook.NoWindow();
        }
        Window window = grid.window(start.getAsLong());
        long deadline = grid.deadline(window);
        if (now < deadline) {
            return new Outlook.Clock(window, deadline - now);
        }
        afterDeadline = afterDeadline.time() < deadline ? latest : afterDeadline;
        if (afterDeadline.time() < deadline) {
            return new Outlook.Ends(window);
        }
        return unread(
                        window,
                        (lane, track) ->
                                track.replaying() || (afterDeadline.unread(lane, track) > 0 && !track.passed(deadline)))
                .orElseGet(() -> afterPipeline(window));
    }

    private Outlook afterPipeline(Window window) {
        if (afterCommit.time() < grid.deadline(window) || behind(afterCommit, window) > 0) {
            afterCommit = latest;
        }
        long lag = behind(afterCommit, window);
        return lag > 0
                ? new Outlook.Group(window, lag)
                : unread(
                                window,
                                (lane, track) ->
                                        lane.roles.contains(Lane.Role.OUTPUT) && afterCommit.unread(lane, track) > 0)
                        .orElse(new Outlook.Due(window));
    }

    private Optional<Outlook> unread(Window window, BiPredicate<Lane, Track> open) {
        return lanes.stream()
                .flatMap(lane -> lane.tracks.values().stream()
                        .filter(track -> open.test(lane, track))
                        .<Outlook>map(track -> new Outlook.Reading(window, lane.source, track.partition)))
                .findFirst();
    }

    private long behind(Sample sample, Window window) {
        long lag = 0;
        for (Lane lane : lanes) {
            Map<Integer, Long> committed = sample.committedIn(lane);
            // A topic in the middle of a chain may be read by another group than the one that writes it.
            if (lane.roles.contains(Lane.Role.INPUT)
                    && !(lane.roles.contains(Lane.Role.OUTPUT) && committed.isEmpty())) {
                for (Track track : lane.tracks.values()) {
                    lag += track.offsets(window)
                            .map(range -> Math.max(
                                    0, range.endExclusive() - committed.getOrDefault(track.partition, range.start())))
                            .orElse(0L);
                }
            }
        }
        return lag;
    }

    private OptionalLong next() {
        long earliest = reported + grid.slide();
        LongStream withRecords = lanes.stream()
                .flatMap(lane -> lane.tracks.values().stream())
                .flatMap(track -> Stream.ofNullable(track.panes.ceilingKey(earliest)))
                .mapToLong(grid::firstWith);
        return LongStream.concat(withRecords, liveFrom.stream())
                .map(start -> Math.max(start, earliest))
                .min();
    }

    /** The partitions that have given all that the next window needs, while it waits for others. */
    Set<Integer> ahead(Lane lane, long now) {
        OptionalLong start = next();
        if (start.isEmpty() || lane.roles.contains(Lane.Role.OUTPUT)) {
            return Set.of();
        }
        long deadline = grid.deadline(grid.window(start.getAsLong()));
        return lane.tracks.values().stream()
                .filter(track -> now >= deadline && !track.replaying() && track.passed(deadline))
                .map(track -> track.partition)
                .collect(Collectors.toSet());
    }

    void close(Window window) {
        reported = window.start();
        lanes.forEach(lane -> lane.tracks.values().forEach(track -> track.forgetBefore(horizon(lane))));
    }

    long reported() {
        return reported;
    }

    /** Offsets that were unread at the latest sample. */
    long lag(Lane lane) {
        return lane.tracks.values().stream()
                .mapToLong(track -> latest.unread(lane, track))
                .sum();
    }
}
