package dq.cli;

import static java.util.Objects.requireNonNull;

import dq.FailureCollector;
import dq.Spelling;
import dq.UsageException;
import dq.cli.flag.Flags;
import dq.cli.flag.KafkaFlags;
import dq.cli.flag.OutputFlags;
import dq.cli.flag.RuleFlags;
import dq.cli.flag.SparkFlags;
import dq.cli.report.OutputFormat;
import dq.cli.report.OutputOptions;
import dq.cli.terminal.AnsiStyle;
import dq.cli.terminal.Terminal;
import dq.connector.SourceConfig;
import dq.format.FileFormats;
import dq.io.Address;
import dq.job.Job;
import dq.job.JobReader;
import dq.project.JobDefinition;
import dq.project.Project;
import dq.project.Selection;
import dq.run.RunOptions;
import dq.spi.FileFormat;
import dq.spi.Progress;
import dq.spi.ReadContext;
import dq.web.HtmlReport;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "measure",
        description = "Run the measures of rule files, or a one-off check.",
        footer = {
            "  dq measure --config dq.yaml --bad-records bad/",
            "  dq measure orders.csv --check '{type: duplication, columns: [id]}'",
            "  dq measure kafka:orders --check '{type: profiling}' --format json",
            "  dq measure --config rules/ --select tag:core --failures",
            "  dq measure --config dq.json --env env.json",
            "  dq measure --source target=today.jsonl --var limit=5%% --format junit > dq.xml"
        })
public final class MeasureCommand implements Subcommand {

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

    @Option(
            names = "--select",
            paramLabel = "WHAT",
            order = 2,
            description =
                    "Run only a job or a measure by its NAME, or tag:TAG, owner:OWNER or source:NAME. It repeats.")
    private List<String> selectors = new ArrayList<>();

    @Option(
            names = "--explain",
            order = 4,
            description = "Say how and where the bad records differ. --report does so too.")
    private boolean explain;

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
            description = "The most memory for the engine, such as 512MB; the rest spills to disk. Jobs share it.")
    private Flags.@Nullable Size memory;

    @Option(
            names = "--parallel",
            paramLabel = "N",
            order = 25,
            description = "How many jobs may run at once. Default: 4.")
    private int parallel = 4;

    @Mixin
    private OutputFlags outputs = new OutputFlags();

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
        if (parallel < 1) {
            throw new UsageException("--parallel must be 1 or more");
        }
        boolean submits = rules.onSpark() && !Boolean.getBoolean(SparkFlags.IN_DRIVER);
        if (!rules.onSpark()) {
            spark.requireNone();
        }
        // Before Spark starts, the rules are read only to report mistakes. The driver rereads them and prints warnings.
        Project project = project(submits ? terminal.muted() : terminal);
        List<JobDefinition.Loaded> jobs = Selection.apply(
                        selectors,
                        project.distinctJobs(clash -> {}).stream()
                                .map(job -> job.load(firing))
                                .toList())
                .stream()
                .map(job -> prepared(job, project.single()))
                .toList();
        if (project.single()) {
            jobs.get(0).orThrow();
        }
        if (submits) {
            return spark.submit(
                    terminal,
                    jobs.stream().flatMap(job -> Stream.ofNullable(job.job())).toList(),
                    Stream.of(outputs.report(), outputs.options().badRecords())
                            .filter(Objects::nonNull)
                            .toList(),
                    requireNonNull(spec).root().commandLine().getParseResult().originalArgs());
        }
        return run(terminal, jobs, project.single(), firing, began);
    }

    private int run(Terminal terminal, List<JobDefinition.Loaded> jobs, boolean single, Instant firing, long began) {
        // Spark has one session in a process.
        ProjectRun.Share share = ProjectRun.Share.of(
                rules.onSpark() ? 1 : Math.min(parallel, jobs.size()),
                memory == null ? OptionalLong.empty() : OptionalLong.of(memory.bytes()));
        Address reportFile = outputs.report();
        HtmlReport page = reportFile == null
                ? null
                : new HtmlReport(reportFile, single ? jobs.get(0).name() : "jobs");
        JobRun.Settings settings = new JobRun.Settings(
                outputs.options(),
                (progress, output) -> options(terminal, progress, output, share.memory()),
                firing,
                once,
                page,
                single);
        List<JobRun> runs = single
                ? List.of(new JobRun(jobs.get(0), settings, terminal, began))
                : ProjectRun.run(jobs, settings, share.jobs(), terminal, began);
        if (single) {
            runs.get(0).run();
        }
        FailureCollector failures = single ? runs.get(0).failures : new FailureCollector();
        if (page != null && !runs.stream().allMatch(JobRun::isWritten)) {
            failures.attempt(
                    () -> page.write(runs.stream().map(run -> run.report).toList()));
        }
        failures.attempt(() -> terminal.printIfRead(settings.output()
                .document(runs.stream().flatMap(run -> run.results().stream()).toList())));
        failures.throwIfAny();
        return runs.stream().mapToInt(JobRun::exitCode).max().orElseThrow();
    }

    /** Returns the job with what the flags add to it, or the reason why it cannot run with them. */
    private JobDefinition.Loaded prepared(JobDefinition.Loaded loaded, boolean single) {
        Job job = loaded.job();
        if (job == null) {
            return loaded;
        }
        boolean reported = outputs.report() != null;
        OutputFormat format = outputs.options().format();
        String needsEnd = at != null
                ? "--at stops the clock"
                : reported
                        ? "--report is written at the end"
                        : format.isDocument()
                                ? "--format " + Spelling.word(format) + " prints at the end"
                                : single ? "" : "dq serve runs several jobs for ever, and dq measure does not";
        if (job.stream() != null && !once && !needsEnd.isEmpty()) {
            return new JobDefinition.Loaded(
                    job.name(), null, new UsageException(needsEnd + ", so with a stream it needs --once"));
        }
        if (!single
                && job.sources().stream()
                        .map(SourceConfig::address)
                        .anyMatch(Address.StandardStream.class::isInstance)) {
            return new JobDefinition.Loaded(
                    job.name(),
                    null,
                    new UsageException("One of several jobs cannot read standard input; run it alone"));
        }
        Job explained = explain || reported ? job.explained() : job;
        return JobDefinition.Loaded.of(
                reported ? explained.with(job.monitoring().reported()) : explained);
    }

    private RunOptions options(Terminal terminal, Progress progress, OutputOptions output, OptionalLong share) {
        return new RunOptions(
                new ReadContext(terminal.stdin(), kafka.settings(terminal), progress),
                at == null ? terminal.clock() : Clock.fixed(at, ZoneOffset.UTC),
                share,
                output.format() != OutputFormat.JSON,
                output.badRecords(),
                rules.onSpark() ? "spark" : null);
    }

    private Project project(Terminal terminal) {
        if (address == null && checks.isEmpty()) {
            if (format != null && !rules.overridesSources()) {
                throw new UsageException(
                        "--input-format goes with ADDRESS or --source; in a rule file, give the source a format key");
            }
            return rules.project(terminal, format, text -> console(terminal, text));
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
        Job job = JobReader.ofChecks(
                new SourceConfig.Given(address, format == null ? null : format.name()),
                checks,
                rules.variables(terminal),
                rules.sql());
        return new Project(
                List.of(new JobDefinition(job.name(), terminal.folder(), false, firing -> job, () -> "")), true);
    }

    /** Prints the text of Griffin's console sink. It goes to standard error unless the output is text. */
    private void console(Terminal terminal, String text) {
        text.lines()
                .forEach(
                        outputs.options().format() == OutputFormat.TEXT
                                ? line -> terminal.printIfRead(AnsiStyle.safe(line) + "\n")
                                : terminal::say);
    }
}
