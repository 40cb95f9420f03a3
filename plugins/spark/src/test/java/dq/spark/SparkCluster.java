package dq.spark;

import dq.Servers;
import dq.cli.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** A standalone master and two workers of the Spark that SPARK_HOME names, each a process, on loopback. */
final class SparkCluster implements AutoCloseable {
    static final Map<String, String> ENVIRONMENT = Map.of(
            "SPARK_HOME",
            Objects.requireNonNull(
                    System.getenv("SPARK_HOME"), "SPARK_HOME is not set; .ci/install installs Spark and sets it"),
            "SPARK_LOCAL_IP",
            "127.0.0.1");

    final String master;
    private final Path folder;
    private final List<Process> processes = new ArrayList<>();

    SparkCluster(Path folder) throws Exception {
        this.folder = folder;
        int port = Servers.freePort();
        master = "spark://127.0.0.1:" + port;
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        start("master", "master.Master", "--port", Integer.toString(port));
        Shell.eventually(() -> log("master").contains("I have been elected leader"));
        for (String worker : List.of("one", "two")) {
            start(
                    worker,
                    "worker.Worker",
                    "--cores",
                    "1",
                    "--memory",
                    "1g",
                    "--work-dir",
                    folder.resolve(worker).toString(),
                    master);
        }
        Shell.eventually(() -> log("master").split("Registering worker", -1).length == 3);
    }

    private void start(String name, String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                ENVIRONMENT.get("SPARK_HOME") + "/bin/spark-class",
                "org.apache.spark.deploy." + program,
                "--host",
                "127.0.0.1",
                "--webui-port",
                "0"));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(name + ".log").toFile());
        builder.environment().putAll(ENVIRONMENT);
        builder.environment()
                .put("SPARK_DAEMON_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Dspark.master.rest.enabled=false");
        processes.add(builder.start());
    }

    private String log(String name) throws IOException {
        return Files.readString(folder.resolve(name + ".log"));
    }

    /** What the executors of the worker "one" or "two" have logged. */
    String executorLogs(String worker) throws IOException {
        StringBuilder logs = new StringBuilder();
        try (Stream<Path> files = Files.walk(folder.resolve(worker))) {
            for (Path file : files.filter(path -> path.endsWith("stderr")).toList()) {
                logs.append(Files.readString(file));
            }
        }
        return logs.toString();
    }

    @Override
    public void close() {
        for (Process process : processes) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().onExit().join();
        }
    }
}
