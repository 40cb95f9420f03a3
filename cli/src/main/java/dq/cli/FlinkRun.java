package dq.cli;

import dq.RunException;
import dq.cli.terminal.Terminal;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.stream.Stream;

/** The entry point for {@code flink run}. Flink owns the process, so this class never exits or handles signals. */
public final class FlinkRun {
    private FlinkRun() {}

    /** Takes the arguments of {@code dq transform}, with or without the leading word "transform". */
    public static void main(String[] arguments) {
        String[] words = Stream.concat(
                        Stream.of("transform", "--engine", "flink"),
                        Stream.of(arguments).dropWhile("transform"::equals))
                .toArray(String[]::new);

        Terminal terminal = new Terminal(
                InputStream.nullInputStream(),
                System.out,
                System.err,
                System.getenv(),
                Path.of(""),
                Terminal.Screen.NONE,
                Clock.systemUTC());
        int exit = Dq.run(terminal, words);
        if (exit != Dq.PASSED) {
            throw new RunException("dq transform ended with code " + exit + "; its standard error says why");
        }
    }
}
