package dq.stream.window;

import dq.result.Window;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/** Decides which window a record is in, and when a window is complete. It does no I/O and reads no clock. */
public final class WindowCloser {
    /** Stands for a time that is not set. Adding a duration to it or subtracting a duration cannot overflow. */
    public static final long NEVER = Long.MIN_VALUE / 2;

    /** Under {@code wait-for}, a backlog of up to this many records is read whole. */
    private static final long SHORT_BACKLOG = 20_000;

    /**
     * What to do with a record.
     *
     * @param keep whether a future window needs the record, even if only for lookback or as a matching target row
     * @param late whether the record must be reported as late
     */
    public record Placement(boolean keep, boolean late) {
        static final Placement ON_TIME = new Placement(true, false);
    }

    private final WindowAssigner assigner;
    private final List<TopicState> topicStates;
    private final long floor;
    private final OptionalLong liveFrom;
    private final long lookAhead;
    private long reported;
    private OffsetSnapshot latest;

    /**
     * The snapshot that the next window is checked against. It and {@link #afterCommit} are kept for as long as they
     * are recent enough, because a busy topic is never read to the end of the latest snapshot.
     */
    private OffsetSnapshot afterDeadline;

    private OffsetSnapshot afterCommit;

    /**
     * Creates a closer from a checkpoint's values.
     *
     * @param reported the start of the last window that was closed
     * @param floor records before this time are not part of the job
     * @param liveFrom the start of the first window to report even if it is empty
     * @param lookAhead how far past a window's deadline a long backlog is searched under {@code wait-for}
     */
    public WindowCloser(
            WindowAssigner assigner,
            List<TopicState> topicStates,
            long reported,
            long floor,
            OptionalLong liveFrom,
            long lookAhead,
            OffsetSnapshot first) {
        this.assigner = assigner;
        this.topicStates = topicStates;
        this.reported = reported;
        this.floor = floor;
        this.liveFrom = liveFrom;
        this.lookAhead = lookAhead;
        latest = first;
        afterDeadline = first;
        afterCommit = first;
    }

    public Placement place(TopicState topicState, PartitionState partitionState, long offset, long time) {
        partitionState.recordTime(time);
        if (time < floor) {
            return new Placement(false, false);
        }
        boolean onTime = time >= onTimeFrom();
        boolean keep = onTime || time >= horizon(topicState);
        if (keep) {
            partitionState.hold(assigner, time, offset);
        }
        return onTime ? Placement.ON_TIME : new Placement(keep, offset >= partitionState.seen);
    }

    /** Returns the earliest time that a record can have without being late. */
    public long onTimeFrom() {
        return reported + assigner.slide();
    }

    /** Returns the start of the earliest pane that a future window can need. */
    public long horizon(TopicState topicState) {
        return assigner.paneOf(reported + assigner.slide() - topicState.retentionMillis);
    }

    /** Records the latest snapshot. The topic states must already have every partition that the snapshot names. */
    public void observe(OffsetSnapshot offsetSnapshot) {
        latest = offsetSnapshot;
    }

    public WindowReadiness readiness(long now) {
        OptionalLong start = next();
        if (start.isEmpty()) {
            return new WindowReadiness.NoWindow();
        }
        Window window = assigner.window(start.getAsLong());
        long deadline = assigner.deadline(window);
        if (now < deadline) {
            return new WindowReadiness.Clock(window, deadline - now);
        }
        afterDeadline = afterDeadline.time() < deadline ? latest : afterDeadline;
        if (afterDeadline.time() < deadline) {
            return new WindowReadiness.Ends(window);
        }
        return unread(
                        window,
                        (topicState, partitionState) -> partitionState.replaying()
                                || (afterDeadline.unread(topicState, partitionState) > 0
                                        && !partitionState.passed(assigner.readThrough(window))))
                .orElseGet(() -> afterPipeline(window));
    }

    private WindowReadiness afterPipeline(Window window) {
        if (afterCommit.time() < assigner.deadline(window) || behind(afterCommit, window) > 0) {
            afterCommit = latest;
        }
        long lag = behind(afterCommit, window);
        return lag > 0 ? new WindowReadiness.Group(window, lag) : afterReadingAhead(window);
    }

    private WindowReadiness afterReadingAhead(Window window) {
        Map<TopicState, Set<Integer>> farEnough = topicStates.stream()
                .filter(topicState -> topicState.roles.contains(TopicState.Role.READ_AHEAD))
                .collect(Collectors.toMap(topicState -> topicState, topicState -> passed(topicState, window)));
        long reach = farEnough.values().stream().allMatch(Set::isEmpty)
                ? WindowReadiness.Due.WHOLE
                : assigner.deadline(window) + lookAhead;
        return unread(
                        window,
                        (topicState, partitionState) -> farEnough.containsKey(topicState)
                                && afterCommit.unread(topicState, partitionState) > 0
                                && !farEnough.get(topicState).contains(partitionState.partition))
                .orElse(new WindowReadiness.Due(window, reach));
    }

    /** Returns the partitions that have been read far enough for the window, whatever else they hold. */
    private Set<Integer> passed(TopicState topicState, Window window) {
        boolean readAhead = topicState.roles.contains(TopicState.Role.READ_AHEAD);
        if (readAhead && lag(topicState) <= SHORT_BACKLOG) {
            return Set.of();
        }
        // A target record within the reach may be the copy of a source record that is later still.
        long more = readAhead ? lookAhead + assigner.earliness() : 0;
        long through = assigner.readThrough(new Window(window.start(), window.endExclusive() + more));
        return topicState.partitionStates.values().stream()
                .filter(partitionState -> !partitionState.replaying() && partitionState.passed(through))
                .map(partitionState -> partitionState.partition)
                .collect(Collectors.toSet());
    }

    private Optional<WindowReadiness> unread(Window window, BiPredicate<TopicState, PartitionState> open) {
        return topicStates.stream()
                .flatMap(topicState -> topicState.partitionStates.values().stream()
                        .filter(partitionState -> open.test(topicState, partitionState))
                        .<WindowReadiness>map(partitionState ->
                                new WindowReadiness.Reading(window, topicState.source, partitionState.partition)))
                .findFirst();
    }

    private long behind(OffsetSnapshot offsetSnapshot, Window window) {
        long lag = 0;
        for (TopicState topicState : topicStates) {
            Map<Integer, Long> committed = offsetSnapshot.committedIn(topicState);
            // A topic in the middle of a chain may be read by another group than the one that writes it.
            if (topicState.roles.contains(TopicState.Role.INPUT)
                    && !(topicState.roles.contains(TopicState.Role.OUTPUT) && committed.isEmpty())) {
                for (PartitionState partitionState : topicState.partitionStates.values()) {
                    lag += partitionState
                            .offsets(window)
                            .map(range -> Math.max(
                                    0,
                                    range.endExclusive()
                                            - committed.getOrDefault(partitionState.partition, range.start())))
                            .orElse(0L);
                }
            }
        }
        return lag;
    }

    private OptionalLong next() {
        long earliest = reported + assigner.slide();
        long first = liveFrom.orElse(Long.MAX_VALUE);
        for (TopicState topicState : topicStates) {
            for (PartitionState partitionState : topicState.partitionStates.values()) {
                Long pane = partitionState.panes.ceilingKey(earliest);
                first = pane == null ? first : Math.min(first, assigner.firstWith(pane));
            }
        }
        return first == Long.MAX_VALUE ? OptionalLong.empty() : OptionalLong.of(Math.max(first, earliest));
    }

    /** Returns the partitions that have supplied all that the next window needs, and can pause for the others. */
    public Set<Integer> ahead(TopicState topicState, long now) {
        OptionalLong start = next();
        if (start.isEmpty()) {
            return Set.of();
        }
        Window window = assigner.window(start.getAsLong());
        return now >= assigner.deadline(window) ? passed(topicState, window) : Set.of();
    }

    public void close(Window window) {
        reported = window.start();
        topicStates.forEach(topicState -> topicState
                .partitionStates
                .values()
                .forEach(partitionState -> partitionState.forgetBefore(horizon(topicState))));
    }

    public long reported() {
        return reported;
    }

    /** Returns how many of the topic's offsets in the latest snapshot are still unread. */
    public long lag(TopicState topicState) {
        return topicState.partitionStates.values().stream()
                .mapToLong(partitionState -> latest.unread(topicState, partitionState))
                .sum();
    }
}
