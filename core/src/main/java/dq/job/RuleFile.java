package dq.job;

import static java.util.stream.Collectors.joining;

import dq.Words;
import dq.config.ConfigValue;
import dq.config.Node;
import dq.config.Problems;
import dq.config.Variables;
import dq.config.YamlText;
import dq.connector.SourceConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A rule file or a data contract, merged with what it includes. Its variables are filled in only when it becomes a
 * job, so its text can be printed without their values.
 *
 * @param files the {@linkplain #identity identities} of this file and of all that it includes
 * @param notes the rules of a data contract that cannot run
 */
public record RuleFile(Path path, Node rules, Settings settings, Set<Path> files, List<String> notes) {
    /**
     * What the command line says about reading rule files.
     *
     * @param overrides addresses that replace those of the sources with these names
     * @param server the name of a data contract's server, or null if it has only one
     */
    public record Settings(
            Variables variables,
            Problems.Sql sql,
            Map<String, SourceConfig.Given> overrides,
            @Nullable String server) {
        public static Settings of(Variables variables) {
            return new Settings(variables, Problems.Sql.EMBEDDED, Map.of(), null);
        }
    }

    /** Reads the file and its includes, or throws a {@link UsageException}. */
    public static RuleFile read(Path path, Settings settings) {
        return of(path, ConfigValue.parse(path), settings);
    }

    /** Reads the includes of a file that has been parsed. */
    public static RuleFile of(Path path, Node parsed, Settings settings) {
        Includes includes = new Includes(settings);
        Node rules = includes.merge(path, parsed);
        return new RuleFile(path, rules, settings, includes.read, includes.notes);
    }

    /** Returns a path that is the same for every way of naming the file. */
    public static Path identity(Path file) {
        try {
            return file.toRealPath();
        } catch (IOException missing) {
            return file.toAbsolutePath().normalize();
        }
    }

    /** Returns whether the file has {@code for-each}. */
    public boolean isRepeated() {
        return rules.at("for-each").isPresent();
    }

    /** Returns a rule file for each value of {@code for-each}, or else only this one. This may ask a database. */
    public List<RuleFile> jobs() {
        Node forEach = rules.at("for-each").orElse(null);
        if (forEach == null) {
            return List.of(this);
        }
        Problems problems = new Problems();
        Node.Mapping template = ((Node.Mapping) rules).without("for-each"::equals);
        Node name =
                template.at("name").orElse(new Node.Scalar(Variables.escape(JobReader.stem(path)), forEach.location()));
        return ForEach.read(new ConfigValue("for-each", settings.variables().expand(forEach, problems), problems))
                .stream()
                .map(value -> Variables.bind(
                        template.with(
                                "name",
                                name.mapScalars(own -> new Node.Scalar(
                                        own.text() + "." + Variables.escape(value.label()), own.location()))),
                        value.variables()))
                .map(one -> new RuleFile(path, one, settings, files, notes))
                .toList();
    }

    /** Returns the job's name, even if the file has mistakes. */
    public String name() {
        return rules.at("name").orElse(null) instanceof Node.Scalar name
                ? settings.variables().fill(name.text())
                : JobReader.stem(path);
    }

    public List<String> sources() {
        return rules.at("sources").map(Node::keys).orElse(List.of());
    }

    /** Returns this file without the replacement addresses that are meant for the sources of other jobs. */
    public RuleFile withOwnOverrides() {
        Map<String, SourceConfig.Given> own = new LinkedHashMap<>(settings.overrides());
        own.keySet().retainAll(sources());
        return new RuleFile(
                path, rules, new Settings(settings.variables(), settings.sql(), own, settings.server()), files, notes);
    }

    /**
     * Returns the job for a run at the given time, which decides a schedule's slice.
     *
     * @throws UsageException with all the mistakes in the file
     */
    public Job job(Instant firing) {
        return job(firing, List.of());
    }

    private Job job(Instant firing, List<String> mayLackVariables) {
        Problems problems = new Problems(settings.sql());
        ConfigValue file = new ConfigValue("a rule file", settings.variables().expand(rules, problems), problems);
        mayLackVariables.stream().flatMap(key -> file.node().at(key).stream()).forEach(problems::ignoreUnresolvedIn);
        return new JobReader(problems, location -> JobReader.folderOf(Path.of(location.file())), notes)
                .read(file, settings.overrides(), firing);
    }

    /** Returns the job only to locate its history, so variables in its sources, sinks and alerts may be unset. */
    public Job forHistory() {
        return job(Instant.now(), List.of("sources", "measures", "stream", "sinks", "alerts"));
    }

    /** Returns the YAML of the job, with its includes merged and each repeated measure written out. */
    public String text() {
        Node.Mapping job = (Node.Mapping) rules;
        Node measures = job.at("measures").orElse(new Node.Sequence(List.of(), job.location()));
        List<Node> expanded = measures.items().stream()
                .flatMap(entry -> RepeatedMeasures.expand(entry, sources()))
                .toList();
        return notes.stream().map(note -> "# " + Words.safe(note) + "\n").collect(joining())
                + YamlText.withVariables(job.with("measures", new Node.Sequence(expanded, measures.location())));
    }
}
