package dq.cli.demo;

import dq.ScratchFolder;
import dq.StopSignal;
import dq.Words;
import dq.broker.Broker;
import dq.cli.Dq;
import dq.cli.Subcommand;
import dq.cli.report.TextReport;
import dq.cli.terminal.Signals;
import dq.cli.terminal.Terminal;
import dq.io.Address;
import dq.kafka.KafkaSettings;
import dq.kafka.ReadLimit;
import dq.pipeline.transform.TransformCounts;
import dq.result.Result;
import dq.run.BatchRun;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalDouble;
import picocli.CommandLine.Command;

@Command(
        name = "demo",
        description = "Generate, corrupt and measure fruit records, on a broker of its own.",
        footer = "  dq demo")
public final class DemoCommand implements Subcommand {
    private static final long RECORDS = 100_000;
    private static final Address SOURCE = new Address.Topic(null, "source");
    private static final Address TARGET = new Address.Topic(null, "target");

    @Override
    public int run(Terminal terminal) {
        StopSignal stop = terminal.signals().finishFirst(Signals.Work.BOUNDED);
        DemoPrinter demoPrinter = new DemoPrinter(terminal);
        demoPrinter.step("Start a real Kafka broker", "dq broker");
        try (ScratchFolder scratch = ScratchFolder.create();
                Broker broker = Broker.start(0, scratch.newPath("kafka"), Map.of())) {
            demoPrinter.tell("ready at " + broker.servers());
            DemoContext stage = new DemoContext(
                    terminal, demoPrinter, new KafkaSettings(broker.servers(), Map.of()), scratch, stop);
            boolean agreed = batch(stage);
            agreed &= !stop.requested() && new LiveDemo(stage).run();
            return agreed || stop.requested() ? Dq.PASSED : Dq.FAILED;
        }
    }

    private static boolean batch(DemoContext stage) {
        DemoPrinter demoPrinter = stage.demoPrinter();
        demoPrinter.step("Write fruit records", "dq gen --count " + RECORDS + " --to " + SOURCE);
        long written =
                DemoContext.generator(SOURCE, RECORDS, OptionalDouble.empty()).run(stage.pipelineContext(stage.stop()));
        demoPrinter.tell(Words.count(written, "record"));

        demoPrinter.step(
                "Corrupt a fifth of them on their way",
                "dq transform --from " + SOURCE + " --to " + TARGET + " --once");
        TransformCounts transformCounts =
                DemoContext.transform(SOURCE, TARGET, ReadLimit.PRESENT_END).run(stage.pipelineContext(stage.stop()));
        demoPrinter.tell(Words.number(transformCounts.written()) + " written, "
                + Words.number(transformCounts.changed()) + " changed");
        if (stage.stop().requested()) {
            return false;
        }

        demoPrinter.step("Measure what arrived", "dq measure --config examples/fruit/dq.yaml");
        Terminal terminal = stage.terminal();
        long began = System.nanoTime();
        Result result = BatchRun.run(
                stage.example("dq.yaml"),
                stage.options(),
                measured -> terminal.print("\n"
                        + new TextReport(terminal.outStyle(), terminal.outWidth(), null)
                                .of(measured, Duration.ofNanos(System.nanoTime() - began))));
        return demoPrinter.compare(
                transformCounts.changed(), result.measures().get(0).metrics().count("changed"));
    }
}
