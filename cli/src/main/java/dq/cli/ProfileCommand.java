package dq.cli;

import dq.cli.flag.AddressFlags;
import dq.cli.flag.Flags;
import dq.cli.report.ProfileReport;
import dq.cli.terminal.ProgressBar;
import dq.cli.terminal.Terminal;
import dq.job.Job;
import dq.profile.Histogram;
import dq.result.Result;
import dq.result.ResultJson;
import dq.result.Status;
import dq.run.BatchRun;
import dq.run.TableInspector;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "profile",
        description = "Describe each column of the data.",
        footer = {
            "  dq profile orders.csv",
            "  dq profile kafka:orders --columns id,customer.country",
            "  dq profile jdbc:postgresql://db/shop --set table=orders --format json"
        })
final class ProfileCommand implements Subcommand {
    @Option(
            names = "--columns",
            paramLabel = "NAME",
            split = ",",
            order = 1,
            description = "Only these columns; a.b is a field inside a. Default: all at the top level.")
    private List<String> columns = new ArrayList<>();

    @Option(names = "--format", paramLabel = "FORMAT", order = 2, description = "text (default) or json.")
    private Flags.Listing output = Flags.Listing.TEXT;

    @Mixin
    private AddressFlags look = new AddressFlags();

    @Override
    public int run(Terminal terminal) {
        Job job = look.source(terminal).profile(columns, terminal.environment(), terminal.folder());
        List<Histogram> histograms = new ArrayList<>();
        TableInspector inspector = output == Flags.Listing.JSON
                ? TableInspector.NONE
                : (engine, tables, result) ->
                        histograms.addAll(Histogram.ofAll(job, engine, tables, Integer.MAX_VALUE, terminal::warn));
        Result result;
        try (ProgressBar progress = new ProgressBar(terminal)) {
            result = BatchRun.run(job, look.options(terminal, progress), inspector, read -> progress.finish());
        }
        result.warnings().forEach(terminal::warn);
        terminal.print(
                output == Flags.Listing.JSON
                        ? ResultJson.of(result) + "\n"
                        : new ProfileReport(terminal.outStyle(), terminal.outWidth()).of(result, histograms));
        return result.status() == Status.ERROR ? Dq.UNFINISHED : result.status() == Status.FAIL ? Dq.FAILED : Dq.PASSED;
    }
}
