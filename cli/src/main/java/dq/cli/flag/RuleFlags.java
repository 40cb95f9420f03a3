package dq.cli.flag;

import dq.UsageException;
import dq.cli.terminal.Terminal;
import dq.config.ConfigValue;
import dq.config.Node;
import dq.config.Problems;
import dq.config.Variables;
import dq.connector.SourceConfig;
import dq.griffin.GriffinJob;
import dq.io.Address;
import dq.job.RuleFile;
import dq.project.JobDefinition;
import dq.project.Project;
import dq.spi.FileFormat;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose a rule file and override its sources and variables. */
public final class RuleFlags {
    enum EngineName {
        EMBEDDED,
        SPARK
    }

    @Option(
            names = {"-c", "--config"},
            paramLabel = "FILE",
            order = 1,
            description =
                    "A rule file, data contract or Griffin job, or a folder of them. It repeats. Default: dq.yaml.")
    private List<Path> configs = new ArrayList<>();

    @Option(
            names = "--server",
            paramLabel = "NAME",
            order = 19,
            description = "Which of a data contract's servers to read.")
    private @Nullable String server;

    @Option(names = "--env", paramLabel = "FILE", order = 19, description = "The environment file of a Griffin job.")
    private @Nullable Path environment;

    @Option(
            names = "--job",
            paramLabel = "FILE",
            order = 19,
            description = "The job of Griffin's service, with its cron expression and segments.")
    private @Nullable Path service;

    @Option(
            names = "--source",
            paramLabel = "NAME=ADDRESS",
            order = 20,
            description = "Read that source from another address.")
    private Map<String, Address> sources = new LinkedHashMap<>();

    @Option(names = "--var", paramLabel = "NAME=VALUE", order = 21, description = "The value of $${NAME} in the rules.")
    private Map<String, String> variables = new LinkedHashMap<>();

    @Option(
            names = "--engine",
            paramLabel = "NAME",
            order = 26,
            description = "embedded (default): DuckDB, in this process. spark: through SPARK_HOME's spark-submit.")
    private EngineName engine = EngineName.EMBEDDED;

    public boolean onSpark() {
        return engine == EngineName.SPARK;
    }

    public Problems.Sql sql() {
        return onSpark() ? Problems.Sql.SPARK : Problems.Sql.EMBEDDED;
    }

    private List<Path> paths(Terminal terminal) {
        return configs.isEmpty() ? List.of(terminal.folder().resolve("dq.yaml")) : configs;
    }

    /** Returns the one file that the flags name. */
    public Path file(Terminal terminal) {
        if (configs.size() > 1) {
            throw new UsageException("--config is given twice, but this takes one file");
        }
        return paths(terminal).get(0);
    }

    public Variables variables(Terminal terminal) {
        return new Variables(variables, terminal.environment());
    }

    public boolean namesFile() {
        return !configs.isEmpty() || server != null || environment != null || service != null;
    }

    /** Has a source read from another address, as {@code --source} does. */
    public void override(String source, Address address) {
        sources.put(source, address);
    }

    public boolean overridesSources() {
        return !sources.isEmpty();
    }

    /**
     * Finds the jobs in the rule files, data contracts and Griffin jobs.
     *
     * @param format the format of the addresses given with {@code --source}
     * @param console receives what a Griffin job's console sink prints
     */
    public Project project(Terminal terminal, @Nullable FileFormat format, Consumer<String> console) {
        if ((environment != null || service != null) && !GriffinJob.recognises(ConfigValue.parse(file(terminal)))) {
            throw new UsageException((service == null ? "--env" : "--job") + " goes with a Griffin job, and "
                    + file(terminal) + " is none");
        }
        return Project.read(
                paths(terminal),
                new RuleFile.Settings(variables(terminal), sql(), given(format), server),
                file -> {
                    GriffinJob job = griffin(terminal, file, format);
                    return new JobDefinition(
                            job.name(), file, false, firing -> job.job(firing, console), job::ruleFile);
                },
                terminal::warn);
    }

    /** Translates a Griffin job. Undefined variables stay as text, because Griffin itself uses {@code ${this}}. */
    private GriffinJob griffin(Terminal terminal, Path file, @Nullable FileFormat format) {
        GriffinJob job = new GriffinJob(
                ConfigValue.ofFile(file, variables(terminal), new Problems()).node(),
                companion(terminal, environment, "environment file"),
                companion(terminal, service, "job"),
                terminal.folder(),
                given(format),
                sql());
        if (job.configuresSpark()) {
            terminal.say("The Spark and ZooKeeper settings in " + environment
                    + (onSpark()
                            ? " are not used: Spark takes its settings from --conf"
                            : " are not needed: dq uses neither"));
        }
        job.warnings().forEach(terminal::warn);
        return job;
    }

    private @Nullable Node companion(Terminal terminal, @Nullable Path file, String what) {
        if (file != null && !Files.exists(file)) {
            throw new UsageException("Cannot read the " + what + " " + file + ": there is no such file");
        }
        return file == null
                ? null
                : ConfigValue.ofFile(file, variables(terminal), new Problems()).node();
    }

    private Map<String, SourceConfig.Given> given(@Nullable FileFormat format) {
        Map<String, SourceConfig.Given> given = new LinkedHashMap<>();
        sources.forEach((name, address) ->
                given.put(name, new SourceConfig.Given(address, format == null ? null : format.name())));
        return given;
    }
}
