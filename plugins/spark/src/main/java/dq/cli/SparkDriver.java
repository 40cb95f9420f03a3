package dq.cli;

import dq.Tasks;
import dq.cli.flag.SparkFlags;
import dq.cli.terminal.Signals;
import dq.cli.terminal.Terminal;
import java.io.DataInputStream;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.TimeZone;
import java.util.concurrent.Future;
import org.apache.spark.sql.SparkSession;
import scala.Option;

/** The main class for {@code spark-submit}. It runs {@code dq measure} on this process's Spark context. */
public final class SparkDriver {
    private SparkDriver() {}

    /** Takes the flags of {@code dq measure}, or Griffin's two arguments: the environment file and the job. */
    public static void main(String[] arguments) throws IOException {
        System.setProperty(SparkFlags.IN_DRIVER, "true");
        TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
        Terminal terminal = Terminal.system();
        Signals.install(terminal);
        boolean submitted = List.of(arguments).equals(List.of(SparkFlags.SUBMITTED));
        List<String> command = submitted ? received(terminal) : command(List.of(arguments));
        int exit = terminal.signals().exitCode(Dq.run(terminal, command.toArray(String[]::new)));
        if (submitted || exit != Dq.PASSED) {
            System.exit(submitted && exit <= Dq.UNFINISHED ? exit + SparkFlags.EXIT_OFFSET : exit);
        }
        // YARN's cluster mode treats any System.exit as a failure, and Kubernetes needs the context stopped.
        Option<SparkSession> session = SparkSession.getDefaultSession();
        if (session.isDefined()) {
            session.get().stop();
        }
    }

    public static List<String> command(List<String> arguments) {
        List<String> command = new ArrayList<>(List.of("measure", "--engine", "spark"));
        if (!arguments.isEmpty() && arguments.get(0).equals("measure")) {
            command.addAll(arguments.subList(1, arguments.size()));
        } else if (arguments.size() >= 2
                && !arguments.get(0).startsWith("-")
                && !arguments.get(1).startsWith("-")) {
            command.addAll(List.of("--env", arguments.get(0), "--config"));
            command.addAll(arguments.subList(1, arguments.size()));
        } else {
            command.addAll(arguments);
        }
        return command;
    }

    /** Reads the command from the dq process that submitted this driver, and stops the run when the pipe closes. */
    private static List<String> received(Terminal terminal) throws IOException {
        DataInputStream in = new DataInputStream(terminal.stdin());
        List<String> command = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            command.add(in.readUTF());
        }
        Future<Integer> unused = Tasks.start("parent", () -> {
            try {
                return in.read();
            } finally {
                terminal.signals().terminate();
            }
        });
        return command;
    }
}
