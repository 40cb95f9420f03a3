package dq.measure.profile;

import static java.util.Objects.requireNonNull;

import dq.engine.Column;
import dq.engine.Dialect;
import dq.engine.Row;
import dq.engine.Table;
import dq.measure.Group;
import dq.measure.Grouping;
import dq.measure.MeasureContext;
import dq.measure.SqlLists;
import dq.measure.row.DuplicateKeyFilter;
import dq.result.Metric;
import dq.result.Metrics;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Computes a column's exact number of distinct values and its most common values. */
final class Frequencies {
    static final int TOP = 5;

    /** A column with up to this many values also has its rarest listed, since those are often the dirty ones. */
    private static final int FEW = 50;

    private static final int MANY_GROUPS = 5000;

    /** It has 48 spellings, so a column of booleans has few enough values for all of them to be listed. */
    private static final Pattern BOOLEAN = Pattern.compile("(?i)true|false");

    private record Frequency(long distinct, String value, long count) {
        Metric metric() {
            return new Metrics().put("value", Metric.of(value)).put("count", count);
        }
    }

    private Frequencies() {}

    /** Does the work of {@link Dialect#commonest} by sorting, which can spill to disk as a heap for each group cannot. */
    private static String ranked(String frequencies, Grouping grouping) {
        return """
        SELECT %1$s, kinds, label, n
        FROM (SELECT *, count(*) OVER (PARTITION BY %1$s) AS kinds, row_number() OVER (PARTITION BY %1$s ORDER BY n DESC, label) AS place FROM (%2$s))
        WHERE place <= %3$s""".formatted(SqlLists.list(grouping.names()), frequencies, FEW);
    }

    /**
     * Puts {@code distinct}, {@code top} and {@code rare} into each group's profile of the column. It also sets the
     * type, if that is boolean.
     *
     * @param tallies the scan's row for each group
     */
    static void add(
            MeasureContext context,
            Table table,
            Grouping grouping,
            ColumnProfile profile,
            Collection<Row> tallies,
            Map<Group, Metrics> profiles) {
        long present = tallies.stream().mapToLong(profile::present).sum();
        List<Frequency> least = tallies.stream()
                .flatMap(row -> profile.least(row).stream())
                .map(value -> new Frequency(present, value, 1))
                .toList();
        Map<Group, List<Frequency>> common = least.isEmpty() || present <= FEW
                ? commonest(context, table, grouping, profile.column, present, profiles.size())
                : Map.of(Group.WHOLE, least);
        Map<Frequency, Metric> listed = new HashMap<>();
        common.forEach((group, rows) -> put(requireNonNull(profiles.get(group)), profile.column, rows, listed));
    }

    /** Queries each group's commonest values. The column has {@code present} values in all. */
    private static Map<Group, List<Frequency>> commonest(
            MeasureContext context, Table table, Grouping grouping, Column column, long present, int groupCount) {
        String text = column.sql();
        String form = column.comparable(context.dialect);
        String groups = SqlLists.more(SqlLists.aliased(grouping.forms(), "g"));
        boolean unique = DuplicateKeyFilter.knownUnique(context, table, List.of(form));
        // Most values equal their comparable form. Aggregating only the other spellings is cheaper.
        String frequencies = unique
                ? "SELECT %1$s AS label, 1 AS n%2$s FROM %3$s WHERE %1$s IS NOT NULL"
                        .formatted(text, groups, table.relation())
                : """
                SELECT %6$s AS label, count(*) AS n%1$s
                FROM (SELECT %2$s AS text, %3$s AS form%4$s FROM %5$s WHERE %2$s IS NOT NULL)
                GROUP BY form%1$s""".formatted(
                                SqlLists.more(grouping.names()),
                                text,
                                form,
                                groups,
                                table.relation(),
                                form.equals(text) ? "form" : "coalesce(min(nullif(text, form)), form)");
        int width = grouping.forms().size();
        Map<Group, List<Frequency>> common = new HashMap<>();
        // Groups tend to have the same values with the same small counts, and then share one object.
        Map<Frequency, Frequency> shared = new HashMap<>();
        context.engine.query(
                unique && grouping.isWhole()
                        ? "SELECT %s, label, n FROM (%s) ORDER BY label LIMIT %s"
                                .formatted(present, frequencies, present > FEW ? TOP : FEW)
                        : groupCount > MANY_GROUPS
                                ? ranked(frequencies, grouping)
                                : context.dialect.commonest(frequencies, grouping.names(), FEW),
                row -> common.computeIfAbsent(Group.at(row, width), group -> new ArrayList<>())
                        .add(shared.computeIfAbsent(
                                new Frequency(
                                        row.count(width), requireNonNull(row.text(width + 1)), row.count(width + 2)),
                                first -> first)));
        return common;
    }

    /** Puts one group's values into its profile. Groups share the metrics in {@code listed}, to save memory. */
    private static void put(Metrics profile, Column column, List<Frequency> rows, Map<Frequency, Metric> listed) {
        long distinct = rows.get(0).distinct;
        List<Metric> values = rows.stream()
                .sorted(Comparator.comparingLong(Frequency::count).reversed().thenComparing(Frequency::value))
                .map(row -> listed.computeIfAbsent(row, Frequency::metric))
                .toList();
        profile.put("distinct", distinct)
                .put("top", new Metric.Series(List.copyOf(values.subList(0, Math.min(TOP, values.size())))));
        if (column.type() == null
                && distinct <= FEW
                && rows.stream().allMatch(row -> BOOLEAN.matcher(row.value).matches())) {
            profile.put("type", Metric.of("boolean"));
        }
        if (distinct > TOP && distinct <= FEW) {
            profile.put(
                    "rare",
                    new Metric.Series(List.copyOf(values.subList(Math.max(TOP, values.size() - TOP), values.size()))));
        }
    }
}
