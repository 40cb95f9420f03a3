package dq.profile;

import static java.util.stream.Collectors.joining;

import dq.RunException;
import dq.Spelling;
import dq.UsageException;
import dq.Words;
import dq.config.YamlText;
import dq.engine.Column;
import dq.engine.Engine;
import dq.engine.Table;
import dq.job.Job;
import dq.measure.Carryover;
import dq.measure.MeasureRunner;
import dq.measure.Rereader;
import dq.result.MeasureResult;
import dq.result.Metrics;
import dq.result.Result;
import dq.result.SourceResult;
import dq.result.Status;
import dq.result.Verdict;
import dq.run.BatchRun;
import dq.run.RunOptions;
import dq.sql.Catalog;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Suggests a rule file that passes on the data it was derived from. Each suggested measure is run on that data. A
 * measure that fails gets a threshold just above the count that it found, unless most of the rows are bad.
 */
public final class RuleSuggester {
    /** A measure without thresholds, as lines of YAML. */
    private record Rule(String comment, List<String> lines) {
        String text(List<String> more) {
            return Stream.concat(lines.stream(), more.stream())
                    .collect(joining("\n    ", "  # " + comment + "\n  - ", "\n"));
        }
    }

    private final List<ProfileTarget> subjects;
    private final List<String> changeKey;
    private final Function<String, Job> jobs;
    private final List<Rule> rules = new ArrayList<>();
    private String text = "";

    private RuleSuggester(Subjects known) {
        subjects = known.all();
        changeKey = known.changeKey();
        jobs = known::job;
    }

    /** Returns the rule that compares a table with its change topic, whose events may lack the newest columns. */
    private Rule changeRule() {
        return new Rule(
                "Every row is in the topic as it is in the table. A difference that passes within settle is only lag.",
                List.of(
                        "type: accuracy",
                        "source: " + subjects.get(0).name(),
                        "target: " + subjects.get(1).name(),
                        "key: " + YamlText.list(changeKey),
                        "settle: 30s",
                        "# allow-empty: true  # for a table that may have no rows, and so no topic"));
    }

    /**
     * Reads the data once, and returns the text of the suggested rule file.
     *
     * @param subjects the source, and then its target if it has one
     * @param read receives the result of profiling, with its warnings
     */
    public static String of(
            List<ProfileTarget> subjects,
            Map<String, String> environment,
            Path base,
            RunOptions options,
            Consumer<Result> read) {
        Subjects known = Subjects.recognise(
                subjects, environment, base, options.readContext().kafka());
        RuleSuggester ruleSuggester = new RuleSuggester(known);
        // The comparison runs with the profiles, since it decodes the topic and may read both sources again.
        Job profile = known.job(known.profiles()
                + (ruleSuggester.changeKey.isEmpty()
                        ? ""
                        : ruleSuggester.changeRule().text(List.of())));
        BatchRun.run(profile, options, ruleSuggester::write, read);
        return ruleSuggester.text;
    }

    private void write(Engine engine, Catalog tables, Result profile) {
        for (int i = 0; i < subjects.size(); i++) {
            SourceResult source = profile.sources().get(i);
            Verdict verdict = profile.measures().get(i).verdict();
            if (verdict.status() == Status.ERROR) {
                throw new RunException(String.join("\n", verdict.reasons()));
            }
            if (tables.table(source.name()).rows() == 0) {
                throw new RunException(subjects.get(i).address() + " has no rows to suggest rules from"
                        + source.samples().lines().stream()
                                .findFirst()
                                .map(line -> "; " + line)
                                .orElse(""));
            }
        }
        Table table = tables.table(subjects.get(0).name());
        Metrics columns = profile.measures().get(0).metrics().nested("columns");
        List<ColumnRule> columnRules = table.columns().stream()
                .map(column -> ColumnRule.of(engine, table, column, columns.nested(column.name())))
                .toList();
        List<Column> key = changeKey.isEmpty()
                ? CandidateKey.of(engine, table, columnRules)
                : changeKey.stream().flatMap(name -> table.find(name).stream()).toList();
        completeness(columnRules);
        schema(columnRules);
        if (!key.isEmpty()) {
            add("Looks like the key: no two rows should share it.", "duplication", List.of("columns: " + names(key)));
        }
        if (subjects.size() > 1 && changeKey.isEmpty()) {
            accuracy(table, tables.table(subjects.get(1).name()), key);
        }
        if (rules.isEmpty()) {
            add("No column shows a pattern, so this only asks for rows.", "profiling", List.of());
        }
        Job draft = jobs.apply(rules.stream().map(rule -> rule.text(List.of())).collect(joining()));
        List<MeasureResult> trials = new ArrayList<>(new MeasureRunner(
                        engine,
                        profile.time(),
                        Status.FAIL,
                        Carryover.none(),
                        Rereader.NONE,
                        false,
                        0,
                        (measure, status) -> false,
                        null,
                        warning -> {})
                .run(draft.checks(), tables)
                .measures());
        if (!changeKey.isEmpty()) {
            rules.add(changeRule());
            trials.add(profile.measures().get(subjects.size()));
        }
        text = file(profile, trials);
    }

    private void add(String comment, String type, List<String> keys) {
        List<String> lines = new ArrayList<>(List.of("type: " + type));
        if (subjects.size() > 1) {
            lines.add("source: " + subjects.get(0).name());
        }
        lines.addAll(keys);
        rules.add(new Rule(comment, lines));
    }

    private static String names(List<Column> columns) {
        return YamlText.list(columns.stream().map(Column::name).toList());
    }

    private void completeness(List<ColumnRule> columnRules) {
        List<Column> complete = columnRules.stream()
                .filter(ColumnRule::complete)
                .map(ColumnRule::column)
                .toList();
        if (!complete.isEmpty()) {
            add("Every row has a value in these columns.", "completeness", List.of("columns: " + names(complete)));
        }
    }

    private void schema(List<ColumnRule> columnRules) {
        List<String> lines = new ArrayList<>(List.of("columns:"));
        for (ColumnRule columnRule : columnRules) {
            List<String> keys = new ArrayList<>();
            columnRule.type().forEach((key, value) -> keys.add(key + ": " + YamlText.scalar(value)));
            if (!columnRule.values().isEmpty()) {
                keys.add("values: " + YamlText.list(columnRule.values()));
            }
            if (!keys.isEmpty()) {
                lines.add("  " + YamlText.key(columnRule.column().name()) + ": {" + String.join(", ", keys) + "}"
                        + (columnRule.doubt().isEmpty() ? "" : "  # " + columnRule.doubt()));
            }
        }
        if (lines.size() > 1) {
            add(
                    "Types and small sets of values. Ranges move, so add min and max where you know them.",
                    "schema",
                    lines);
        }
    }

    private void accuracy(Table source, Table target, List<Column> key) {
        List<Column> lacking = source.columns().stream()
                .filter(column -> target.find(column.name()).isEmpty())
                .toList();
        if (lacking.size() == source.columns().size()) {
            throw new UsageException(
                    "The source and the target share no column: one has " + Spelling.list(source.names())
                            + ", and the other " + Spelling.list(target.names())
                            + ". Run dq init on each, and write an accuracy measure with rename");
        }
        List<String> keys = new ArrayList<>(List.of("target: " + target.source()));
        boolean keyed = !key.isEmpty() && key.stream().noneMatch(lacking::contains);
        if (keyed) {
            keys.add("key: " + names(key));
        }
        if (!lacking.isEmpty()) {
            keys.add("ignore: " + names(lacking) + "  # the target lacks them; rename maps a column to another name");
        }
        add(
                "Every row reaches the target once, unchanged."
                        + (keyed ? "" : " With a key, dq can say what changed."),
                "accuracy",
                keys);
    }

    private String file(Result profile, List<MeasureResult> trials) {
        StringBuilder file = new StringBuilder("# Suggested from "
                + Words.count(profile.sources().get(0).counts().rows(), "row")
                + ". It describes that data, faults and all: keep what should always hold.\n"
                + "# Relative paths start at this file's folder.\n"
                + ProfileTarget.title(subjects) + "sources:\n");
        for (int i = 0; i < subjects.size(); i++) {
            SourceResult.Counts counts = profile.sources().get(i).counts();
            ProfileTarget subject = subjects.get(i);
            file.append(subject.entry(
                    subject.keys().containsKey("fail")
                            ? List.of()
                            : allowance(counts.metrics(), counts.records(), List.of("malformed"))));
        }
        file.append("measures:\n");
        for (int i = 0; i < rules.size(); i++) {
            MeasureResult trial = trials.get(i);
            if (trial.verdict().status() == Status.ERROR) {
                throw new RunException(String.join("\n", trial.verdict().reasons()));
            }
            file.append(rules.get(i)
                    .text(allowance(trial.metrics(), trial.metrics().count("total"), List.of("bad", "extra"))));
        }
        return file.toString();
    }

    /**
     * Returns the YAML lines of a threshold 25% above these counts, or no lines if all counts are 0. A fault in most of
     * the rows gets no threshold, since such a high threshold could hardly ever fail.
     */
    private static List<String> allowance(Metrics metrics, long whole, List<String> names) {
        List<String> found =
                names.stream().filter(name -> metrics.count(name) > 0).toList();
        if (found.isEmpty()) {
            return List.of();
        }
        String already = found.stream()
                .map(name -> Words.number(metrics.count(name)) + " " + name + " ("
                        + Words.percent(metrics.count(name), whole) + ")")
                .collect(joining(" and ", "# Found already: ", "."));
        if (found.stream().anyMatch(name -> 2 * metrics.count(name) > whole)) {
            return List.of(already + " That is too much to allow, so this fails until it is mended.");
        }
        List<String> limits = new ArrayList<>();
        for (String name : found) {
            BigDecimal share = BigDecimal.valueOf(metrics.count(name) * 125)
                    .divide(BigDecimal.valueOf(whole), new MathContext(2, RoundingMode.CEILING));
            limits.add(name + " > " + share.toPlainString() + "%");
        }
        return List.of(already + " Remove the next line to fail on any.", "fail: [" + String.join(", ", limits) + "]");
    }
}
