package dq.job;

import dq.alert.AlertConfig;
import dq.history.HistoryConfig;
import dq.result.Samples;
import dq.result.Window;
import dq.schedule.Schedule;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a job does over time.
 *
 * @param slice the stretch that this firing of the schedule measures
 * @param wholeRecords how many bad records of each kind its results carry with their fields, for a page to show
 */
public record MonitoringConfig(
        @Nullable Schedule schedule,
        @Nullable Window slice,
        @Nullable HistoryConfig history,
        List<AlertConfig> alerts,
        int wholeRecords) {
    public static final MonitoringConfig NONE = new MonitoringConfig(null, null, null, List.of(), 0);

    /** With this history, unless it has one. */
    public MonitoringConfig orHistory(HistoryConfig byDefault) {
        return history != null
                ? this
                : new MonitoringConfig(
                        schedule, slice, byDefault, alerts, Math.max(wholeRecords, byDefault.badRecords()));
    }

    /** With records enough for a report. */
    public MonitoringConfig reported() {
        return new MonitoringConfig(schedule, slice, history, alerts, Math.max(wholeRecords, Samples.KEPT));
    }

    /** Whether the history or an alert takes its results, with what is in them for people. */
    public boolean isKept() {
        return history != null || !alerts.isEmpty();
    }

    /** How many bad records of each kind a measure must fetch even if it passes. */
    public int records() {
        return isKept() ? Math.max(wholeRecords, Samples.SHOWN) : wholeRecords;
    }

    /** The zone in which its times are shown. */
    public ZoneId zone() {
        return schedule == null ? ZoneOffset.UTC : schedule.zone();
    }
}
