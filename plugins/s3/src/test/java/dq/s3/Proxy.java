package dq.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;

/** Stands between dq and the server, to count the bytes that are fetched and to answer some requests itself. */
final class Proxy implements AutoCloseable {
    final AtomicLong fetched = new AtomicLong();
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();

    /** Starts the proxy. The function sees each request's head, and returns a status to answer, or 0 to pass it on. */
    Proxy(int server, ToIntFunction<String> answers) throws IOException {
        threads.execute(() -> {
            try {
                while (!listener.isClosed()) {
                    Socket client = listener.accept();
                    threads.execute(() -> serve(client, server, answers));
                }
            } catch (IOException closed) {
                // The test is over.
            }
        });
        SeaweedFs.sendRequestsTo(listener.getLocalPort());
    }

    private void serve(Socket client, int port, ToIntFunction<String> answers) {
        try (client;
                Socket server = new Socket(InetAddress.getLoopbackAddress(), port)) {
            InputStream in = new BufferedInputStream(client.getInputStream());
            StringBuilder head = new StringBuilder();
            for (int next = in.read(); next >= 0; next = head.indexOf("\r\n\r\n") < 0 ? in.read() : -1) {
                head.append((char) next);
            }
            byte[] body = in.readNBytes(Pattern.compile("(?im)^content-length: (\\d+)")
                    .matcher(head)
                    .results()
                    .mapToInt(length -> Integer.parseInt(length.group(1)))
                    .sum());
            int status = answers.applyAsInt(head.toString());
            if (status > 0) {
                client.getOutputStream()
                        .write(("HTTP/1.1 " + status + " Made up\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
                                .getBytes(UTF_8));
                return;
            }
            server.getOutputStream()
                    .write(head.toString()
                            .replaceFirst("(?im)^connection: .*", "Connection: close")
                            .getBytes(UTF_8));
            server.getOutputStream().write(body);
            byte[] answer = server.getInputStream().readAllBytes();
            fetched.addAndGet(answer.length);
            client.getOutputStream().write(answer);
        } catch (IOException clientLeft) {
            // dq has dropped a request that it no longer needs.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdown();
    }
}
