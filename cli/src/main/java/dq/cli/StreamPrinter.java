package dq.cli;

import dq.cli.report.WindowLines;
import dq.cli.terminal.Terminal;
import dq.result.MeasureResult;
import dq.result.Metrics;
import dq.result.Result;
import dq.result.ResultJson;
import dq.result.Samples;
import dq.result.Status;
import dq.result.Summary;
import dq.result.Verdict;
import dq.sink.ResultEnvelope;
import dq.stream.StreamListener;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Prints a stream's results as they come, and keeps their worst status. */
final class StreamPrinter implements StreamListener, AutoCloseable {
    private final Terminal terminal;
    private final MeasureCommand.Output output;
    private final WindowLines lines;
    private final Consumer<Result> report;
    private final List<Result> collected = new ArrayList<>();
    private List<String> lastWarnings = List.of();
    private volatile Status worst = Status.PASS;

    StreamPrinter(Terminal terminal, MeasureCommand.Output output, @Nullable Path badRecords, Consumer<Result> report) {
        this.report = report;
        this.terminal = terminal;
        this.output = output;
        lines = new WindowLines(terminal.outStyle(), terminal.outWidth(), badRecords);
    }

    @Override
    public void result(Result result) {
        result.warnings().stream()
                .filter(warning -> !lastWarnings.contains(warning))
                .forEach(terminal::warn);
        lastWarnings = result.warnings();
        show(result, () -> ResultJson.of(result));
    }

    /** Prints a result that is being resent. Only its JSON was saved, so other formats show just its status. */
    @Override
    public void resent(ResultEnvelope envelope) {
        String words = "the last run stopped while sending " + envelope.id() + ", so it is sent again";
        MeasureResult stand = new MeasureResult(
                "resent",
                "resent",
                new Verdict(envelope.status(), List.of(words)),
                new Metrics(),
                List.of(),
                Summary.of(envelope.id()),
                Samples.NONE);
        show(
                new Result(
                        envelope.job(),
                        Instant.ofEpochMilli(envelope.epoch()),
                        null,
                        List.of(),
                        List.of(stand),
                        List.of()),
                envelope::json);
    }

    private void show(Result result, Supplier<String> json) {
        worst = worst.worse(result.status());
        report.accept(result);
        switch (output) {
            case TEXT -> terminal.print(lines.of(result));
            case JSON -> terminal.print(json.get() + "\n");
            case JUNIT -> collected.add(result);
        }
    }

    @Override
    public void status(String line) {
        terminal.status(line);
    }

    @Override
    public void notice(String line) {
        terminal.say(line);
    }

    Status worst() {
        return worst;
    }

    /** Returns the results collected for a JUnit report. */
    List<Result> collected() {
        return collected;
    }

    @Override
    public void close() {
        terminal.status("");
    }
}
