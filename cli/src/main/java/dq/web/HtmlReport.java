package dq.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.UsageException;
import dq.history.HistoryConfig;
import dq.io.Address;
import dq.io.FolderStore;
import dq.job.Job;
import dq.profile.Histogram;
import dq.result.Result;
import dq.run.TableInspector;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The HTML file that {@code --report} writes. */
public final class HtmlReport {
    private static final int MAX_COLUMNS = 24;
    private static final int TREND = 60;

    private final Path file;
    private final Job job;
    private final List<Histogram> histograms = new ArrayList<>();

    /** The results, newest first. */
    private final List<Result> results = Collections.synchronizedList(new ArrayList<>());

    private @Nullable String failure;

    /** Overwrites any earlier report at once, so that a run that dies cannot leave an old verdict behind. */
    public HtmlReport(Path file, Job job) {
        if (!file.toString().matches("(?is).*\\.html?")) {
            throw new UsageException("--report writes a page, so its name must end in .html; not " + file);
        }
        this.file = file.toAbsolutePath();
        this.job = job;
        try {
            write(notice("No result yet", "The run is under way, or it was stopped."));
        } catch (RunException unwritable) {
            // Let the run go on; the final write reports the failure. Deleting works even on a full disk.
            this.file.toFile().delete();
        }
    }

    /** Returns an inspector that collects histograms of a batch's columns. */
    public TableInspector inspector() {
        return (engine, tables, result) -> histograms.addAll(Histogram.ofAll(job, engine, tables, MAX_COLUMNS));
    }

    /** Adds the result of a batch, or of a stream's next window. */
    public void add(Result result) {
        results.add(0, result);
    }

    /** Records why the run could not finish. */
    public void fail(String cause) {
        failure = cause;
    }

    /** Writes the report. It shows the latest result with the worst status, and trends up to the newest result. */
    public void write() {
        if (results.isEmpty() && failure == null) {
            write(notice("No window closed", "Nothing was measured in this run."));
            return;
        }
        List<String> notes = new ArrayList<>();
        if (results.size() > 1) {
            notes.add("This is the last of the run's worst results. In all, "
                    + RunView.tally(results.stream().map(result -> Optional.of(result.status()))) + ".");
        }
        List<Chart> charts = List.of();
        try {
            charts = charts();
        } catch (RunException e) {
            notes.add("There are no trends. " + e.getMessage());
        }
        RunView view = RunView.of(shown(), job.monitoring().zone(), String.join(" ", notes), charts, histograms);
        write(Templates.RUN.fill(new Templates.Frame(view.status() + " · " + job.name(), List.of()), view));
    }

    /** Returns the result to show. A later failure, such as a sink's, is shown together with what was measured. */
    private Result shown() {
        Optional<Result> worst = results.stream().max(Comparator.comparing(Result::status));
        String cause = failure;
        if (cause == null) {
            return worst.orElseThrow();
        }
        return worst.map(result -> result.failedBy(cause))
                .orElseGet(() -> Result.unfinished(
                        job.name(), Instant.now(), job.monitoring().slice(), cause));
    }

    private List<Chart> charts() {
        List<Result> all = new ArrayList<>(results);
        all.sort(Comparator.comparingLong(Result::epoch).reversed());
        HistoryConfig history = job.monitoring().history();
        if (history != null && !all.isEmpty()) {
            all.addAll(history.open()
                    .results(job.name(), all.get(all.size() - 1).epoch() - 1, TREND + Charts.LOOK_BACK));
        }
        Charts charts = new Charts(job, all, Math.max(TREND, results.size()), result -> "");
        return all.size() < 2
                ? List.of()
                : charts.tracks().stream()
                        .filter(charts::matters)
                        .map(charts::of)
                        .toList();
    }

    private String notice(String heading, String line) {
        return new MessagePage(heading, line).page(job.name(), List.of());
    }

    private void write(String page) {
        try (FolderStore folder = FolderStore.open(new Address.File(requireNonNull(file.getParent())))) {
            folder.write(String.valueOf(file.getFileName()), out -> out.write(page.getBytes(UTF_8)));
        }
    }
}
