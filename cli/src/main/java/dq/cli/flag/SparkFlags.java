package dq.cli.flag;

import static java.util.stream.Collectors.joining;

import dq.Plugins;
import dq.RunException;
import dq.ScratchFolder;
import dq.Spelling;
import dq.StopSignal;
import dq.Tasks;
import dq.UsageException;
import dq.cli.Dq;
import dq.cli.terminal.Logs;
import dq.cli.terminal.Signals;
import dq.cli.terminal.Terminal;
import dq.io.Address;
import dq.io.FileSystems;
import dq.job.Job;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for {@code spark-submit}, and the code that runs it. */
public final class SparkFlags {
    /** A system property that is true in the Spark driver, which must run the job instead of submitting it again. */
    public static final String IN_DRIVER = "dq.spark.driver";

    /** The driver's only argument when dq submits it. The real ones come on standard input, to stay out of logs. */
    public static final String SUBMITTED = "--submitted-by-dq";

    /** A driver that dq submitted adds this to its exit code, because spark-submit's own failures also exit with 1. */
    public static final int EXIT_OFFSET = 70;

    /** Turns Spark's logging off, except for the messages that explain why a job is waiting for its cluster. */
    private static final String QUIET_LOGS = """
            rootLogger.level = off
            rootLogger.appenderRef.stderr.ref = stderr
            appender.stderr.type = Console
            appender.stderr.name = stderr
            appender.stderr.target = SYSTEM_ERR
            appender.stderr.layout.type = PatternLayout
            appender.stderr.layout.pattern = Spark: %m%n
            appender.stderr.layout.alwaysWriteExceptions = false
            appender.stderr.filter.waiting.type = RegexFilter
            appender.stderr.filter.waiting.regex = (Initial job has not accepted|Lost executor|Failed to connect to master).*
            logger.scheduler.name = org.apache.spark.scheduler.TaskSchedulerImpl
            logger.scheduler.level = warn
            logger.master.name = org.apache.spark.deploy.client
            logger.master.level = warn
            """;

    @Option(
            names = "--master",
            paramLabel = "URL",
            order = 27,
            description = "With --engine spark: the cluster. Default: Spark's own setting, else local[*].")
    private @Nullable String master;

    @Option(
            names = "--conf",
            paramLabel = "KEY=VALUE",
            order = 28,
            description = "With --engine spark: a Spark setting. It repeats.")
    private Map<String, String> settings = new LinkedHashMap<>();

    public void requireNone() {
        if (master != null || !settings.isEmpty()) {
            throw new UsageException((master != null ? "--master" : "--conf") + " goes with --engine spark");
        }
    }

    /**
     * Runs the jobs in a Spark driver on the local host, and returns its exit code.
     *
     * @param outputs where the flags have reports and bad records written
     * @param arguments dq's own command line
     */
    public int submit(Terminal terminal, List<Job> jobs, List<Address> outputs, List<String> arguments) {
        String home = terminal.environment().getOrDefault("SPARK_HOME", "");
        Path submit = Path.of(home, "bin", "spark-submit");
        if (home.isEmpty() || !Files.isExecutable(submit)) {
            throw new RunException("--engine spark needs SPARK_HOME to name the folder of Spark 4.1"
                    + (home.isEmpty() ? "" : ", but there is no " + submit));
        }
        try (ScratchFolder scratch = ScratchFolder.create()) {
            ProcessBuilder builder = new ProcessBuilder(command(submit, jobs, outputs))
                    .directory(terminal.folder().toAbsolutePath().toFile())
                    .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                    .redirectError(ProcessBuilder.Redirect.INHERIT);
            builder.environment()
                    .merge("SPARK_SUBMIT_OPTS", javaOptions(terminal, scratch), (own, more) -> more + " " + own);
            int exit = await(builder.start(), arguments, terminal.signals().finishFirst(Signals.Work.ENDLESS));
            if (exit >= EXIT_OFFSET && exit <= EXIT_OFFSET + Dq.UNFINISHED) {
                return exit - EXIT_OFFSET;
            }
            if (exit == 130 || exit == 143) {
                return exit;
            }
            throw new RunException(
                    "spark-submit ended with exit code " + exit + " before the job did; --verbose shows Spark's log");
        } catch (IOException e) {
            throw RunException.of("run " + submit, e);
        }
    }

    private List<String> command(Path submit, List<Job> jobs, List<Address> outputs) {

        // With a local master the driver reads the sources, using other versions of classes that Spark also has.
        List<String> command = new ArrayList<>(List.of(
                submit.toString(), "--deploy-mode", "client", "--conf", "spark.driver.userClassPathFirst=true"));
        if (!settings.containsKey("spark.app.name")) {
            command.addAll(List.of(
                    "--name", "dq " + Spelling.list(jobs.stream().map(Job::name).toList())));
        }
        if (master != null) {
            command.addAll(List.of("--master", master));
        }
        settings.entrySet().stream()
                .filter(setting -> !setting.getKey().equals("spark.jars"))
                .forEach(setting -> command.addAll(List.of("--conf", setting.getKey() + "=" + setting.getValue())));
        String jars = Stream.concat(
                        Stream.ofNullable(settings.get("spark.jars")),
                        Stream.concat(jobs.stream().flatMap(Job::addresses), outputs.stream())
                                .flatMap(SparkFlags::jarsFor)
                                .distinct()
                                .map(jar -> jar.toUri().toString()))
                .collect(joining(","));
        if (!jars.isEmpty()) {
            command.addAll(List.of("--jars", jars));
        }
        command.addAll(
                List.of(Plugins.folder("spark").resolve("dq-spark.jar").toUri().toString(), SUBMITTED));
        return command;
    }

    /** Returns the jars that the driver and the executors need for an address, in addition to the Spark plugin's own. */
    private static Stream<Path> jarsFor(Address address) {
        List<String> plugins = new ArrayList<>();
        if (address instanceof Address.ConnectorAddress table) {
            plugins.add(table.plugin());
            // A Hive table may turn out to be an Iceberg table.
            if (table.plugin().equals("hive") && Plugins.has("iceberg")) {
                plugins.add("iceberg");
            }
        }
        FileSystems.pluginIn(address.toString()).ifPresent(plugins::add);
        Stream<Path> jars = address instanceof Address.Database || address instanceof Address.Topic
                ? Plugins.libJars().stream()
                : plugins.stream().flatMap(plugin -> Plugins.jars(Plugins.folder(plugin)).stream());
        // SLF4J is left out so that only Spark's copy is used.
        return jars.filter(jar -> !jar.getFileName().toString().startsWith("slf4j-"));
    }

    private static String javaOptions(Terminal terminal, ScratchFolder scratch) throws IOException {
        Terminal.Screen screen = terminal.screen();
        List<String> options = new ArrayList<>(List.of(
                "dq.tty.out=" + screen.out(),
                "dq.tty.err=" + screen.err(),
                "dq.tty.width=" + screen.width(),
                "java.io.tmpdir=" + System.getProperty("java.io.tmpdir")));
        if (!Boolean.getBoolean(Logs.VERBOSE)) {
            options.add("log4j2.configurationFile="
                    + Files.writeString(scratch.newPath("properties"), QUIET_LOGS)
                            .toUri());
        }
        return options.stream()
                .map(option -> "\"-D" + option.replaceAll("[\"\\\\]", "\\\\$0") + '"')
                .collect(joining(" "));
    }

    /** Sends the arguments and waits. The driver stops when the pipe closes, on a signal or if this process dies. */
    private static int await(Process driver, List<String> arguments, StopSignal stop) {
        try {
            try (DataOutputStream out = new DataOutputStream(driver.getOutputStream())) {
                out.writeInt(arguments.size());
                for (String argument : arguments) {
                    out.writeUTF(argument);
                }
                out.flush();
                boolean ended = false;
                while (!ended && !stop.requested()) {
                    ended = driver.waitFor(100, TimeUnit.MILLISECONDS);
                }
            } catch (IOException alreadyEnded) {
                // The driver has already ended, and its exit code says why.
            }
            return driver.waitFor();
        } catch (InterruptedException e) {
            throw Tasks.interrupted(e);
        }
    }
}
