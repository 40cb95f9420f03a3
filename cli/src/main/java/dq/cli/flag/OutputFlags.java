package dq.cli.flag;

import dq.cli.report.OutputFormat;
import dq.cli.report.OutputOptions;
import dq.io.Address;
import dq.result.Status;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code dq measure} that say what becomes of the results. */
public final class OutputFlags {
    enum FailOn {
        WARN,
        FAIL
    }

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            order = 3,
            description = "text (default), json, junit or markdown.")
    private OutputFormat format = OutputFormat.TEXT;

    @Option(names = "--failures", order = 3, description = "Leave out what passed.")
    private boolean onlyFailures;

    @Option(
            names = "--bad-records",
            paramLabel = "DIR",
            order = 4,
            description = "Save every bad record there, as JSON lines.")
    private @Nullable Address badRecords;

    @Option(
            names = "--report",
            paramLabel = "FILE.html",
            order = 4,
            description = "Also write the result as a page, in one file.")
    private @Nullable Address report;

    @Option(
            names = "--fail-on",
            paramLabel = "STATUS",
            order = 5,
            description = "warn: exit 1 on a warning too. Default: fail.")
    private FailOn failOn = FailOn.FAIL;

    public OutputOptions options() {
        return new OutputOptions(
                format,
                onlyFailures,
                failOn == FailOn.WARN ? Status.WARN : Status.FAIL,
                Flags.path("--bad-records", badRecords));
    }

    public @Nullable Address report() {
        return Flags.path("--report", report);
    }
}
