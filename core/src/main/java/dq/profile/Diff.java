package dq.profile;

import static java.util.stream.Collectors.joining;

import dq.Spelling;
import dq.UsageException;
import dq.config.YamlText;
import dq.engine.Column;
import dq.engine.Engine;
import dq.engine.Table;
import dq.job.Job;
import dq.kafka.KafkaSettings;
import dq.measure.MeasureConfig;
import dq.measure.SqlLists;
import dq.result.MeasureResult;
import dq.result.Metric;
import dq.result.Result;
import dq.result.Status;
import dq.result.Verdict;
import dq.run.MeasurePlanner;
import dq.sql.Catalog;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Compares two sources without a rule file. It loads both, works out the key and the columns that they share, and runs
 * the accuracy measure that a user would have written. Not thread-safe.
 */
public final class Diff {
    private final Subjects subjects;
    private final List<String> ignored;
    private final boolean keyGiven;
    private List<String> key;
    private boolean onlyKey;
    private List<String> sourceOnly = List.of();
    private List<String> targetOnly = List.of();

    /** Prepares the comparison. If no key is given, one is looked for. */
    public Diff(
            List<ProfileTarget> both,
            List<String> key,
            List<String> ignored,
            Map<String, String> environment,
            Path base,
            KafkaSettings kafka) {
        subjects = Subjects.recognise(both, environment, base, kafka);
        this.ignored = ignored;
        this.key = key.isEmpty() ? subjects.changeKey() : key;
        keyGiven = !key.isEmpty();
    }

    /** Returns the job that loads both sources. It is run with {@link #comparing} or with {@link #rulesOnly}. */
    public Job job() {
        return subjects.job(measure()).explained();
    }

    private String measure() {
        List<String> lines = new ArrayList<>(List.of("type: accuracy", "source: source", "target: target"));
        if (!key.isEmpty()) {
            lines.add("key: " + YamlText.list(key));
        }
        if (!ignored.isEmpty() || !sourceOnly.isEmpty()) {
            lines.add("ignore: " + YamlText.list(SqlLists.concat(ignored, sourceOnly)));
        }
        if (!subjects.changeKey().isEmpty()) {
            lines.add("settle: 30s");
        }
        return lines.stream().collect(joining("\n    ", "  - ", "\n"));
    }

    /** Returns a planner that works out the measure, and runs it. */
    public MeasurePlanner comparing() {
        return (job, engine, tables) -> plan(engine, tables);
    }

    private List<MeasureConfig> plan(Engine engine, Catalog tables) {
        Table source = tables.table("source");
        Table target = tables.table("target");
        sourceOnly = lacking(source, target);
        targetOnly = lacking(target, source);
        List<Column> shared = source.columns().stream()
                .filter(column -> !sourceOnly.contains(column.name()) && !isIgnored(column.name()))
                .toList();
        if (shared.isEmpty() && !sourceOnly.isEmpty()) {
            throw new UsageException("The two share no column: the source has " + Spelling.list(source.names())
                    + ", and the target " + Spelling.list(target.names()) + ". Write an accuracy measure with rename");
        }
        key = key.isEmpty() ? SharedKey.of(engine, source, target, shared) : key;
        onlyKey = shared.size() <= key.size();
        return subjects.job(measure()).checks();
    }

    private boolean isIgnored(String column) {
        return ignored.stream().anyMatch(column::equalsIgnoreCase);
    }

    /** Returns the columns that one table has and the other lacks. Without rows or a schema, a table lacks none. */
    private List<String> lacking(Table one, Table other) {
        return other.names().isEmpty()
                ? List.of()
                : one.names().stream()
                        .filter(name -> other.find(name).isEmpty() && !isIgnored(name))
                        .toList();
    }

    /** Returns a rule file that repeats the comparison. The sources must have been loaded. */
    public String rules() {
        return ProfileTarget.title(subjects.all()) + "explain: true\n"
                + subjects.all().stream()
                        .map(subject -> subject.entry(List.of()))
                        .collect(joining("", "sources:\n", "measures:\n"))
                + measure();
    }

    public boolean isKeyGiven() {
        return keyGiven;
    }

    /** Returns the result with the key and the columns that were not compared. Such a column is a warning. */
    public Result completed(Result result) {
        List<String> warnings = new ArrayList<>(result.warnings());
        Verdict verdict = Verdict.PASS;
        for (String side : List.of("source", "target")) {
            List<String> only = side.equals("source") ? sourceOnly : targetOnly;
            if (!only.isEmpty()) {
                String words = "only the " + side + " has " + Spelling.list(only);
                warnings.add(words + ", so " + (only.size() == 1 ? "it is" : "they are") + " not compared");
                verdict = verdict.and(new Verdict(Status.WARN, List.of(words)));
            }
        }
        List<MeasureResult> measures = new ArrayList<>(result.measures());
        MeasureResult accuracy = measures.get(0);
        doubt(accuracy).ifPresent(warnings::add);
        accuracy.metrics()
                .put("key", Metric.ofTexts(key))
                .put("sourceOnlyColumns", Metric.ofTexts(sourceOnly))
                .put("targetOnlyColumns", Metric.ofTexts(targetOnly));
        measures.set(0, accuracy.judged(accuracy.verdict().and(verdict), accuracy.groups(), accuracy.summary()));
        return result.with(result.sources(), measures, warnings);
    }

    /** Returns a warning if the result suggests that the wrong things were compared. */
    private Optional<String> doubt(MeasureResult accuracy) {
        long total = accuracy.metrics().count("total");
        if (onlyKey && !sourceOnly.isEmpty()) {
            return Optional.of(
                    "only the key was compared; if columns were renamed, add rename to the rules that --rules prints");
        }
        if (!key.isEmpty()
                && total > 0
                && accuracy.metrics().count("missing") == total
                && accuracy.metrics().count("extra") > 0) {
            return Optional.of(
                    "no key is in both; if the two write it differently, add types, normalize or map to the rules that --rules prints");
        }
        long scrambled = accuracy.causes().stream()
                .filter(cause -> cause.change().equals("other") && 2 * cause.rows() > total)
                .count();
        return !keyGiven
                        && total >= 10
                        && 2 * scrambled
                                > accuracy.metrics()
                                        .nested("changedColumns")
                                        .entries()
                                        .size()
                ? Optional.of(
                        "most columns differ in most rows, as they would if the key was renumbered; --key names another")
                : Optional.empty();
    }

    /** Returns a planner that works out the measure for {@link #rules}, and runs nothing. */
    public MeasurePlanner rulesOnly() {
        return (job, engine, tables) -> {
            plan(engine, tables);
            return List.of();
        };
    }
}
