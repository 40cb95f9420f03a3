package dq.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.InWorkspace;
import dq.StopSignal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobLockTest extends InWorkspace {
    private static final Instant FIRING = Instant.parse("2020-01-01T00:00:00Z");

    private final StopSignal stop = new StopSignal();
    private final List<String> notices = new ArrayList<>();

    /** Waits for the file "done" while the clock stands that many minutes after the firing. The first notice stops it. */
    private boolean await(int minutes) {
        Schedule schedule = work.job(
                        "{sources: {s: s.csv}, measures: [{type: completeness}], schedule: {cron: '@daily', wait-for-files: done}}")
                .monitoring()
                .schedule();
        Clock clock = Clock.fixed(FIRING.plus(Duration.ofMinutes(minutes)), ZoneOffset.UTC);
        return JobLock.awaitFiles(schedule, FIRING, clock, stop, notice -> {
            notices.add(notice);
            stop.request();
        });
    }

    @Test
    void itWaitsForAFileUntilAnHourAfterTheFiring() {
        assertThat(await(59)).isFalse();
        assertThat(notices).singleElement().asString().endsWith("until 2020-01-01T01:00:00Z");
        assertThatThrownBy(() -> await(61)).hasMessageContaining("has passed since the firing");
    }

    @Test
    void aFileThatIsThereIsNeverLate() {
        work.file("done", "");
        assertThat(await(61)).isTrue();
        assertThat(notices).isEmpty();
    }
}
