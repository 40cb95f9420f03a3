package dq.cli.report;

import dq.io.Address;
import dq.result.Result;
import dq.result.Status;
import dq.sink.FileNames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the results of a run are shown.
 *
 * @param onlyFailures whether to leave out what passed
 * @param leastFailure the mildest status that fails the run
 * @param badRecords the folder where all bad records are saved, or null
 */
public record OutputOptions(
        OutputFormat format,
        boolean onlyFailures,
        Status leastFailure,
        @Nullable Address badRecords) {
    public static final OutputOptions TEXT = new OutputOptions(OutputFormat.TEXT, false, Status.FAIL, null);

    /** Returns the options for one of several jobs, whose bad records have a folder of their own. */
    public OutputOptions forJob(String name) {
        return new OutputOptions(
                format, onlyFailures, leastFailure, badRecords == null ? null : badRecords.resolve(FileNames.of(name)));
    }

    /** Returns the part of a result that is shown. */
    public Result shown(Result result) {
        return result.only(measure -> !onlyFailures || measure.verdict().status() != Status.PASS);
    }

    /** Returns the JUnit or Markdown document for all of a run's results, or "" in another format. */
    public String document(List<Result> results) {
        return switch (format) {
            case JUNIT -> JunitReport.of(results.stream().map(this::shown).toList(), this);
            case MARKDOWN -> new MarkdownReport(this).of(results);
            case TEXT, JSON -> "";
        };
    }
}
