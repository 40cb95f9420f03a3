package dq.griffin.rule;

import static java.util.stream.Collectors.joining;

import dq.griffin.dsl.DslParser;
import dq.griffin.dsl.SparkSql;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Translates distinct and uniqueness rules. Both group rows by the rule's items, treating null as a value. */
final class DistinctnessRule {
    private static final String RECORDS = "__dupRecords";

    private final GriffinRule rule;
    private final String source;
    private final Map<String, String> columns;
    private final String keys;

    /** The names of the items in square brackets, as a SQL list. It is empty if there are none. */
    private final String groupedBy;

    private final String dup;

    DistinctnessRule(GriffinRule rule) {
        this.rule = rule;
        source = rule.source();
        DslParser.Keyed items = rule.dsl().keyed();
        if (items.key().isEmpty()) {
            throw new IllegalArgumentException("the rule needs an item that is not in [ ]");
        }
        columns = GriffinRule.columns(
                Stream.concat(items.key().stream(), items.groups().stream()).toList());
        List<String> names = List.copyOf(columns.keySet());
        keys = SparkSql.names(names.subList(0, items.key().size()));
        groupedBy = SparkSql.names(names.subList(items.key().size(), names.size()));
        dup = SparkSql.name(rule.details.nameOf("dup"));
    }

    /** Translates a distinct rule, which counts the source's distinct keys. */
    void distinct() {
        rule.details.accept("accu_dup");
        boolean accumulates = rule.details.flag("with.accumulate", true);
        if (rule.target().isPresent() && accumulates && rule.ruleFile.streaming) {
            throw new IllegalArgumentException("with.accumulate, which compares a window with older data, is not"
                    + " supported; set it to false, or use duplication with a lookback in a rule file");
        }
        String groups =
                "SELECT %1$s, count(*) - 1 AS %2$s FROM (%3$s) items GROUP BY %1$s".formatted(keys, dup, items(source));
        count(groups, "distinct", "true");
        boolean records = rule.details.flag("record.enable", false);
        if (groupedBy.isEmpty()) {
            duplicates(RECORDS, repeated(groups), dup, records);
            return;
        }
        // Griffin treats an arbitrary row of each key as the first. Here it is the row that sorts first.
        String place = SparkSql.name(SparkSql.HELPER + "place");
        String later = """
                SELECT %1$s, %2$s, %3$s
                FROM (SELECT *, count(*) OVER (PARTITION BY %1$s) - 1 AS %3$s, row_number() OVER (PARTITION BY %1$s ORDER BY %2$s) AS %4$s FROM (%5$s) items) placed
                WHERE %4$s > 1""".formatted(keys, groupedBy, dup, place, items(source));
        duplicates("__dupItems", later, groupedBy + ", " + dup, records);
    }

    /** Translates a uniqueness rule, which counts the source's keys that occur at most once in the target. */
    void uniqueness() {
        if (!groupedBy.isEmpty()) {
            throw new IllegalArgumentException("an item in [ ] goes with a distinct rule");
        }
        String target = rule.target().orElse(source);
        if (rule.ruleFile.streaming && !target.equalsIgnoreCase(source)) {
            throw new IllegalArgumentException("in a streaming job, uniqueness against another data source is not"
                    + " supported; use duplication with a lookback in a rule file");
        }
        List<String> names = columns.keySet().stream().map(SparkSql::name).toList();
        String groups = """
                SELECT %s, coalesce(t.n, 1) - 1 AS %s
                FROM (SELECT DISTINCT %s FROM (%s) items) s
                LEFT JOIN (SELECT %s, count(*) AS n FROM (SELECT %s FROM (%s) items) texts GROUP BY %5$s) t ON %s""".formatted(
                        each(names, ", ", i -> "s." + names.get(i)),
                        dup,
                        keys,
                        items(source),
                        each(names, ", ", i -> "k" + i),
                        each(names, ", ", i -> SparkSql.orEmpty(names.get(i)) + " AS k" + i),
                        items(target),
                        each(names, " AND ", i -> SparkSql.orEmpty("s." + names.get(i)) + " = t.k" + i));
        count(groups, "unique", dup + " = 0");
        duplicates(RECORDS, repeated(groups), dup, true);
    }

    private static String each(List<String> names, String between, IntFunction<String> part) {
        return IntStream.range(0, names.size()).mapToObj(part).collect(joining(between));
    }

    /** Returns a query for the items. The table takes the source's name as an alias, since items may use it. */
    private String items(String table) {
        return "SELECT " + GriffinRule.select(columns) + " FROM " + SparkSql.name(table)
                + (table.equals(source) ? "" : " " + SparkSql.name(source));
    }

    private void count(String groups, String metric, String counted) {
        rule.reportQuery(
                "",
                "SELECT a.n AS %s, b.n AS %s\nFROM (SELECT count(*) AS n FROM %s) a\nCROSS JOIN (SELECT count(*) AS n FROM (%s) grouped WHERE %s) b"
                        .formatted(
                                SparkSql.name(rule.details.nameOf("total")),
                                SparkSql.name(rule.details.nameOf(metric)),
                                SparkSql.name(source),
                                groups,
                                counted),
                OutputSpecs.Flatten.ENTRIES,
                rule.name);
    }

    private String repeated(String groups) {
        return "SELECT * FROM (%s) grouped WHERE %s > 0".formatted(groups, dup);
    }

    /** Counts the duplicates, grouped by the given columns, if the rule sets {@code duplication.array}. */
    private void duplicates(String table, String repeated, String by, boolean records) {
        String num = SparkSql.name(rule.details.nameOf("num"));
        rule.details.text("duplication.array").ifPresent(array -> {
            rule.reportQuery(
                    "-array",
                    "SELECT %1$s, count(*) AS %2$s FROM (%3$s) repeated GROUP BY %1$s ORDER BY %1$s"
                            .formatted(by, num, repeated),
                    OutputSpecs.Flatten.ARRAY,
                    array);
            if (records) {
                rule.recordQuery(repeated, table);
            }
            rule.ruleFile.namedTables.define(table, repeated);
        });
    }
}
