package dq.stream.window;

import static org.assertj.core.api.Assertions.assertThat;

import dq.result.Window;
import dq.stream.checkpoint.PartitionCheckpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Windows of 60 with a grace of 10, so that the window at 0 is due at 70 and a backlog is read to 120. */
class WindowCloserTest {
    private static final Window FIRST = new Window(0, 60);

    private TopicState source = lane("s");
    private TopicState target = lane("t");
    private WindowCloser closer = closer(WindowCloser.NEVER, OptionalLong.empty());

    private static TopicState lane(String name, TopicState.Role... roles) {
        TopicState topicState = new TopicState(name, Set.of(roles), 0);
        topicState.add(0, new PartitionCheckpoint(0, 0));
        return topicState;
    }

    private WindowCloser closer(long reported, OptionalLong liveFrom) {
        return new WindowCloser(
                new WindowAssigner(60, 60, 60, 10),
                List.of(source, target),
                reported,
                WindowCloser.NEVER,
                liveFrom,
                60,
                sample(0, 0, 0, 0));
    }

    private static OffsetSnapshot sample(long time, long committed, long sourceEnd, long targetEnd) {
        return new OffsetSnapshot(
                time, Map.of("s", Map.of(0, committed)), Map.of("s", Map.of(0, sourceEnd), "t", Map.of(0, targetEnd)));
    }

    private WindowCloser.Placement read(TopicState topicState, long time) {
        PartitionState partitionState = topicState.partitionState(0);
        return closer.place(topicState, partitionState, partitionState.position++, time);
    }

    private void read(TopicState topicState, long time, int count) {
        IntStream.range(0, count).forEach(i -> read(topicState, time));
    }

    @Test
    void needsTheClockAndEndsSampledAfterTheDeadline() {
        read(source, 5);
        closer.observe(sample(69, 0, 1, 0));
        assertThat(closer.readiness(69)).isEqualTo(new WindowReadiness.Clock(FIRST, 1));
        assertThat(closer.readiness(70)).isEqualTo(new WindowReadiness.Ends(FIRST));
        closer.observe(sample(70, 0, 1, 1));
        assertThat(closer.readiness(70)).isEqualTo(new WindowReadiness.Reading(FIRST, "t", 0));
        // A marker, not a record; and a later sample does not move the goal.
        target.partitionState(0).position = 1;
        closer.observe(sample(71, 0, 9, 9));
        assertThat(closer.readiness(71)).isEqualTo(new WindowReadiness.Due(FIRST, WindowReadiness.Due.WHOLE));
    }

    @Test
    void aPartitionHasPassedOnlyWhenItsLastThousandRecordsHave() {
        closer.observe(sample(500, 0, 9999, 0));
        read(source, 400, 999);
        read(source, 5);
        read(source, 119);
        read(source, 120, 999);
        assertThat(closer.readiness(500)).isEqualTo(new WindowReadiness.Reading(FIRST, "s", 0));
        read(source, 120);
        assertThat(closer.readiness(500)).isEqualTo(new WindowReadiness.Due(FIRST, WindowReadiness.Due.WHOLE));
    }

    @Test
    void aBacklogIsReadToTheEndOfTheDeadlinesPaneOnlyIfThatIsNear() {
        Window minute = new Window(0, 60_000);
        assertThat(new WindowAssigner(60_000, 60_000, 60_000, 10_000).readThrough(minute))
                .isEqualTo(120_000);
        assertThat(new WindowAssigner(60_000, 60_000, 60_000, 0).readThrough(minute))
                .isEqualTo(60_000);
        Window hour = new Window(0, 3_600_000);
        assertThat(new WindowAssigner(3_600_000, 3_600_000, 3_600_000, 10_000).readThrough(hour))
                .isEqualTo(3_610_000);
    }

    @Test
    void pausesTheSourceThatIsAheadUntilTheWindowCloses() {
        closer.observe(sample(500, 0, 9999, 9999));
        read(source, 5);
        read(source, 125, 1000);
        assertThat(closer.ahead(source, 500)).containsExactly(0);
        assertThat(closer.ahead(target, 500)).isEmpty();
        closer.close(FIRST);
        assertThat(closer.ahead(source, 500)).isEmpty();
    }

    @Test
    void skipsEmptyWindowsInABacklogAndReportsThemLive() {
        closer = closer(WindowCloser.NEVER, OptionalLong.of(600));
        read(source, 5);
        read(target, 190);
        closer.observe(sample(735, 0, 1, 1));
        List<Long> closed = new ArrayList<>();
        while (closer.readiness(735) instanceof WindowReadiness.Due due) {
            closed.add(due.window().start());
            closer.close(due.window());
        }
        assertThat(closed).containsExactly(0L, 180L, 600L, 660L);
        assertThat(read(source, 130).late()).isTrue();
        assertThat(read(source, 720).late()).isFalse();
    }

    @Test
    void aReplayReportsNothingTwiceAndClosesNothingEarly() {
        source.add(0, new PartitionCheckpoint(0, 1003));
        closer = closer(-60, OptionalLong.empty());
        closer.observe(sample(500, 0, 9999, 0));
        assertThat(read(source, -5)).isEqualTo(new WindowCloser.Placement(false, false));
        read(source, 5);
        read(source, 125, 1000);
        assertThat(closer.readiness(500)).isInstanceOf(WindowReadiness.Reading.class);
        assertThat(closer.ahead(source, 500)).isEmpty();
        read(source, 125);
        assertThat(closer.readiness(500)).isEqualTo(new WindowReadiness.Due(FIRST, WindowReadiness.Due.WHOLE));
        closer.close(FIRST);
        assertThat(source.partitions()).containsEntry(0, new PartitionCheckpoint(2, 1003));
    }

    @Test
    void waitsForTheGroupAndThenForTheTargetsEndAfterThat() {
        source = lane("s", TopicState.Role.INPUT);
        target = lane("t", TopicState.Role.OUTPUT, TopicState.Role.READ_AHEAD);
        closer = closer(WindowCloser.NEVER, OptionalLong.empty());
        read(source, 5, 3);
        read(source, 65);
        read(target, 300, 1000);
        closer.observe(sample(500, 1, 4, 1000));
        assertThat(closer.readiness(500)).isEqualTo(new WindowReadiness.Group(FIRST, 2));
        assertThat(closer.ahead(target, 500)).isEmpty();
        closer.observe(sample(510, 3, 4, 1001));
        assertThat(closer.readiness(510)).isEqualTo(new WindowReadiness.Reading(FIRST, "t", 0));
        read(target, 300);
        assertThat(closer.readiness(510)).isEqualTo(new WindowReadiness.Due(FIRST, WindowReadiness.Due.WHOLE));
    }
}
