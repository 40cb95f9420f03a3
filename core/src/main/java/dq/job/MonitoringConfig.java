package dq.job;

import dq.alert.AlertConfig;
import dq.history.HistoryConfig;
import dq.result.Labels;
import dq.result.Samples;
import dq.result.Window;
import dq.schedule.Schedule;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings that monitor a job over time: its schedule, history and alerts.
 *
 * @param slice the time range that this scheduled run measures
 * @param wholeRecords how many bad records of each kind a result carries with their fields, for display on a web page
 */
public record MonitoringConfig(
        @Nullable Schedule schedule,
        @Nullable Window slice,
        @Nullable HistoryConfig history,
        List<AlertConfig> alerts,
        int wholeRecords) {
    public static final MonitoringConfig NONE = new MonitoringConfig(null, null, null, List.of(), 0);

    /** Returns these settings with the given history, unless they already have a history. */
    public MonitoringConfig orHistory(HistoryConfig byDefault) {
        return history != null
                ? this
                : new MonitoringConfig(
                        schedule, slice, byDefault, alerts, Math.max(wholeRecords, byDefault.badRecords()));
    }

    /** Returns these settings without the alerts that concern none of the measures with these labels. */
    MonitoringConfig routed(List<Labels> measures) {
        return new MonitoringConfig(
                schedule,
                slice,
                history,
                alerts.stream()
                        .filter(alert -> measures.stream().anyMatch(alert::concerns))
                        .toList(),
                wholeRecords);
    }

    /** Returns these settings with enough whole bad records for an HTML report. */
    public MonitoringConfig reported() {
        return new MonitoringConfig(schedule, slice, history, alerts, Math.max(wholeRecords, Samples.KEPT));
    }

    /** Returns whether the history or an alert receives the results, including their summaries and samples. */
    public boolean isKept() {
        return history != null || !alerts.isEmpty();
    }

    /** Returns how many bad records of each kind a measure must fetch even if it passes. */
    public int records() {
        return isKept() ? Math.max(wholeRecords, Samples.SHOWN) : wholeRecords;
    }

    /** Returns the time zone in which the job's times are shown. */
    public ZoneId zone() {
        return schedule == null ? ZoneOffset.UTC : schedule.zone();
    }
}
