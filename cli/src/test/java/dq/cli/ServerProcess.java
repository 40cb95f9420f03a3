package dq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A server from the tests' class path, in a JVM of its own. Its output goes to server.log in its folder. */
public final class ServerProcess implements AutoCloseable {
    private final Process process;

    /** Returns once the server listens on that port of the loopback address. */
    public ServerProcess(Path folder, List<String> arguments, int port) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Ddq.verbose=true",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(arguments);
        Path log = folder.resolve("server.log");
        process = new ProcessBuilder(command)
                .directory(folder.toFile())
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
