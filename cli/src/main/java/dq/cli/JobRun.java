package dq.cli;

import dq.ClosedPipeException;
import dq.FailureCollector;
import dq.StopSignal;
import dq.cli.report.OutputFormat;
import dq.cli.report.OutputOptions;
import dq.cli.report.TextReport;
import dq.cli.terminal.ProgressBar;
import dq.cli.terminal.Signals;
import dq.cli.terminal.Terminal;
import dq.job.Job;
import dq.kafka.ReadLimit;
import dq.project.JobDefinition;
import dq.result.Labels;
import dq.result.Result;
import dq.result.ResultJson;
import dq.result.Status;
import dq.run.MonitoredRun;
import dq.run.RunOptions;
import dq.run.TableInspector;
import dq.schedule.JobLock;
import dq.spi.Progress;
import dq.stream.StreamRun;
import dq.web.HtmlReport;
import dq.web.JobReport;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Runs one job of {@code dq measure}, and prints its results as they come. Not thread-safe. */
final class JobRun {
    /**
     * What the flags say about every job.
     *
     * @param options gives a job's run options, with the folder for its bad records
     * @param once whether a stream stops when it has caught up
     * @param page the HTML report, if there is one
     * @param single whether this is the only job, so that its text ends with the count of statuses
     */
    record Settings(
            OutputOptions output,
            BiFunction<Progress, OutputOptions, RunOptions> options,
            Instant firing,
            boolean once,
            @Nullable HtmlReport page,
            boolean single) {}

    private final JobDefinition.Loaded loaded;
    private final Settings settings;
    private final OutputOptions output;
    private final Terminal terminal;
    private final long began;

    /** The results so far. A stream that has no end keeps none. */
    private final List<Result> results = Collections.synchronizedList(new ArrayList<>());

    final FailureCollector failures = new FailureCollector();
    final JobReport report;
    private int exit;
    private boolean written;

    /** Prepares the run. {@code began} is the {@link System#nanoTime} at which the command started. */
    JobRun(JobDefinition.Loaded loaded, Settings settings, Terminal terminal, long began) {
        this.loaded = loaded;
        this.settings = settings;
        this.terminal = terminal;
        this.began = began;
        output = settings.single() ? settings.output() : settings.output().forJob(loaded.name());
        report = new JobReport(loaded.job(), this::results);
    }

    /** Runs the job to its end. It does not throw, but keeps whatever went wrong in {@link #failures}. */
    void run() {
        failures.attempt(() -> {
            Job job = loaded.orThrow();
            exit = job.stream() == null ? batch(job) : stream(job);
        });
        if (!settings.single() && results.isEmpty()) {
            results().forEach(this::print);
        }
    }

    /** Returns whether the HTML report already says all that there is to say. */
    boolean isWritten() {
        return written && failures.isEmpty();
    }

    int exitCode() {
        return failures.isEmpty() ? exit : failures.isMisuse() ? Dq.MISUSED : Dq.UNFINISHED;
    }

    /** Returns the results. The last of them includes the run's failure, even if no measure caused it. */
    List<Result> results() {
        List<Result> all = new ArrayList<>(results);
        if (!failures.isEmpty()) {
            Job job = loaded.job();
            Instant now = terminal.clock().instant().truncatedTo(ChronoUnit.MILLIS);
            Result last = !all.isEmpty()
                    ? all.remove(all.size() - 1)
                    : job != null
                            ? job.emptyResult(now, null)
                            : Result.empty(loaded.name(), now, null, null, Labels.NONE);
            all.add(last.failedBy(failures.describe()));
        }
        return all;
    }

    private int batch(Job job) {
        try (ProgressBar progress = new ProgressBar(terminal)) {
            MonitoredRun run = new MonitoredRun(job, settings.options().apply(progress, output));
            // In a batch a signal ends the process at once, so this stop is never requested.
            StopSignal never = new StopSignal();
            run.awaitFiles(settings.firing(), terminal.clock(), never, terminal::say);
            Optional<JobLock> lock = run.awaitLock(never, terminal::say);
            try {
                HtmlReport page = settings.page();
                return exitCode(run.run(page != null ? report.inspector() : TableInspector.NONE, result -> {
                            progress.finish();
                            result.warnings().forEach(terminal::warn);
                            results.add(result);
                            print(result);
                            // The job's own report is one of its outputs, so the history and the alerts learn if it
                            // fails.
                            if (page != null && settings.single()) {
                                page.write(List.of(report));
                                written = true;
                            }
                        })
                        .status());
            } finally {
                lock.ifPresent(JobLock::close);
            }
        }
    }

    private int stream(Job job) {
        boolean once = settings.once();
        StopSignal stop = terminal.signals().finishFirst(once ? Signals.Work.BOUNDED : Signals.Work.ENDLESS);
        if (!settings.single() && output.format() == OutputFormat.TEXT) {
            terminal.print(terminal.outStyle().bold(job.name()) + "\n");
        }
        StreamPrinter printer = new StreamPrinter(terminal, output, once ? results::add : result -> {});
        try (printer) {
            StreamRun.run(
                    job,
                    settings.options().apply(Progress.NONE, output),
                    once ? ReadLimit.PRESENT_END : ReadLimit.FOR_EVER,
                    stop,
                    printer);
        } catch (ClosedPipeException unread) {
            // Some windows were not measured, so a --once run must not pass.
            return !once ? Dq.PASSED : exitCode(printer.worst()) == Dq.FAILED ? Dq.FAILED : Dq.UNFINISHED;
        }
        return once ? exitCode(printer.worst()) : Dq.PASSED;
    }

    private void print(Result result) {
        if (output.format() == OutputFormat.JSON) {
            terminal.printIfRead(out -> ResultJson.writeLine(output.shown(result), out));
        } else if (output.format() == OutputFormat.TEXT) {
            String section = output.onlyFailures() && result.status() == Status.PASS
                    ? ""
                    : new TextReport(terminal.outStyle(), terminal.outWidth(), output.badRecords())
                            .section(output.shown(result));
            if (!settings.single()) {
                terminal.printIfRead(section);
            } else if (!result.sources().isEmpty()) {
                // If no source could be read, the error message is enough and there is nothing to report.
                terminal.printIfRead(section
                        + (section.isEmpty() ? "" : "\n")
                        + TextReport.closing(
                                terminal.outStyle(), List.of(result), Duration.ofNanos(System.nanoTime() - began)));
            }
        }
    }

    private int exitCode(Status status) {
        return status == Status.ERROR
                ? Dq.UNFINISHED
                : status.compareTo(output.leastFailure()) >= 0 ? Dq.FAILED : Dq.PASSED;
    }
}
