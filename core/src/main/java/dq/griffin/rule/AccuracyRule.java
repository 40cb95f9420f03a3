package dq.griffin.rule;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dq.config.Location;
import dq.config.YamlBuilder;
import dq.griffin.config.GriffinSource;
import dq.griffin.config.RuleFileBuilder;
import dq.griffin.dsl.DslExpression;
import dq.griffin.dsl.SparkSql;
import dq.result.Metric;
import dq.result.Metrics;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Translates an accuracy rule. A source row is a miss if no target row meets the condition with it, unless all the
 * source fields in the condition are null.
 */
final class AccuracyRule {
    private static final String MISS_RECORDS = "__missRecords";
    private static final String MISS = SparkSql.name(SparkSql.HELPER + "miss");

    private final GriffinRule rule;
    private final String source;
    private final String target;
    private final DslExpression condition;
    private final String hasValue;
    private final String total;
    private final String miss;
    private final String matched;
    private final String fraction;

    AccuracyRule(GriffinRule rule) {
        this.rule = rule;
        source = rule.source();
        target = rule.target()
                .filter(name -> !name.equalsIgnoreCase(source))
                .orElseThrow(() -> new IllegalArgumentException("accuracy needs a target other than its source"));
        condition = rule.dsl().condition();
        for (String table : List.of(source, target)) {
            if (condition.fieldsOf(table).findAny().isEmpty()) {
                throw new IllegalArgumentException("the rule names no column as " + table + ".COLUMN;"
                        + " details.source and details.target say which two tables it compares");
            }
        }
        hasValue = condition
                .fieldsOf(source)
                .distinct()
                .map(field -> field + " IS NOT NULL")
                .collect(joining(" OR "));
        total = rule.details.nameOf("total");
        miss = rule.details.nameOf("miss");
        matched = rule.details.nameOf("matched");
        fraction = rule.details.nameOf("matchedFraction");
    }

    void translate() {
        RuleFileBuilder ruleFile = rule.ruleFile;
        Optional<GriffinSource> from = ruleFile.findSource(source);
        Optional<GriffinSource> to = ruleFile.findSource(target);
        String flagged = "SELECT %1$s.*, (%3$s) AND NOT EXISTS (SELECT 1 FROM %2$s WHERE %4$s) AS %5$s FROM %1$s"
                .formatted(SparkSql.name(source), SparkSql.name(target), hasValue, condition.lenient(), MISS);
        Optional<Map<String, String>> pairs =
                pairs().filter(columns -> from.isPresent() && to.isPresent() && alike(from.get(), to.get(), columns));
        if (pairs.isPresent()) {
            RuleFileBuilder.Added added = rule.measure("accuracy");
            compare(added.yaml(), from.orElseThrow(), to.orElseThrow(), pairs.get(), "empty", rule.location());
            report(added.name(), added.name(), from.get()::typed);
        } else if (!ruleFile.streaming) {
            RuleFileBuilder.Added added = rule.query("", flagged);
            added.yaml().put("bad", MISS);
            report(added.name(), added.name(), UnaryOperator.identity());
        } else if (from.isPresent() && to.isPresent()) {
            // Only the accuracy measure, unlike SQL, sees matching rows that arrive after a window's end.
            RuleFileBuilder.Added added = rule.measure("accuracy");
            added.yaml()
                    .put("source", from.get().name)
                    .put("target", to.get().name)
                    .put("where", hasValue)
                    .put("condition", condition.lenient());
            String counted = rule.query("-total", "SELECT count(*) AS total FROM " + SparkSql.name(source))
                    .name();
            report(counted, added.name(), from.get()::typed);
        } else {
            throw new IllegalArgumentException("in a streaming job, accuracy over an earlier rule's table is not"
                    + " supported; move that rule into the connector's pre.proc");
        }
        defineTables(flagged);
    }

    /** Returns whether {@link #compare} gives Griffin's result, which it does unless paired columns differ in type. */
    static boolean alike(GriffinSource source, GriffinSource target, Map<String, String> pairs) {
        return pairs.entrySet().stream().noneMatch(pair -> source.differs(pair.getKey(), target, pair.getValue()));
    }

    /** Fills in an accuracy measure in which a source row matches if any target row has equal values. */
    static void compare(
            YamlBuilder measure,
            GriffinSource source,
            GriffinSource target,
            Map<String, String> pairs,
            String nulls,
            Location at) {
        measure.put("source", source.name).put("target", target.name).putTexts("compare", List.copyOf(pairs.keySet()));
        YamlBuilder renames = new YamlBuilder(at);
        pairs.entrySet().stream()
                .filter(pair -> !pair.getKey().equals(pair.getValue()))
                .forEach(pair -> renames.put(pair.getKey(), pair.getValue()));
        if (!renames.isEmpty()) {
            measure.put("rename", renames);
        }
        measure.put("match", "any").put("nulls", nulls);
    }

    /** Maps source columns to target columns, if the condition consists only of equalities between them. */
    private Optional<Map<String, String>> pairs() {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (DslExpression term : condition.conjuncts().toList()) {
            Optional<String> own = side(term, source);
            Optional<String> other = side(term, target);
            if (own.isEmpty() || other.isEmpty() || pairs.keySet().stream().anyMatch(own.get()::equalsIgnoreCase)) {
                return Optional.empty();
            }
            pairs.put(own.get(), other.get());
        }
        return Optional.of(pairs);
    }

    private static Optional<String> side(DslExpression term, String table) {
        return term.operands().stream()
                .filter(operand -> term.operator().equals("=") && operand.isFieldOf(table))
                .map(operand -> requireNonNull(operand.field()).path())
                .findFirst();
    }

    private void report(String counted, String compared, UnaryOperator<Metrics> shape) {
        rule.report(resultMetrics -> {
            long all = resultMetrics.of(counted).count("total");
            long misses = resultMetrics.of(compared).count("bad");
            return List.of(new Metrics()
                    .put(total, all)
                    .put(miss, misses)
                    .put(matched, all - misses)
                    .put(fraction, Metric.of(BigDecimal.valueOf(all == 0 ? 1.0 : (all - misses) / (double) all))));
        });
        rule.record(compared, MISS_RECORDS, shape);
    }

    private void defineTables(String flagged) {
        NamedTables namedTables = rule.ruleFile.namedTables;
        String misses = "SELECT * FROM %s WHERE (%s) AND NOT EXISTS (SELECT 1 FROM %s WHERE %s)"
                .formatted(SparkSql.name(source), hasValue, SparkSql.name(target), condition.lenient());
        namedTables.define(MISS_RECORDS, misses);
        namedTables.define(rule.name, """
                SELECT n AS %s, m AS %s, n - m AS %s, coalesce((n - m) / n, 1.0) AS %s
                FROM (SELECT count(*) AS n, count(CASE WHEN %s THEN 1 END) AS m FROM (%s) flagged) counted""".formatted(
                        SparkSql.name(total),
                        SparkSql.name(miss),
                        SparkSql.name(matched),
                        SparkSql.name(fraction),
                        MISS,
                        flagged));
        if (rule.ruleFile.streaming) {
            Stream.of(MISS_RECORDS, rule.name)
                    .forEach(name -> namedTables.withhold(
                            name, "in a streaming job, SQL sees no counterpart that comes after the window"));
        }
    }
}
