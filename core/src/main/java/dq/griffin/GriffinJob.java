package dq.griffin;

import dq.Words;
import dq.config.ConfigValue;
import dq.config.Node;
import dq.config.Problems;
import dq.config.YamlBuilder;
import dq.config.YamlText;
import dq.connector.SourceConfig;
import dq.griffin.config.ConnectorTranslator;
import dq.griffin.config.GriffinEnvironment;
import dq.griffin.config.GriffinKeys;
import dq.griffin.config.GriffinSchedule;
import dq.griffin.config.GriffinSink;
import dq.griffin.config.GriffinSource;
import dq.griffin.config.RuleFileBuilder;
import dq.griffin.config.StreamTranslator;
import dq.griffin.output.OutputLayout;
import dq.griffin.rule.MeasureEntry;
import dq.griffin.rule.RuleTranslator;
import dq.job.Job;
import dq.job.JobReader;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A Griffin job with its environment, translated into a rule file and a layout for its results. */
public final class GriffinJob {
    private final Problems problems;
    private final List<String> warnings = new ArrayList<>();
    private final Path folder;
    private final Map<String, SourceConfig.Given> overrides;
    private final YamlBuilder rules;
    private final OutputLayout layout;
    private final List<GriffinSink> griffinSinks;
    private final boolean configuresSpark;

    /** Returns whether a file that was given as a rule file is in fact a Griffin job. */
    public static boolean recognises(Node file) {
        return file instanceof Node.Mapping mapping
                && mapping.entries().stream()
                        .map(Node.Entry::key)
                        .anyMatch(key -> key.equals("data.sources")
                                || key.equals("evaluate.rule")
                                || key.equals("process.type"));
    }

    /**
     * Translates a job.
     *
     * @param serviceFile the job of Griffin's service that schedules this job, if any
     * @param folder the folder that relative paths are resolved against
     * @param overrides replacement addresses, by the name of the data source
     * @throws dq.UsageException listing everything that is wrong or not supported
     */
    public GriffinJob(
            Node jobFile,
            @Nullable Node environmentFile,
            @Nullable Node serviceFile,
            Path folder,
            Map<String, SourceConfig.Given> overrides,
            Problems.Sql sql) {
        problems = new Problems(sql);
        this.folder = folder;
        this.overrides = overrides;
        GriffinKeys job = new GriffinKeys(new ConfigValue("a job", jobFile, problems));
        GriffinKeys settings = new GriffinKeys(new ConfigValue(
                "an environment",
                environmentFile == null ? new Node.Mapping(List.of(), jobFile.location()) : environmentFile,
                problems));
        GriffinEnvironment environment = new GriffinEnvironment(settings);
        configuresSpark = environment.configuresSpark();
        job.accept("dq.type");
        boolean streaming = job.get("process.type")
                .flatMap(value -> value.as(GriffinJob::isStreaming))
                .orElse(false);
        GriffinSchedule schedule = new GriffinSchedule(
                serviceFile == null ? null : new GriffinKeys(new ConfigValue("a job", serviceFile, problems)));
        boolean sliced = schedule.hasSlice() && !streaming;
        Long timestamp = job.get("timestamp")
                .flatMap(value -> value.as(GriffinJob::timestamp))
                .filter(time -> time != 0 && !streaming && !sliced)
                .orElse(null);
        RuleFileBuilder ruleFile = new RuleFileBuilder(
                streaming, sliced ? "${slice.start|epoch-millis}" : Objects.toString(timestamp, null), warnings::add);
        List<GriffinKeys> sources = job.each("data.sources");
        readSources(job, sources, environment, schedule, ruleFile);

        Optional<ConfigValue> evaluation = job.get("evaluate.rule", "evaluateRule");
        List<GriffinKeys> measures = job.each("measures");
        if (evaluation.isPresent() == !measures.isEmpty()) {
            job.problem("a job has either \"measures\" or \"evaluate.rule\"");
            problems.throwIfAny();
        }
        // Griffin stamps each entry of "measures" with the current time, ignoring the job's timestamp.
        layout = evaluation.isPresent()
                ? new OutputLayout(List.of(RuleTranslator.translate(job.adopt(evaluation.get()), ruleFile)), timestamp)
                : new OutputLayout(
                        measures.stream()
                                .flatMap(keys -> MeasureEntry.translate(keys, ruleFile).stream())
                                .toList(),
                        null);

        rules = ruleFile(job, ruleFile);
        schedule.name().ifPresent(name -> rules.put("name", name));
        schedule.addTo(rules, ruleFile);
        if (streaming) {
            rules.put("stream", StreamTranslator.of(job, sources, ruleFile.griffinSources, environment));
        }
        List<ConfigValue> wanted = job.items("sinks");
        if (environmentFile == null && !wanted.isEmpty()) {
            warnings.add("without --env the job's sinks are unknown, so the result is only printed");
        }
        griffinSinks = environmentFile == null
                ? List.of()
                : environment.sinks(wanted, warnings::add).stream()
                        .flatMap(sink -> GriffinSink.read(sink, folder).stream())
                        .toList();
        problems.throwIfAny();
        job.warnAboutUnreadKeys(warnings::add);
        settings.warnAboutUnreadKeys(warnings::add);
        schedule.warnAboutUnreadKeys(warnings::add);
    }

    private static boolean isStreaming(String type) {
        if (!List.of("batch", "streaming").contains(GriffinKeys.kind(type))) {
            throw new IllegalArgumentException("process.type is batch or streaming, not " + Words.quoted(type));
        }
        return GriffinKeys.kind(type).equals("streaming");
    }

    private static long timestamp(String text) {
        if (!text.matches("\\d{1,15}")) {
            throw new IllegalArgumentException("timestamp is in milliseconds since 1970, not " + Words.quoted(text));
        }
        return Long.parseLong(text);
    }

    private void readSources(
            GriffinKeys job,
            List<GriffinKeys> sources,
            GriffinEnvironment environment,
            GriffinSchedule schedule,
            RuleFileBuilder ruleFile) {
        if (sources.isEmpty()) {
            job.problem("\"data.sources\" is missing or empty");
            problems.throwIfAny();
        }
        for (GriffinKeys source : sources) {
            source.accept("baseline", "checkpoint", "cache");
            GriffinSource griffinSource = ConnectorTranslator.read(source, environment, schedule);
            if (ruleFile.namedTables.has(griffinSource.name)) {
                source.problem("two data sources are called " + Words.quoted(griffinSource.name));
            }
            ruleFile.add(griffinSource);
        }
    }

    /** Builds the rule file. Nothing fails, as Griffin has no thresholds, but malformed and late records warn. */
    private static YamlBuilder ruleFile(GriffinKeys job, RuleFileBuilder ruleFile) {
        YamlBuilder sources = new YamlBuilder(job.location());
        for (GriffinSource griffinSource : ruleFile.griffinSources) {
            griffinSource
                    .yaml
                    .putTexts(
                            "warn",
                            griffinSource.start == null
                                    ? List.of("malformed > 0")
                                    : List.of("malformed > 0", "late > 0"))
                    .putTexts("fail", List.of());
            sources.put(griffinSource.name, griffinSource.yaml);
        }
        ruleFile.measures.forEach(measure -> measure.putTexts("fail", List.of()));
        return new YamlBuilder(job.location())
                .put("name", job.requireText("name").orElse(""))
                .put("sources", sources)
                .putAll("measures", ruleFile.measures);
    }

    public String name() {
        return ((Node.Scalar) rules.node().at("name").orElseThrow()).text();
    }

    /** Returns the warnings that arose during translation. */
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** Returns whether the environment has settings for Spark or ZooKeeper. */
    public boolean configuresSpark() {
        return configuresSpark;
    }

    /**
     * Returns the translated job, with sinks that write Griffin's layout.
     *
     * @param firing the scheduled time of the run, which determines the time range that it measures
     * @param console receives what Griffin's console sink would log
     * @throws dq.UsageException if dq cannot read a source, or rejects the SQL
     */
    public Job job(Instant firing, Consumer<String> console) {
        return JobReader.of(new ConfigValue("a job", rules.node(), problems), folder, overrides, firing)
                .withSinks(griffinSinks.stream()
                        .map(griffinSink -> layout.sink(griffinSink, console))
                        .toList());
    }

    /** Returns the rule file as YAML. Its sinks write to the same places, but in dq's own layout. */
    public String ruleFile() {
        List<String> sinks = new ArrayList<>();
        for (GriffinSink griffinSink : griffinSinks) {
            if (griffinSink instanceof GriffinSink.Folder place) {
                sinks.add(place.path());
            } else if (griffinSink instanceof GriffinSink.Index index) {
                sinks.add(index.path());
            } else if (griffinSink instanceof GriffinSink.Collection collection) {
                sinks.add(collection.address().text());
            }
        }
        return """
                # Relative paths start at this file's folder: keep it where the Griffin job was run.
                # "fail: []" lifts dq's thresholds, since Griffin has none. Without it, bad data exits 1.
                """ + YamlText.of((sinks.isEmpty() ? rules : rules.copy().putTexts("sinks", sinks)).node());
    }
}
