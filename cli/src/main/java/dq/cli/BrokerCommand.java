package dq.cli;

import dq.ScratchFolder;
import dq.StopSignal;
import dq.UsageException;
import dq.broker.Broker;
import dq.cli.terminal.Signals;
import dq.cli.terminal.Terminal;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "broker",
        description = "Run a real single-node Kafka on loopback, for trying things.",
        footer = {"  dq broker", "  dq broker --port 19092 --dir kafka-data"})
final class BrokerCommand implements Subcommand {
    @Option(names = "--port", paramLabel = "PORT", order = 1, description = "Default: 9092. With 0, any free one.")
    private int port = 9092;

    @Option(
            names = "--dir",
            paramLabel = "DIR",
            order = 2,
            description = "Where topics are kept between runs. Without it they go when the broker stops.")
    private @Nullable Path folder;

    @Override
    public int run(Terminal terminal) {
        if (port < 0 || port > 65_535) {
            throw new UsageException("--port must be from 0 to 65535");
        }
        StopSignal stop = terminal.signals().finishFirst(Signals.Work.ENDLESS);
        try (ScratchFolder scratch = ScratchFolder.create();
                Broker broker =
                        Broker.start(port, Objects.requireNonNullElse(folder, scratch.newPath("kafka")), Map.of())) {
            terminal.print("Kafka is ready at " + broker.servers() + "; Ctrl-C stops it\n");
            stop.await();
        }
        return Dq.PASSED;
    }
}
