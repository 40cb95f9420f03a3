package dq;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.concurrent.Callable;

/** What a test needs to start a server and to wait for it. */
public final class Servers {
    /** The ports below those that Linux and macOS give to clients and to servers that ask for port 0. */
    private static final int FIRST_PORT = 20_000;

    private static final int LAST_PORT = 32_000;
    private static FileChannel reservations;
    private static int nextPort = FIRST_PORT;

    private Servers() {}

    /**
     * Returns a port of the loopback address on which nothing listens. A lock on one byte of a shared file reserves it
     * until this process ends, so no other test can take it before its server starts.
     */
    public static synchronized int freePort() {
        try {
            if (reservations == null) {
                Path file = Path.of(
                        System.getProperty("java.io.tmpdir"), "test-ports-dq-" + System.getProperty("user.name"));
                reservations = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            }
            while (nextPort <= LAST_PORT) {
                int port = nextPort++;
                if (reservations.tryLock(port, 1, false) != null && isFree(port)) {
                    return port;
                }
            }
            throw new IOException("no port is free");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isFree(int port) throws IOException {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (BindException taken) {
            return false;
        }
    }

    /** Waits for another thread or process. The limit only keeps a broken build from hanging. */
    public static void eventually(Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + Duration.ofSeconds(90).toNanos();
        while (!condition.call()) {
            assertThat(System.nanoTime()).as("still waiting for the condition").isLessThan(deadline);
            Thread.sleep(20);
        }
    }
}
