package dq.cli;

import dq.cli.report.OutputFormat;
import dq.cli.report.OutputOptions;
import dq.cli.report.WindowLines;
import dq.cli.terminal.Terminal;
import dq.result.Labels;
import dq.result.MeasureResult;
import dq.result.Result;
import dq.result.ResultJson;
import dq.result.Status;
import dq.result.Summary;
import dq.result.Verdict;
import dq.sink.ResultEnvelope;
import dq.stream.StreamListener;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Prints a stream's results as they come, and keeps their worst status. */
public final class StreamPrinter implements StreamListener, AutoCloseable {
    private final Terminal terminal;
    private final OutputOptions output;
    private final WindowLines lines;
    private final Consumer<Result> report;

    private List<String> lastWarnings = List.of();
    private volatile Status worst = Status.PASS;

    public StreamPrinter(Terminal terminal, OutputOptions output, Consumer<Result> report) {
        this.report = report;
        this.terminal = terminal;
        this.output = output;
        lines = new WindowLines(terminal.outStyle(), terminal.outWidth(), output.badRecords());
    }

    @Override
    public void result(Result result) {
        result.warnings().stream()
                .filter(warning -> !lastWarnings.contains(warning))
                .forEach(terminal::warn);
        lastWarnings = result.warnings();
        show(result, () -> ResultJson.of(output.shown(result)));
    }

    /** Prints a result that is being resent. Only its JSON was saved, so other formats show just its status. */
    @Override
    public void resent(ResultEnvelope envelope) {
        String words = "the last run stopped while sending " + envelope.id() + ", so it is sent again";
        MeasureResult stand = MeasureResult.of(
                "resent", "resent", new Verdict(envelope.status(), List.of(words)), Summary.of(envelope.id()));
        show(
                Result.empty(envelope.job(), Instant.ofEpochMilli(envelope.epoch()), null, null, Labels.NONE)
                        .with(stand),
                envelope::json);
    }

    private void show(Result result, Supplier<String> json) {
        worst = worst.worse(result.status());
        report.accept(result);
        if (output.format() == OutputFormat.JSON) {
            terminal.print(json.get() + "\n");
        } else if (output.format() == OutputFormat.TEXT) {
            String text = lines.of(result);
            terminal.print(output.onlyFailures() && result.status() == Status.PASS ? "" : text);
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

    @Override
    public void close() {
        terminal.status("");
    }
}
