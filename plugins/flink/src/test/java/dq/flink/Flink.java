package dq.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.Plugins;
import dq.Servers;
import dq.cli.Bash;
import dq.cli.ServerProcess;
import dq.cli.Shell;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A standalone cluster: a JobManager and TaskManagers, each a JVM that has Flink's jars and none of dq's. */
final class Flink implements AutoCloseable {
    static final Path PLUGIN = Bash.CHECKOUT.resolve("plugins/flink/target/plugin");

    private final Path folder;
    private final int port = Servers.freePort();
    private final ServerProcess jobManager;
    private final Deque<ServerProcess> taskManagers = new ArrayDeque<>();

    Flink(Path folder) throws Exception {
        this.folder = folder;
        Files.writeString(folder.resolve("config.yaml"), """
                rest: {address: 127.0.0.1, bind-address: 127.0.0.1, port: %s}
                jobmanager: {bind-host: 127.0.0.1, rpc: {address: 127.0.0.1, port: %s}}
                heartbeat.interval: 1s
                io.tmp.dirs: '%s'
                web.tmpdir: '%3$s'
                taskmanager:
                  host: 127.0.0.1
                  bind-host: 127.0.0.1
                  numberOfTaskSlots: 2
                  cpu.cores: 1
                  memory:
                    task: {heap.size: 512m, off-heap.size: 0b}
                    framework: {heap.size: 128m, off-heap.size: 128m}
                    network: {min: 32m, max: 32m}
                    managed.size: 16m
                    jvm-metaspace.size: 256m
                    jvm-overhead: {min: 192m, max: 192m}
                """.formatted(port, Servers.freePort(), folder));
        jobManager = start("org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint", port);
    }

    private ServerProcess start(String main, int listening, String... more) throws Exception {
        List<String> arguments = new ArrayList<>(List.of("-cp", classPath(), main, "--configDir", folder.toString()));
        arguments.addAll(List.of(more));
        return new ServerProcess(Files.createTempDirectory(folder, "process"), arguments, listening);
    }

    /** What a distribution's lib folder holds. */
    private static String classPath() {
        return Plugins.jars(PLUGIN).stream()
                .filter(jar -> !jar.getFileName().toString().matches("dq-.*|.*kafka.*"))
                .map(Path::toString)
                .collect(Collectors.joining(":"));
    }

    /** It has two slots. */
    void addTaskManager() throws Exception {
        int rpc = Servers.freePort();
        taskManagers.add(
                start("org.apache.flink.runtime.taskexecutor.TaskManagerRunner", rpc, "-Dtaskmanager.rpc.port=" + rpc));
    }

    void killOldestTaskManager() {
        taskManagers.remove().close();
    }

    String address() {
        return "127.0.0.1:" + port;
    }

    /** The command that a distribution's {@code bin/flink} runs. */
    String client() {
        return "FLINK_CONF_DIR='%s' '%s/bin/java' -XX:+UseSerialGC -XX:TieredStopAtLevel=1 --add-opens=java.base/java.util=ALL-UNNAMED -cp '%s' org.apache.flink.client.cli.CliFrontend"
                .formatted(folder, System.getProperty("java.home"), classPath());
    }

    /** The texts at those paths of a REST answer. */
    String ask(String resource, String paths) throws IOException {
        try (InputStream answer =
                URI.create("http://" + address() + resource).toURL().openStream()) {
            return Shell.pick(new String(answer.readAllBytes(), UTF_8), paths);
        }
    }

    /** A job that has ended refuses. */
    void cancelAll() throws Exception {
        for (String job : Pattern.compile("\\p{XDigit}{32}")
                .matcher(ask("/jobs", "jobs"))
                .results()
                .map(MatchResult::group)
                .toList()) {
            HttpClient.newHttpClient()
                    .send(
                            HttpRequest.newBuilder(URI.create("http://" + address() + "/jobs/" + job))
                                    .method("PATCH", HttpRequest.BodyPublishers.noBody())
                                    .build(),
                            HttpResponse.BodyHandlers.discarding());
        }
    }

    @Override
    public void close() {
        taskManagers.forEach(ServerProcess::close);
        jobManager.close();
    }
}
