package dq.measure.accuracy;

import static java.util.stream.Collectors.joining;

import dq.engine.ChangeColumns;
import dq.engine.Column;
import dq.engine.Dialect;
import dq.engine.Table;
import dq.measure.Comparison;
import dq.measure.MeasureContext;
import dq.measure.SqlLists;
import dq.measure.accuracy.ComparedRows.Compared;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Sets apart the differences in values that a change event does not tell: one that Debezium left out, or one whose column
 * was added to the table after the event was written.
 */
final class UnknownValues {
    private UnknownValues() {}

    /** Moves those values to the metric {@code unknown}. A row that differs in nothing else then matches. */
    static Findings apply(
            Findings found,
            MeasureContext context,
            ColumnMapping tables,
            List<Compared> values,
            ChangeOptions changes) {
        Dialect dialect = context.dialect;
        // Any other source that holds the placeholder has stored it in place of the value, which is a fault.
        List<String> unknown = values.stream()
                .map(value -> "coalesce(%s OR %s, false)"
                        .formatted(
                                changes.source().changeEvents()
                                        ? untold(
                                                tables.source, "s", value.pair().source(), dialect)
                                        : "false",
                                changes.target().changeEvents()
                                        ? untold(
                                                tables.target, "t", value.pair().target(), dialect)
                                        : "false"))
                .toList();
        List<String> flags = SqlLists.names("d", values.size());

        String changed =
                context.materialize("SELECT f.*%s FROM %s f JOIN %s s ON s.%5$s = sid JOIN %4$s t ON t.%5$s = tid"
                        .formatted(
                                SqlLists.more(SqlLists.aliased(unknown, "u")),
                                found.bad(),
                                tables.source.relation(),
                                tables.target.relation(),
                                Table.ID));
        Function<String, String> flagged = test -> "(SELECT * FROM (SELECT sid, tid%s FROM %s) WHERE %s)"
                .formatted(
                        SqlLists.more(SqlLists.aliased(
                                IntStream.range(0, values.size())
                                        .mapToObj(test::formatted)
                                        .toList(),
                                "d")),
                        changed,
                        SqlLists.any(flags));
        return found.with(
                "(SELECT * FROM %s WHERE NOT (%s) UNION ALL %s)"
                        .formatted(found.bad(), Findings.CHANGED, flagged.apply("d%1$s AND NOT u%1$s")),
                Findings.UNKNOWN,
                "(SELECT *, 0%s AS n FROM %s)"
                        .formatted(
                                flags.stream()
                                        .map(flag -> " + CAST(" + flag + " AS INT)")
                                        .collect(joining()),
                                flagged.apply("d%1$s AND u%1$s")));
    }

    private static String untold(Table table, String alias, Column column, Dialect dialect) {
        String outer = Comparison.firstStep(column.name());
        List<String> tests = new ArrayList<>();
        Stream.concat(Stream.of(column), outer.equals(column.name()) ? Stream.of() : table.find(outer).stream())
                .forEach(part -> tests.add(part.in(alias) + " = " + dialect.literal(ChangeColumns.UNAVAILABLE)));
        table.find(ChangeColumns.KNOWN)
                .ifPresent(known -> tests.add(SqlLists.all(Stream.of(column.root(), outer)
                        .distinct()
                        .map(name -> "instr(%s, %s) = 0"
                                .formatted(known.in(alias), dialect.literal(ChangeColumns.entry(name))))
                        .toList())));
        return SqlLists.any(tests);
    }
}
