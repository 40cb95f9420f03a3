package dq.cli;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A server in a process of its own. Its output goes to server.log in its folder. */
public final class ServerProcess implements AutoCloseable {
    private final Process process;

    /** Starts a server from the tests' class path, and returns once it listens on that port of the loopback address. */
    public ServerProcess(Path folder, List<String> arguments, int port) throws Exception {
        this(folder, java(arguments), port);
    }

    /** Returns the command of a program that .ci/install has taken from conda-forge. */
    public static ProcessBuilder installed(String program, String arguments) {
        String folder = requireNonNull(System.getenv("SERVERS_BIN"), "source .ci/install first");
        return new ProcessBuilder(Stream.concat(Stream.of(folder + "/" + program), Stream.of(arguments.split(" ")))
                .toList());
    }

    private static ProcessBuilder java(List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Ddq.verbose=true",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(arguments);
        return new ProcessBuilder(command);
    }

    public ServerProcess(Path folder, ProcessBuilder command, int port) throws Exception {
        Path log = folder.resolve("server.log");
        process = command.directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        Shell.eventually(() -> !process.isAlive() || listens(port));
        assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
    }

    private static boolean listens(int port) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
