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
import dq.job.MonitoringConfig;
import dq.measure.Carryover;
import dq.measure.EarlierRuns;
import dq.measure.MeasureConfig;
import dq.measure.MeasureRunner;
import dq.measure.Rereader;
import dq.measure.SqlLists;
import dq.measure.profile.NestedFields;
import dq.result.BadRecord;
import dq.result.MeasureResult;
import dq.result.Metrics;
import dq.result.Result;
import dq.result.SourceResult;
import dq.result.Status;
import dq.result.Verdict;
import dq.result.mask.Mask;
import dq.run.BatchRun;
import dq.run.RunOptions;
import dq.run.TableInspector;
import dq.sql.Catalog;
import dq.stats.Timeline;
import dq.value.JsonValue;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Suggests a rule file that passes on the data it was derived from, and on more data of the same kind. A measure that
 * fails on that data gets a threshold just above the count that it found, unless most of the rows are bad.
 */
public final class RuleSuggester implements TableInspector {
    /** What none of n rows had may still occur a few times in n more. Ten times would be a surprise. */
    private static final int UNSEEN = 10;

    private static final BigDecimal MAX_UNSEEN_PERCENT = BigDecimal.valueOf(5);

    /** A column suits freshness if its newest time is no older than this. */
    private static final Duration RECENT = Duration.ofDays(7);

    /**
     * A measure without thresholds, as lines of YAML.
     *
     * @param tried whether it must be run to see if it holds. The others say only what the profile has shown
     * @param guessed whether it may hold only because the rows were few
     */
    private record Rule(String comment, List<String> lines, boolean tried, boolean guessed) {
        String text(List<String> more) {
            return Stream.concat(lines.stream(), more.stream())
                    .collect(joining("\n    ", "  # " + comment + "\n  - ", "\n"));
        }
    }

    private final List<ProfileTarget> subjects;
    private final List<String> changeKey;
    private final Function<String, Job> jobs;
    private final List<Rule> rules = new ArrayList<>();
    private final Form form;
    private final String kafka;
    private String text = "";

    /** What to write. */
    public enum Form {
        RULE_FILE,
        DATA_CONTRACT
    }

    private RuleSuggester(Subjects known, Form form, String kafka) {
        this.form = form;
        this.kafka = kafka;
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
                        "# allow-empty: true  # for a table that may have no rows, and so no topic"),
                true,
                false);
    }

    /**
     * Reads the data once, and returns the text of the suggested rule file.
     *
     * @param subjects the source, and then its target if it has one
     * @param read receives the result of profiling, with its warnings
     */
    public static String of(
            Form form,
            List<ProfileTarget> subjects,
            Map<String, String> environment,
            Path base,
            RunOptions options,
            Consumer<Result> read) {
        Subjects known = Subjects.recognise(
                subjects, environment, base, options.readContext().kafka());
        RuleSuggester ruleSuggester =
                new RuleSuggester(known, form, options.readContext().kafka().servers());
        // The comparison runs with the profiles, since it decodes the topic and may read both sources again.
        Job profile = known.job(known.profiles()
                + (ruleSuggester.changeKey.isEmpty()
                        ? ""
                        : ruleSuggester.changeRule().text(List.of())));

        BatchRun.run(profile.with(MonitoringConfig.NONE.reported()), options, ruleSuggester, read);
        return ruleSuggester.text;
    }

    /** Only whole records tell an object from a text that holds JSON. */
    @Override
    public boolean readsRecords() {
        return true;
    }

    @Override
    public void inspect(Engine engine, Catalog tables, Result profile) {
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
        List<Column> own = table.columns();
        List<NestedFields.Field> fields = NestedFields.of(engine, table, own);
        Set<String> nested = fields.stream()
                .filter(field -> field.depth() == 0
                        && field.shape() != NestedFields.Shape.SCALAR
                        && isStructured(engine, table, field.column()))
                .map(field -> field.column().root())
                .collect(Collectors.toSet());
        List<ColumnRule> columnRules = fields.stream()
                .filter(field ->
                        field.depth() == 0 || nested.contains(field.column().root()))
                .map(field -> ColumnRule.of(
                        engine, field, columns.nested(field.column().name())))
                .toList();
        List<ColumnRule> topLevel =
                columnRules.stream().filter(rule -> own.contains(rule.column())).toList();
        List<Column> key = changeKey.isEmpty()
                ? CandidateKey.of(engine, table, topLevel)
                : changeKey.stream().flatMap(name -> table.find(name).stream()).toList();
        Optional<Map.Entry<String, Long>> freshness = freshness(engine, table, topLevel, profile.time());
        if (form == Form.DATA_CONTRACT) {
            text = ContractWriter.of(
                    subjects.get(0),
                    columnRules,
                    fields.stream()
                            .collect(Collectors.toMap(
                                    field -> field.column().name(), NestedFields.Field::shape, (first, same) -> first)),
                    key.isEmpty()
                                    || table.rows()
                                            > engine.count("(SELECT DISTINCT %s FROM %s)"
                                                    .formatted(
                                                            SqlLists.list(key.stream()
                                                                    .map(column -> column.comparable(engine.dialect()))
                                                                    .toList()),
                                                            table.relation()))
                            ? List.of()
                            : key,
                    freshness,
                    kafka);
            return;
        }
        completeness(columnRules);
        schema(
                columnRules,
                fields.stream()
                        .filter(field -> field.shape() != NestedFields.Shape.SCALAR)
                        .map(field -> field.column().name())
                        .collect(Collectors.toSet()));
        if (!key.isEmpty()) {
            add(
                    "Looks like the key: no two rows should share it.",
                    "duplication",
                    List.of("columns: " + names(key)),
                    true,
                    changeKey.isEmpty() && !key.stream().allMatch(CandidateKey::isNamedLikeKey));
        }
        freshness.ifPresent(found -> add(
                "New rows keep coming. Shorten the limit if they come every day.",
                "freshness",
                List.of("column: " + YamlText.scalar(found.getKey()), "within: " + found.getValue() + "d"),
                false,
                false));
        if (subjects.size() > 1 && changeKey.isEmpty()) {
            accuracy(table, tables.table(subjects.get(1).name()), key);
        }
        List<Rule> tried = rules.stream().filter(Rule::tried).toList();
        List<MeasureConfig> draft = tried.isEmpty()
                ? List.of()
                : jobs.apply(tried.stream().map(rule -> rule.text(List.of())).collect(joining()))
                        .checks();
        List<MeasureResult> trials = new ArrayList<>(new MeasureRunner(
                        engine,
                        profile.time(),
                        Status.FAIL,
                        Carryover.none(),
                        Rereader.NONE,
                        EarlierRuns.NONE,
                        false,
                        0,
                        (measure, status) -> false,
                        null,
                        Mask.NONE,
                        warning -> {})
                .run(draft, tables)
                .measures());
        if (!changeKey.isEmpty()) {
            rules.add(changeRule());
            trials.add(profile.measures().get(subjects.size()));
        }
        add(
                "Learns from the first " + Timeline.MIN_LENGTH
                        + " runs what is usual for every column, and then warns of what is not.",
                "drift",
                List.of(),
                false,
                false);
        text = file(profile, trials.iterator(), repeatedRows(engine, table));
    }

    /** Returns whether a rule can name the fields in a column. It cannot if they are JSON inside a text. */
    private static boolean isStructured(Engine engine, Table table, Column column) {
        String cell = ScalarQueries.one(
                        engine,
                        "SELECT %s FROM %s WHERE %s IS NOT NULL ORDER BY %s LIMIT 1"
                                .formatted(Table.RECORD, table.relation(), column.sql(), Table.ID))
                .text(0);
        String record = cell == null ? null : cell.substring(cell.lastIndexOf(BadRecord.Located.KEY_END) + 1);
        return record != null
                && JsonValue.parse(record).orElse(null) instanceof JsonValue.Members members
                && members.members().get(column.name()) != null
                && !(members.members().get(column.name()) instanceof JsonValue.Scalar);
    }

    /** Returns a comment on the rows that are copies of another in every column, or "" if there are none. */
    private static String repeatedRows(Engine engine, Table table) {
        long copies = table.columns().isEmpty()
                ? 0
                : table.rows()
                        - engine.count("(SELECT DISTINCT %s FROM %s)"
                                .formatted(
                                        engine.dialect()
                                                .hash(table.columns().stream()
                                                        .map(Column::sql)
                                                        .toList()),
                                        table.relation()));
        return copies == 0
                ? ""
                : "# Repeated rows, which equal an earlier one in every column: %s (%s). {type: duplication} lists them.\n"
                        .formatted(Words.number(copies), Words.percent(copies, table.rows()));
    }

    /** Returns the column with the newest time, if that is recent, and a limit in days that leaves room for a weekend. */
    private static Optional<Map.Entry<String, Long>> freshness(
            Engine engine, Table table, List<ColumnRule> columnRules, Instant now) {
        return columnRules.stream()
                .flatMap(rule ->
                        rule
                                .newest(engine, table)
                                .map(newest -> Map.entry(rule.column(), Duration.between(newest, now)))
                                .stream())
                .filter(age ->
                        age.getValue().compareTo(RECENT) <= 0 && age.getValue().toHours() > -14)
                .min(Map.Entry.comparingByValue())
                .map(age -> Map.entry(age.getKey().name(), age.getValue().toDays() + 4));
    }

    private void add(String comment, String type, List<String> keys, boolean tried, boolean guessed) {
        List<String> lines = new ArrayList<>(List.of("type: " + type));
        if (subjects.size() > 1) {
            lines.add("source: " + subjects.get(0).name());
        }
        lines.addAll(keys);
        rules.add(new Rule(comment, lines, tried, guessed));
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
            add(
                    "Every row has a value in these columns.",
                    "completeness",
                    List.of("columns: " + names(complete)),
                    false,
                    true);
        }
    }

    private void schema(List<ColumnRule> columnRules, Set<String> containers) {
        List<String> lines = new ArrayList<>(List.of("columns:"));
        for (ColumnRule columnRule : columnRules) {
            List<String> keys = new ArrayList<>();
            columnRule.type().forEach((key, value) -> keys.add(key + ": " + YamlText.scalar(value)));
            if (!columnRule.values().isEmpty()) {
                keys.add("values: " + YamlText.list(columnRule.values()));
            }
            if (keys.isEmpty()
                    && columnRule.distinct() > 0
                    && !containers.contains(columnRule.column().name())) {
                keys.add("type: string");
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
                    lines,
                    // A declared type may not fit. The rule can be tried only if it has no nested field, as those were
                    // not loaded.
                    containers.isEmpty(),
                    true);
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
                keys,
                true,
                false);
    }

    private String file(Result profile, Iterator<MeasureResult> trials, String remark) {
        StringBuilder file = new StringBuilder("# Suggested from "
                + Words.count(profile.sources().get(0).counts().rows(), "row")
                + ". It describes that data, faults and all: keep what should always hold.\n"
                + "# Relative paths start at this file's folder.\n"
                + remark + ProfileTarget.title(subjects) + "explain: true\nhistory: history.db\nsources:\n");
        for (int i = 0; i < subjects.size(); i++) {
            SourceResult.Counts counts = profile.sources().get(i).counts();
            ProfileTarget subject = subjects.get(i);
            file.append(subject.entry(
                    subject.keys().containsKey("fail")
                            ? List.of()
                            : allowance(counts.metrics(), counts.records(), List.of("malformed"))));
        }
        file.append("measures:\n");
        for (Rule rule : rules) {
            List<String> limits = rule.tried ? allowance(trials.next()) : List.of();
            file.append(rule.text(
                    limits.isEmpty() && rule.guessed
                            ? forUnseen(profile.sources().get(0).counts().rows())
                            : limits));
        }
        return file.toString();
    }

    private static List<String> forUnseen(long rows) {
        BigDecimal share = BigDecimal.valueOf(100L * UNSEEN)
                .divide(BigDecimal.valueOf(rows), new MathContext(1, RoundingMode.CEILING))
                .min(MAX_UNSEEN_PERCENT);
        return List.of("fail: bad > " + share.toPlainString()
                + "%  # room for what is too rare to show in these rows; remove it to fail on any");
    }

    private static List<String> allowance(MeasureResult trial) {
        if (trial.verdict().status() == Status.ERROR) {
            throw new RunException(String.join("\n", trial.verdict().reasons()));
        }
        return allowance(trial.metrics(), trial.metrics().count("total"), List.of("bad", "extra"));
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
