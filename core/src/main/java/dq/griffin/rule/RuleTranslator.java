package dq.griffin.rule;

import dq.Spelling;
import dq.Words;
import dq.griffin.config.GriffinKeys;
import dq.griffin.config.GriffinSource;
import dq.griffin.config.PreProcTranslator;
import dq.griffin.config.RuleFileBuilder;
import dq.griffin.dsl.DslExpression;
import dq.griffin.dsl.DslParser;
import dq.griffin.dsl.SparkSql;
import dq.griffin.dsl.UdfRewriter;
import dq.griffin.output.OutputFolder;
import dq.griffin.output.ResultMetrics;
import dq.result.Metric;
import dq.result.Metrics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Translates the rules under a Griffin job's {@code evaluate.rule}. They all add to one metrics document. */
public final class RuleTranslator {
    private static final List<String> TYPES =
            List.of("accuracy", "profiling", "completeness", "uniqueness", "distinct", "timeliness");

    private final RuleFileBuilder ruleFile;
    private final List<GriffinRule> rules = new ArrayList<>();

    /** The SQL rules that have no output, keyed by their number in {@link NamedTables}, latest first. */
    private final Map<Integer, GriffinRule> silent = new TreeMap<>(Comparator.reverseOrder());

    private RuleTranslator(RuleFileBuilder ruleFile) {
        this.ruleFile = ruleFile;
    }

    public static OutputFolder translate(GriffinKeys evaluation, RuleFileBuilder ruleFile) {
        RuleTranslator all = new RuleTranslator(ruleFile);
        RuleType byDefault = RuleType.of(evaluation, RuleType.DSL);
        List<GriffinKeys> listed = evaluation.each("rules");
        if (listed.isEmpty()) {
            evaluation.problem("evaluate.rule has no rules");
        }
        listed.forEach(keys -> all.add(keys, RuleType.of(keys, byDefault)));
        // A table that nothing reads is still computed, so that an error in its query is reported.
        all.silent.forEach((frame, rule) -> ruleFile.namedTables
                .countIfUnused(frame)
                .ifPresent(query -> ruleFile.completeQuery(rule.name, query, rule.location())));
        return all.outputFolder();
    }

    private void add(GriffinKeys keys, RuleType type) {
        keys.accept("dq.type", "in.dataframe.name");
        String defaultName = keys.text("dq.type").map(Spelling::fold).orElse("rule");
        while (ruleFile.namedTables.has(defaultName)) {
            defaultName += "_" + (rules.size() + 1);
        }
        GriffinRule rule = new GriffinRule(ruleFile, keys, defaultName);
        if (!rule.text.isEmpty()) {
            try {
                ruleFile.provideTmst(rule.text);
                switch (type) {
                    case DSL -> dsl(rule);
                    case SQL -> table(rule, UdfRewriter.expand(rule.text));
                    case OPERATION -> fromJson(rule);
                }
            } catch (IllegalArgumentException e) {
                keys.require("rule").ifPresent(value -> value.problem(String.valueOf(e.getMessage())));
                // Define the table anyway, so that later rules that read it do not report further errors.
                ruleFile.namedTables.addSource(rule.name);
            }
        }
        rules.add(rule);
    }

    private void dsl(GriffinRule rule) {
        String type =
                rule.keys.text("dq.type").orElseThrow(() -> new IllegalArgumentException("\"dq.type\" is missing"));
        if (!GriffinKeys.kind(type).equals("accuracy")) {
            refuseCacheUpdate(rule);
        }
        switch (GriffinKeys.kind(type)) {
            case "accuracy" -> new AccuracyRule(rule).translate();
            case "profiling" -> profiling(rule);
            case "completeness" -> CompletenessRule.translate(rule);
            case "uniqueness", "duplicate" -> new DistinctnessRule(rule).uniqueness();
            case "distinct", "distinctness" -> new DistinctnessRule(rule).distinct();
            case "timeliness" -> new TimelinessRule(rule).translate();
            default ->
                throw new IllegalArgumentException(
                        "unknown dq.type " + Words.quoted(type) + Spelling.hint(type, TYPES));
        }
    }

    private void profiling(GriffinRule rule) {
        DslParser.Query parsed = rule.dsl().query();
        Set<String> names = new HashSet<>();
        List<String> items = new ArrayList<>();
        for (DslExpression item : parsed.items()) {
            String name = item.name();
            if (name != null && !names.add(name)) {
                throw GriffinRule.twice(name);
            }
            items.add(item.sql() + (name == null ? "" : " AS " + SparkSql.name(name)));
        }
        rule.details.accept("source");
        String table = parsed.table();
        String query = parsed.select() + String.join(", ", items) + " FROM "
                + SparkSql.name(table == null ? rule.source() : ruleFile.namedTables.known(table)) + parsed.clauses();
        rule.reportQuery(query);
        ruleFile.namedTables.define(rule.name, query);
    }

    private void table(GriffinRule rule, String query) {
        refuseCacheUpdate(rule);
        if (rule.outputs.has("metric")) {
            rule.reportQuery(query);
        }
        if (rule.outputs.has("record")) {
            rule.recordQuery(query, rule.name);
        }
        int frame = ruleFile.namedTables.define(rule.name, query);
        if (rule.measures.isEmpty()) {
            silent.put(frame, rule);
        }
    }

    /** Translates a {@code from_json} rule by reading its input source a second time, as JSON. */
    private void fromJson(GriffinRule rule) {
        String input = rule.keys
                .text("in.dataframe.name")
                .or(() -> rule.details.text("df.name"))
                .orElse(rules.isEmpty() ? ruleFile.griffinSources.get(0).name : rules.get(rules.size() - 1).name);
        Optional<GriffinSource> text =
                ruleFile.findSource(ruleFile.namedTables.known(input)).filter(GriffinSource::isText);
        if (!PreProcTranslator.isFromJson(rule.keys, rule.details, text.isPresent())) {
            ruleFile.namedTables.addSource(rule.name);
            return;
        }
        boolean taken = ruleFile.namedTables.has(rule.name);
        GriffinSource json = new GriffinSource(
                taken ? rule.name + "_json" + rules.size() : rule.name,
                text.orElseThrow().yaml.copy());
        json.readAs("json");
        json.start = text.get().start;
        ruleFile.add(json);
        String all = "SELECT * FROM " + SparkSql.name(json.name);
        if (rule.outputs.has("metric")) {
            rule.reportQuery(all);
        }
        if (rule.outputs.has("record")) {
            rule.recordQuery(all, rule.name);
        }
        if (taken) {
            ruleFile.namedTables.define(rule.name, all);
        }
    }

    /** Rejects {@code dsc-update} in a stream. Accuracy is exempt, as the grace period keeps its unmatched rows. */
    private void refuseCacheUpdate(GriffinRule rule) {
        if (rule.outputs.has("dsc-update") && ruleFile.streaming) {
            throw new IllegalArgumentException("the output dsc-update is not supported, except on an accuracy rule");
        }
    }

    private OutputFolder outputFolder() {
        List<Function<ResultMetrics, Metrics>> values =
                rules.stream().flatMap(rule -> rule.values.stream()).toList();
        OutputFolder.Document document = (resultMetrics, stamp) -> {
            Metrics value = new Metrics();
            values.forEach(part -> part.apply(resultMetrics).entries().forEach(value::put));
            return new Metrics()
                    .put("name", Metric.of(stamp.job()))
                    .put("tmst", stamp.tmst())
                    .put("value", value)
                    .put("metadata", new Metrics().put("applicationId", Metric.of(stamp.applicationId())));
        };
        return new OutputFolder(
                rules.stream().flatMap(rule -> rule.measures.stream()).toList(),
                values.isEmpty() ? null : document,
                rules.stream().flatMap(rule -> rule.records.stream()).toList());
    }
}
