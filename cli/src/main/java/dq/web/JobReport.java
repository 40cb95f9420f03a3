package dq.web;

import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.history.HistoryConfig;
import dq.job.Job;
import dq.profile.Histogram;
import dq.result.Result;
import dq.run.TableInspector;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One job's part of an {@link HtmlReport}. */
public final class JobReport {
    private static final int MAX_COLUMNS = 24;
    private static final int TREND = 60;

    private final @Nullable Job job;
    private final Supplier<List<Result>> results;
    private final List<Histogram> histograms = new ArrayList<>();
    private final List<String> columnNotes = new ArrayList<>();

    /**
     * Creates the part.
     *
     * @param job the job, or null if its rule file has mistakes
     * @param results gives the result of a batch, or those of a stream's windows, with the oldest first
     */
    public JobReport(@Nullable Job job, Supplier<List<Result>> results) {
        this.job = job;
        this.results = results;
    }

    /** Returns an inspector that collects histograms of a batch's columns. */
    public TableInspector inspector() {
        return (engine, tables, result) ->
                histograms.addAll(Histogram.ofAll(requireNonNull(job), engine, tables, MAX_COLUMNS, columnNotes::add));
    }

    /** Returns the latest result with the worst status, and trends up to the newest. A stream may have no result. */
    Optional<RunView> view(String anchor) {
        List<Result> newestFirst = new ArrayList<>(results.get());
        Collections.reverse(newestFirst);
        List<String> notes = new ArrayList<>();
        if (newestFirst.size() > 1) {
            notes.add("This is the last of the run's worst results. In all, "
                    + RunView.tally(newestFirst.stream().map(result -> Optional.of(result.status()))) + ".");
        }
        List<Chart> charts = new ArrayList<>();
        try {
            if (job != null
                    && newestFirst.stream().anyMatch(result -> !result.sources().isEmpty())) {
                charts.addAll(charts(job, newestFirst));
            }
        } catch (RunException e) {
            notes.add("There are no trends. " + e.getMessage());
        }
        ZoneId zone = job == null ? ZoneOffset.UTC : job.monitoring().zone();
        return newestFirst.stream()
                .max(Comparator.comparing(Result::status))
                .map(worst -> RunView.of(
                        worst,
                        anchor,
                        zone,
                        RecordDownload.Links.EMBEDDED,
                        new RunView.Extras(String.join(" ", notes), charts, histograms, columnNotes)));
    }

    private static List<Chart> charts(Job job, List<Result> results) {
        List<Result> all = new ArrayList<>(results);
        all.sort(Comparator.comparingLong(Result::epoch).reversed());
        HistoryConfig history = job.monitoring().history();
        if (history != null) {
            all.addAll(history.open()
                    .results(job.name(), all.get(all.size() - 1).epoch() - 1, TREND + Charts.LOOK_BACK));
        }
        Charts charts = new Charts(job, all, Math.max(TREND, results.size()), result -> "");
        return all.size() < 2
                ? List.of()
                : charts.tracks().stream()
                        .filter(charts::matters)
                        .flatMap(charts::of)
                        .toList();
    }
}
