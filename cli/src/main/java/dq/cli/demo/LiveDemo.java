package dq.cli.demo;

import dq.StopSignal;
import dq.Tasks;
import dq.Words;
import dq.cli.StreamPrinter;
import dq.cli.report.OutputOptions;
import dq.io.Address;
import dq.kafka.ReadLimit;
import dq.kafka.TopicMetadata;
import dq.pipeline.transform.Transform;
import dq.pipeline.transform.TransformCounts;
import dq.result.Metrics;
import dq.result.Result;
import dq.sink.ResultEnvelope;
import dq.stream.StreamListener;
import dq.stream.StreamRun;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The demo's streaming part. It measures live windows while the pipeline pauses for longer than the grace period. */
final class LiveDemo implements StreamListener {
    private static final int RATE = 1000;
    private static final long RECORDS = 15L * RATE;
    private static final int WINDOWS_BEFORE_PAUSE = 3;
    private static final Duration PAUSE = Duration.ofSeconds(6);
    private static final Address.Topic SOURCE = new Address.Topic(null, "live-source");
    private static final Address.Topic TARGET = new Address.Topic(null, "live-target");

    private final DemoContext stage;
    private final StreamPrinter printer;
    private final List<Metrics> windows = new CopyOnWriteArrayList<>();
    private final List<Future<?>> started = new ArrayList<>();
    private final StopSignal finished = new StopSignal();

    LiveDemo(DemoContext stage) {
        this.stage = stage;
        printer = new StreamPrinter(stage.terminal(), OutputOptions.TEXT, result -> {});
    }

    /** Runs the demo, and returns whether the accuracy measure found every changed record and none missing. */
    boolean run() {
        DemoPrinter demoPrinter = stage.demoPrinter();
        demoPrinter.step(
                "Watch a live pipeline, in windows of 2 s with 1 s of grace",
                "dq measure --config examples/fruit/stream.yaml");
        demoPrinter.tell("");
        try (TopicMetadata topics = stage.kafka().clients(SOURCE, Map.of()).topics()) {
            Stream.of(SOURCE, TARGET).forEach(topic -> topics.ensure(topic.name()));
        }
        StopSignal paused = new StopSignal();
        long changed;
        try (printer) {
            changed = play(paused);
        } finally {
            paused.request();
            finished.request();
            started.forEach(Tasks::await);
            stage.terminal().status("");
        }
        if (stage.stop().requested()) {
            return false;
        }
        demoPrinter.tell("");
        demoPrinter.tell(Words.count(sum("total"), "record") + " in " + Words.count(windows.size(), "window") + ", "
                + Words.number(sum("missing")) + " reported lost.");
        return demoPrinter.compare(changed, sum("changed")) && sum("missing") == 0;
    }

    private long play(StopSignal paused) {
        Transform transform = DemoContext.transform(SOURCE, TARGET, ReadLimit.FOR_EVER);
        Future<TransformCounts> before = start(() -> transform.run(stage.pipelineContext(paused)));
        started.add(Tasks.start(
                "gen",
                () -> DemoContext.generator(SOURCE, RECORDS, OptionalDouble.of(RATE))
                        .run(stage.pipelineContext(finished))));
        started.add(Tasks.start("measure", () -> {
            StreamRun.run(stage.example("stream.yaml"), stage.options(), ReadLimit.FOR_EVER, finished, this);
            return true;
        }));
        waitUntil(() -> windows.size() >= WINDOWS_BEFORE_PAUSE);
        paused.request();
        long changed = Tasks.await(before).changed();
        if (stage.stop().requested()) {
            return changed;
        }
        stage.demoPrinter()
                .aside("The transform stands still for " + PAUSE.toSeconds() + " s. Its records are late, not lost.");
        if (stage.stop().sleep(PAUSE)) {
            return changed;
        }
        stage.demoPrinter().aside("The transform goes on.");
        Future<TransformCounts> after = start(() -> transform.run(stage.pipelineContext(finished)));
        waitUntil(() -> sum("total") >= RECORDS);
        finished.request();
        return changed + Tasks.await(after).changed();
    }

    private Future<TransformCounts> start(Callable<TransformCounts> transform) {
        Future<TransformCounts> running = Tasks.start("transform", transform);
        started.add(running);
        return running;
    }

    /** Waits until the condition holds or Ctrl-C is pressed. Throws if one of the demo's threads has failed. */
    private void waitUntil(BooleanSupplier condition) {
        while (!condition.getAsBoolean() && !stage.stop().sleep(Duration.ofMillis(20))) {
            started.stream().filter(Future::isDone).forEach(Tasks::await);
        }
    }

    private long sum(String metric) {
        return windows.stream().mapToLong(metrics -> metrics.count(metric)).sum();
    }

    @Override
    public void result(Result result) {
        printer.result(result);
        result.measures().stream().limit(1).forEach(accuracy -> windows.add(accuracy.metrics()));
    }

    @Override
    public void resent(ResultEnvelope envelope) {
        printer.resent(envelope);
    }

    @Override
    public void status(String line) {
        printer.status(line);
    }

    @Override
    public void notice(String line) {
        printer.notice(line);
    }
}
