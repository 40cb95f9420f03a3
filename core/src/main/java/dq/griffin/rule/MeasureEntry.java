package dq.griffin.rule;

import static java.util.stream.Collectors.joining;

import dq.Spelling;
import dq.Words;
import dq.griffin.config.ConnectorTranslator;
import dq.griffin.config.GriffinKeys;
import dq.griffin.config.GriffinSource;
import dq.griffin.config.RuleFileBuilder;
import dq.griffin.dsl.SparkSql;
import dq.griffin.dsl.UdfRewriter;
import dq.griffin.output.OutputFolder;
import dq.griffin.output.ResultMetrics;
import dq.result.Metric;
import dq.result.Metrics;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Translates one entry of a Griffin job's {@code measures}. Each entry has its own metrics document and folder. */
public final class MeasureEntry {
    private static final List<String> TYPES =
            List.of("Accuracy", "Completeness", "Duplication", "Profiling", "SchemaConformance", "SparkSQL");
    private static final String BAD = "bad.record.definition";

    private final RuleFileBuilder ruleFile;
    private final GriffinKeys keys;
    private final GriffinKeys config;
    private final OutputSpecs outputs;
    private final String name;
    private final GriffinSource source;
    private final List<String> measures = new ArrayList<>();
    private final List<OutputFolder.Records> records = new ArrayList<>();

    private MeasureEntry(GriffinKeys keys, RuleFileBuilder ruleFile) {
        this.ruleFile = ruleFile;
        this.keys = keys;
        config = keys.within("config");
        outputs = new OutputSpecs(keys);
        name = needed(keys, "name");
        source = origin(needed(keys, "data.source"));
    }

    public static Optional<OutputFolder> translate(GriffinKeys keys, RuleFileBuilder ruleFile) {
        try {
            return Optional.of(new MeasureEntry(keys, ruleFile).outputFolder());
        } catch (IllegalArgumentException e) {
            keys.problem(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    private static String needed(GriffinKeys keys, String... spellings) {
        return keys.text(spellings)
                .orElseThrow(() -> new IllegalArgumentException(Words.quoted(spellings[0]) + " is missing"));
    }

    private GriffinSource origin(String wanted) {
        return ruleFile.findSource(wanted)
                .orElseThrow(() -> new IllegalArgumentException("there is no data source " + Words.quoted(wanted)
                        + Spelling.hint(
                                wanted,
                                ruleFile.griffinSources.stream()
                                        .map(griffinSource -> griffinSource.name)
                                        .toList())));
    }

    private OutputFolder outputFolder() {
        String given = needed(keys, "type");
        String type = TYPES.stream()
                .filter(known -> GriffinKeys.kind(known).equals(GriffinKeys.kind(given)))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException(
                        "unknown measure type " + Words.quoted(given) + Spelling.hint(given, TYPES)));
        Function<ResultMetrics, Metric> metrics = switch (type) {
            case "Accuracy" -> accuracy();
            case "Completeness" -> completeness();
            case "Duplication" -> duplication();
            case "Profiling" -> profiling();
            case "SchemaConformance" -> conformance();
            default -> sql();
        };
        OutputFolder.Document document = (resultMetrics, stamp) -> new Metrics()
                .put("job_name", Metric.of(stamp.job()))
                .put("tmst", stamp.tmst())
                .put("applicationId", Metric.of(stamp.applicationId()))
                .put("measure_name", Metric.of(name))
                .put("measure_type", Metric.of(type))
                .put("data_source", Metric.of(source.name))
                .put("metrics", metrics.apply(resultMetrics));
        return new OutputFolder(
                measures, outputs.has("metric") ? document : null, outputs.has("record") ? records : List.of());
    }

    private Function<ResultMetrics, Metric> accuracy() {
        GriffinSource target = origin(needed(config, "ref.source", "target.source"));
        Map<String, String> pairs = new LinkedHashMap<>();
        List<String> equalities = new ArrayList<>();
        for (GriffinKeys pair : listed()) {
            String column = needed(pair, "source.col");
            String other = needed(pair, "ref.col", "target.col");
            pairs.put(column, other);
            equalities.add("CAST(%s.%s AS string) = CAST(%s.%s AS string)"
                    .formatted(
                            SparkSql.name(source.name),
                            SparkSql.name(column),
                            SparkSql.name(target.name),
                            SparkSql.name(other)));
        }
        RuleFileBuilder.Added added = add(ruleFile.measure(name, "accuracy", keys.location()));
        if (pairs.size() == equalities.size() && AccuracyRule.alike(source, target, pairs)) {
            AccuracyRule.compare(added.yaml(), source, target, pairs, "unequal", keys.location());
        } else {
            added.yaml()
                    .put("source", source.name)
                    .put("target", target.name)
                    .put("condition", String.join(" AND ", equalities));
        }
        return counts(added, source::typed, "accurate", "inaccurate");
    }

    private Function<ResultMetrics, Metric> completeness() {
        String condition = expression("expr");
        if (condition.matches("(?is).*\\bis\\s+null\\b.*")) {
            ruleFile.warnings.accept(keys.location()
                    .says("the rows that meet expr count as complete, as in Griffin's code;"
                            + " its guide and older builds say the opposite"));
        }
        return requiring(condition);
    }

    private Function<ResultMetrics, Metric> conformance() {
        return requiring(listed().stream()
                .map(column -> "CAST(CAST(%s AS string) AS %s) IS NOT NULL"
                        .formatted(SparkSql.name(needed(column, "source.col")), SparkSql.type(needed(column, "type"))))
                .collect(joining(" AND ")));
    }

    private Function<ResultMetrics, Metric> requiring(String condition) {
        RuleFileBuilder.Added added = add(ruleFile.measure(name, "completeness", keys.location()));
        added.yaml().put("source", source.name).put("require", condition);
        return counts(added, source::typed, "complete", "incomplete");
    }

    private Function<ResultMetrics, Metric> sql() {
        RuleFileBuilder.Added added = add(ruleFile.query(name, expression("expr"), keys.location()));
        added.yaml().put("bad", expression(BAD));
        return counts(added, UnaryOperator.identity(), "complete", "incomplete");
    }

    private Function<ResultMetrics, Metric> duplication() {
        List<String> columns =
                config.text("expr").map(ConnectorTranslator::split).orElse(List.of());
        String definition = needed(config, BAD);
        String size = SparkSql.name(SparkSql.HELPER + "size");
        String first = SparkSql.name(SparkSql.HELPER + "place") + " = 1";
        String bad = switch (definition) {
            case "duplicate" -> "";
            case "unique" -> size + " = 1";
            case "non_unique" -> first + " AND " + size + " > 1";
            case "distinct" -> first;
            default ->
                throw new IllegalArgumentException(
                        BAD + " is duplicate, unique, non_unique or distinct, not " + Words.quoted(definition));
        };
        source.nullInvalidValues();
        RuleFileBuilder.Added added = add(ruleFile.measure(name, "duplication", keys.location()));
        added.yaml().put("source", source.name);
        if (!columns.isEmpty()) {
            added.yaml().putTexts("columns", columns);
        }
        if (bad.isEmpty()) {
            record(added, source::typed);
        } else if (outputs.has("record")) {
            keyRecords(columns.isEmpty() ? List.copyOf(source.schema.keySet()) : columns, size, bad);
        }
        return resultMetrics -> {
            Metrics found = resultMetrics.of(added.name());
            return listOf(new Metrics()
                    .put("total", found.count("total"))
                    .put("duplicate", found.count("duplicate"))
                    .put("unique", found.count("unique"))
                    .put("non_unique", found.count("nonUnique"))
                    .put("distinct", found.count("distinct")));
        };
    }

    /** Writes as records the rows selected by a condition on their key's row count and their row number. */
    private void keyRecords(List<String> key, String size, String bad) {
        if (key.isEmpty()) {
            throw new IllegalArgumentException(
                    "records for this " + BAD + " are not supported without expr or a schema");
        }
        String query = """
                SELECT *, count(*) OVER (PARTITION BY %1$s) AS %2$s, row_number() OVER (PARTITION BY %1$s ORDER BY %1$s) AS %3$s
                FROM %4$s WHERE %5$s""".formatted(
                        SparkSql.names(key),
                        size,
                        SparkSql.name(SparkSql.HELPER + "place"),
                        SparkSql.name(source.name),
                        key.stream()
                                .map(column -> SparkSql.name(column) + " IS NOT NULL")
                                .collect(joining(" OR ")));
        RuleFileBuilder.Added added = add(ruleFile.query(name + "-records", query, keys.location()));
        added.yaml().put("bad", bad);
        record(added, UnaryOperator.identity());
    }

    private Function<ResultMetrics, Metric> profiling() {
        ProfilingEntry profilingEntry = new ProfilingEntry(config, source, ruleFile.warnings);
        String measure =
                add(profilingEntry.addTo(ruleFile, name, keys.location())).name();
        return resultMetrics -> profilingEntry.metrics(resultMetrics.of(measure));
    }

    private List<GriffinKeys> listed() {
        List<GriffinKeys> items = config.each("expr");
        if (items.isEmpty()) {
            throw new IllegalArgumentException("\"expr\" is missing or empty");
        }
        return items;
    }

    private String expression(String key) {
        String sql = needed(config, key);
        ruleFile.provideTmst(sql);
        return UdfRewriter.expand(sql);
    }

    private RuleFileBuilder.Added add(RuleFileBuilder.Added added) {
        measures.add(added.name());
        return added;
    }

    private void record(RuleFileBuilder.Added added, UnaryOperator<Metrics> shape) {
        records.add(new OutputFolder.Records(
                added.name(), name, row -> shape.apply(row).put("__status", Metric.of("bad"))));
    }

    private Function<ResultMetrics, Metric> counts(
            RuleFileBuilder.Added added, UnaryOperator<Metrics> shape, String good, String bad) {
        record(added, shape);
        return resultMetrics -> {
            Metrics found = resultMetrics.of(added.name());
            return listOf(new Metrics()
                    .put("total", found.count("total"))
                    .put(good, found.count("total") - found.count("bad"))
                    .put(bad, found.count("bad")));
        };
    }

    private static Metric listOf(Metrics counts) {
        return new Metric.Series(counts.entries().entrySet().stream()
                .<Metric>map(count -> new Metrics()
                        .put("metric_name", Metric.of(count.getKey()))
                        .put("metric_value", Metric.of(count.getValue().toString())))
                .toList());
    }
}
