package dq.cli;

import dq.cli.flag.AddressFlags;
import dq.cli.flag.Flags;
import dq.cli.report.DiffReport;
import dq.cli.report.OutputFormat;
import dq.cli.report.OutputOptions;
import dq.cli.terminal.ProgressBar;
import dq.cli.terminal.Terminal;
import dq.io.Address;
import dq.job.Job;
import dq.job.MonitoringConfig;
import dq.profile.Diff;
import dq.profile.ProfileTarget;
import dq.result.Result;
import dq.result.ResultJson;
import dq.result.Status;
import dq.run.BatchRun;
import dq.run.RunOptions;
import dq.run.TableInspector;
import dq.web.HtmlReport;
import dq.web.JobReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "diff",
        description = "Compare two sources, and say how and where they differ.",
        footer = {
            "  dq diff orders.csv export.parquet",
            "  dq diff kafka:orders kafka:billed --key id --ignore billed_at",
            "  dq diff jdbc:postgresql://db/shop export.csv --set table=orders",
            "  dq diff orders.csv export.parquet --rules > dq.yaml"
        })
final class DiffCommand implements Subcommand {
    @Mixin
    private AddressFlags source = new AddressFlags();

    @Parameters(index = "1", paramLabel = "TARGET", description = "The address that should hold the same rows.")
    private String target = "";

    @Option(
            names = "--key",
            paramLabel = "NAME",
            split = ",",
            order = 1,
            description = "The columns that identify a row. Default: dq finds them.")
    private List<String> key = new ArrayList<>();

    @Option(names = "--ignore", paramLabel = "NAME", split = ",", order = 2, description = "Columns not to compare.")
    private List<String> ignored = new ArrayList<>();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            order = 3,
            description = "text (default), json, junit or markdown.")
    private OutputFormat output = OutputFormat.TEXT;

    @Option(
            names = "--bad-records",
            paramLabel = "DIR",
            order = 4,
            description = "Save every row that differs there, as JSON lines.")
    private @Nullable Address badRecords;

    @Option(
            names = "--report",
            paramLabel = "FILE.html",
            order = 5,
            description = "Also write the result as a page, in one file.")
    private @Nullable Address reportFile;

    @Option(
            names = "--rules",
            order = 6,
            description = "Print the rule file that would repeat the comparison, and nothing else.")
    private boolean rules;

    @Option(names = "--set-target", paramLabel = "KEY=VALUE", order = 12, description = "Like --set, for the target.")
    private Map<String, String> targetKeys = new LinkedHashMap<>();

    @Override
    public int run(Terminal terminal) {
        long began = System.nanoTime();
        List<ProfileTarget> both =
                List.of(source.source(terminal), source.subject(terminal, "target", target, targetKeys));
        try (ProgressBar progress = new ProgressBar(terminal)) {
            RunOptions options = source.options(terminal, progress, Flags.path("--bad-records", badRecords));
            Diff diff = new Diff(
                    both,
                    key,
                    ignored,
                    terminal.environment(),
                    terminal.folder(),
                    options.readContext().kafka());
            if (rules) {
                BatchRun.run(diff.job(), options, diff.rulesOnly(), TableInspector.NONE, read -> progress.finish());
                terminal.print(diff.rules());
                return Dq.PASSED;
            }
            Job job = reportFile == null ? diff.job() : diff.job().with(MonitoringConfig.NONE.reported());
            HtmlReport page = reportFile == null ? null : new HtmlReport(reportFile, job.name());
            Status status = BatchRun.run(job, options, diff.comparing(), TableInspector.NONE, measured -> {
                        progress.finish();
                        Result result = diff.completed(measured);
                        if (page != null) {
                            page.write(List.of(new JobReport(job, () -> List.of(result))));
                        }
                        print(terminal, result, both, diff.isKeyGiven(), Duration.ofNanos(System.nanoTime() - began));
                    })
                    .status();
            return status == Status.ERROR ? Dq.UNFINISHED : status == Status.FAIL ? Dq.FAILED : Dq.PASSED;
        }
    }

    private void print(Terminal terminal, Result result, List<ProfileTarget> both, boolean keyGiven, Duration took) {
        result.warnings().forEach(terminal::warn);
        terminal.printIfRead(
                switch (output) {
                    case JSON -> ResultJson.of(result) + "\n";
                    case JUNIT, MARKDOWN ->
                        new OutputOptions(output, false, Status.FAIL, badRecords).document(List.of(result));
                    // If a source could not be read, the error message is enough.
                    case TEXT ->
                        result.sources().size() < both.size()
                                ? ""
                                : new DiffReport(terminal.outStyle(), terminal.outWidth(), badRecords)
                                        .of(
                                                result,
                                                both.stream()
                                                        .map(ProfileTarget::label)
                                                        .toList(),
                                                keyGiven,
                                                took);
                });
    }
}
