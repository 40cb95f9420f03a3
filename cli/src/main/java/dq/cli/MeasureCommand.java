package dq.cli;

import static java.util.Objects.requireNonNull;

import dq.ClosedPipeException;
import dq.FailureCollector;
import dq.StopSignal;
import dq.UsageException;
import dq.cli.flag.Flags;
import dq.cli.flag.KafkaFlags;
import dq.cli.flag.RuleFlags;
import dq.cli.flag.SparkFlags;
import dq.cli.report.JunitReport;
import dq.cli.report.TextReport;
import dq.cli.terminal.AnsiStyle;
import dq.cli.terminal.ProgressBar;
import dq.cli.terminal.Signals;
import dq.cli.terminal.Terminal;
import dq.connector.SourceConfig;
import dq.format.FileFormats;
import dq.io.Address;
import dq.job.Job;
import dq.job.JobReader;
import dq.kafka.ReadLimit;
import dq.result.Result;
import dq.result.ResultJson;
import dq.result.Status;
import dq.run.MonitoredRun;
import dq.run.RunOptions;
import dq.run.TableInspector;
import dq.schedule.JobLock;
import dq.spi.FileFormat;
import dq.spi.Progress;
import dq.spi.ReadContext;
import dq.stream.StreamRun;
import dq.web.HtmlReport;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "measure",
        description = "Run a rule file's measures, or a one-off check.",
        footer = {
            "  dq measure --config dq.yaml --bad-records bad/",
            "  dq measure orders.csv --check '{type: duplication, columns: [id]}'",
            "  dq measure kafka:orders --check '{type: profiling}' --format json",
            "  dq measure --config dq.json --env env.json",
            "  dq measure --source target=today.jsonl --var limit=5%% --format junit > dq.xml"
        })
public final class MeasureCommand implements Subcommand {
    public enum Output {
        TEXT,
        JSON,
        JUNIT
    }

    public enum FailOn {
        WARN,
        FAIL
    }

    @Parameters(
            arity = "0..1",
            paramLabel = "ADDRESS",
            description = "What --check reads: a path, - for standard input, kafka:TOPIC or kafka://HOST:PORT/TOPIC.")
    private @Nullable Address address;

    @Option(
            names = "--check",
            paramLabel = "YAML",
            order = 2,
            description = "A measure to run on ADDRESS, with no rule file. It repeats.")
    private List<String> checks = new ArrayList<>();

    @Option(names = "--format", paramLabel = "FORMAT", order = 3, description = "text (default), json or junit.")
    private Output output = Output.TEXT;

    @Option(
            names = "--bad-records",
            paramLabel = "DIR",
            order = 4,
            description = "Save every bad record there, as JSON lines.")
    private @Nullable Path badRecords;

    @Option(
            names = "--report",
            paramLabel = "FILE.html",
            order = 4,
            description = "Also write the result as a page, in one file.")
    private @Nullable Path reportFile;

    @Option(
            names = "--explain",
            order = 4,
            description = "Say how and where the bad records differ. --report does so too.")
    private boolean explain;

    @Option(
            names = "--fail-on",
            paramLabel = "STATUS",
            order = 5,
            description = "warn: exit 1 on a warning too. Default: fail.")
    private FailOn failOn = FailOn.FAIL;

    @Option(
            names = "--input-format",
            paramLabel = "FORMAT",
            order = 22,
            description =
                    "The format of ADDRESS or --source, such as csv or parquet. Default: by extension, else json.")
    private @Nullable FileFormat format;

    @Option(
            names = "--at",
            paramLabel = "TIME",
            order = 23,
            description = "What \"now\" is, in ISO 8601. With a schedule it is the firing time, which picks the slice.")
    private @Nullable Instant at;

    @Option(
            names = "--once",
            order = 24,
            description = "In a stream: report the windows that can close, save the checkpoint, and stop.")
    private boolean once;

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            order = 25,
            description = "The most memory for the engine, such as 512MB; the rest spills to disk.")
    private Flags.@Nullable Size memory;

    @Spec
    private @Nullable CommandSpec spec;

    @Mixin
    private SparkFlags spark = new SparkFlags();

    @Mixin
    private RuleFlags rules = new RuleFlags();

    @Mixin
    private KafkaFlags kafka = new KafkaFlags();

    @Override
    public int run(Terminal terminal) {
        long began = System.nanoTime();
        Instant firing = Objects.requireNonNullElseGet(at, () -> Instant.now().truncatedTo(ChronoUnit.SECONDS));
        if (!rules.onSpark()) {
            spark.requireNone();
        } else if (!Boolean.getBoolean(SparkFlags.IN_DRIVER)) {
            // Read the rules here to report mistakes before Spark starts. The driver rereads them and prints warnings.
            return spark.submit(
                    terminal,
                    job(terminal.muted(), firing),
                    requireNonNull(spec).root().commandLine().getParseResult().originalArgs());
        }
        Job job = job(terminal, firing);
        if (job.stream() != null && !once && (at != null || output == Output.JUNIT || reportFile != null)) {
            throw new UsageException((at != null
                            ? "--at stops the clock"
                            : reportFile != null
                                    ? "--report is written at the end"
                                    : "--format junit prints at the end")
                    + ", so with a stream it needs --once");
        }
        Job asked = explain || reportFile != null ? job.explained() : job;
        Job watched = reportFile == null ? asked : asked.with(job.monitoring().reported());
        HtmlReport htmlReport = reportFile == null ? null : new HtmlReport(reportFile, watched);
        StreamPrinter printer =
                new StreamPrinter(terminal, output, badRecords, htmlReport == null ? result -> {} : htmlReport::add);
        List<Result> junit = printer.collected();
        FailureCollector failures = new FailureCollector();
        int exit = Dq.UNFINISHED;
        try (printer) {
            exit = job.stream() != null
                    ? stream(watched, terminal, printer)
                    : batch(watched, terminal, firing, htmlReport, result -> {
                        result.warnings().forEach(terminal::warn);
                        junit.add(result);
                        print(terminal, result, Duration.ofNanos(System.nanoTime() - began));
                    });
        } catch (RuntimeException | Error e) {
            failures.add(e);
        }
        if (output == Output.JUNIT) {
            List<Result> suites = failures.isEmpty() ? junit : withFailure(job, junit, failures.describe());
            failures.attempt(() -> print(terminal, JunitReport.of(suites, leastFailure())));
        }
        if (htmlReport != null) {
            if (!failures.isEmpty()) {
                htmlReport.fail(failures.describe());
            }
            if (!failures.isEmpty() || job.stream() != null) {
                failures.attempt(htmlReport::write);
            }
        }
        failures.throwIfAny();
        return exit;
    }

    /** Adds the run's failure to the results, so that the JUnit report shows it even if no measure caused it. */
    private static List<Result> withFailure(Job job, List<Result> results, String cause) {
        List<Result> all = new ArrayList<>(results);
        if (all.isEmpty()) {
            return List.of(Result.unfinished(
                    job.name(), Instant.now(), job.monitoring().slice(), cause));
        }
        all.add(all.remove(all.size() - 1).failedBy(cause));
        return all;
    }

    private int batch(
            Job job, Terminal terminal, Instant firing, @Nullable HtmlReport htmlReport, Consumer<Result> print) {
        try (ProgressBar progress = new ProgressBar(terminal)) {
            MonitoredRun run = new MonitoredRun(job, options(terminal, progress));
            // In a batch a signal ends the process at once, so this stop is never requested.
            StopSignal never = new StopSignal();
            run.awaitFiles(firing, terminal.clock(), never, terminal::say);
            Optional<JobLock> jobLock = run.awaitLock(never, terminal::say);
            try {
                return exitCode(run.run(htmlReport == null ? TableInspector.NONE : htmlReport.inspector(), result -> {
                            progress.finish();
                            if (htmlReport != null) {
                                htmlReport.add(result);
                            }
                            print.accept(result);
                            if (htmlReport != null) {
                                htmlReport.write();
                            }
                        })
                        .status());
            } finally {
                jobLock.ifPresent(JobLock::close);
            }
        }
    }

    private int stream(Job job, Terminal terminal, StreamPrinter printer) {
        StopSignal stop = terminal.signals().finishFirst(once ? Signals.Work.BOUNDED : Signals.Work.ENDLESS);
        try {
            StreamRun.run(
                    job,
                    options(terminal, Progress.NONE),
                    once ? ReadLimit.PRESENT_END : ReadLimit.FOR_EVER,
                    stop,
                    printer);
        } catch (ClosedPipeException unread) {
            // Some windows were not measured, so a --once run must not pass.
            return !once ? Dq.PASSED : exitCode(printer.worst()) == Dq.FAILED ? Dq.FAILED : Dq.UNFINISHED;
        }
        return once ? exitCode(printer.worst()) : Dq.PASSED;
    }

    private void print(Terminal terminal, Result result, Duration took) {
        switch (output) {
            case TEXT -> {
                // If no source could be read, the error message is enough and there is nothing to report.
                if (!result.sources().isEmpty()) {
                    print(
                            terminal,
                            new TextReport(terminal.outStyle(), terminal.outWidth(), badRecords).of(result, took));
                }
            }
            case JSON -> print(terminal, ResultJson.of(result) + "\n");
            case JUNIT -> {
                // The JUnit report is printed at the end, so that it includes failures of the sinks.
            }
        }
    }

    static void print(Terminal terminal, String text) {
        try {
            terminal.print(text);
        } catch (ClosedPipeException unread) {
            // Carry on, because the sinks must still get the result and the exit code must reflect it.
        }
    }

    private RunOptions options(Terminal terminal, Progress progress) {
        return new RunOptions(
                new ReadContext(terminal.stdin(), kafka.settings(terminal), progress),
                at == null ? terminal.clock() : Clock.fixed(at, ZoneOffset.UTC),
                memory == null ? OptionalLong.empty() : OptionalLong.of(memory.bytes()),
                output != Output.JSON,
                badRecords,
                rules.onSpark() ? "spark" : null);
    }

    private Job job(Terminal terminal, Instant firing) {
        if (address == null && checks.isEmpty()) {
            if (format != null && !rules.overridesSources()) {
                throw new UsageException(
                        "--input-format goes with ADDRESS or --source; in a rule file, give the source a format key");
            }
            return rules.job(terminal, format, firing, text -> console(terminal, text));
        }
        if (address == null) {
            throw new UsageException(
                    "--check needs an address to read, as in dq measure orders.csv --check '{type: profiling}'");
        }
        if (checks.isEmpty()) {
            throw new UsageException(
                    FileFormats.extension(address).matches("ya?ml")
                            ? "A rule file goes after --config: dq measure --config " + address
                            : "Say what to measure in " + address
                                    + ", as in --check '{type: profiling}'; a rule file goes after --config");
        }
        if (rules.namesFile() || rules.overridesSources()) {
            throw new UsageException(
                    "ADDRESS and --check replace the rule file, so they cannot go with --config or --source");
        }
        return JobReader.ofChecks(
                new SourceConfig.Given(address, format == null ? null : format.name()),
                checks,
                rules.variables(terminal),
                rules.sql());
    }

    /** Prints the text of Griffin's console sink. It goes to standard error if the output is JSON or JUnit. */
    private void console(Terminal terminal, String text) {
        text.lines()
                .forEach(output == Output.TEXT ? line -> print(terminal, AnsiStyle.safe(line) + "\n") : terminal::say);
    }

    private Status leastFailure() {
        return failOn == FailOn.WARN ? Status.WARN : Status.FAIL;
    }

    private int exitCode(Status status) {
        return status == Status.ERROR ? Dq.UNFINISHED : status.compareTo(leastFailure()) >= 0 ? Dq.FAILED : Dq.PASSED;
    }
}
