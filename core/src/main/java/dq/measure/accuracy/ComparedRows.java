package dq.measure.accuracy;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dq.engine.ChangeColumns;
import dq.engine.Column;
import dq.engine.Dialect;
import dq.engine.Table;
import dq.measure.SqlLists;
import dq.measure.accuracy.ColumnMapping.Pair;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds the relations that accuracy compares, and the SQL that compares them. Each side has the row's id, the key's
 * comparable forms {@code k0, k1, …}, and those of the other columns, {@code v0, v1, …}.
 */
final class ComparedRows {
    record Compared(Pair pair, @Nullable Tolerance tolerance) {}

    /** The column that says whether a row stands for a delete. It exists only if deletes are compared. */
    static final String DELETE = "is_delete";

    final List<Pair> key;
    final List<Compared> values;
    final boolean deletes;
    final List<String> keyNames;
    final List<String> valueNames;

    /** The columns in which two rows must agree to be paired. A delete pairs only with a delete. */
    final List<String> joinNames;

    /** The same for a join of two {@link #side}s, with a typed column in place of each key that has one on both. */
    final List<String> typedJoinNames;

    private final Dialect dialect;
    private final List<String> precedence;

    /** Creates the builder. For {@code precedence}, see {@link CandidateRows#precedence}. */
    ComparedRows(Dialect dialect, List<Pair> key, List<Compared> values, boolean deletes, List<String> precedence) {
        this.dialect = dialect;
        this.key = key;
        this.values = values;
        this.deletes = deletes;
        this.precedence = precedence;
        keyNames = SqlLists.names("k", Math.max(1, key.size()));
        valueNames = SqlLists.names("v", values.size());
        joinNames = deletes ? SqlLists.concat(keyNames, List.of(DELETE)) : keyNames;
        typedJoinNames = IntStream.range(0, joinNames.size())
                .mapToObj(i -> isTyped(i) ? "j" + i : joinNames.get(i))
                .toList();
    }

    private boolean isTyped(int place) {
        return !deletes
                && place < key.size()
                && key.get(place).original(Side.SOURCE).isPresent();
    }

    /** Returns the select items that a side has besides its forms. */
    private List<String> more(Side side) {
        return SqlLists.concat(
                precedence,
                IntStream.range(0, key.size())
                        .filter(this::isTyped)
                        .mapToObj(i -> key.get(i).original(side).orElseThrow() + " AS j" + i)
                        .toList());
    }

    /** Returns the side for the table that the pairs were bound to. */
    String side(Table table, Side side) {
        return side(table, pair -> pair.form(side, column -> column, dialect), more(side), false);
    }

    /** Returns the side with the files' own values, in place of forms, for the columns that have one type in both. */
    String originalSide(Table table, Side side) {
        Set<Pair> tolerant = values.stream()
                .filter(value -> value.tolerance() != null)
                .map(Compared::pair)
                .collect(toSet());
        return side(
                table,
                pair -> pair.original(side)
                        .filter(sql -> !tolerant.contains(pair))
                        .orElseGet(() -> pair.form(side, column -> column, dialect)),
                more(side),
                false);
    }

    /** Returns the side for another table of the same source, with further select items. */
    String reboundSide(Table table, Side side, List<String> more) {
        return side(table, pair -> pair.form(side, table::rebind, dialect), more, false);
    }

    /** Returns the hash of each row's key, as {@code hashed}, with the row's time. */
    String keyHashes(Table table, Side side) {
        return "(SELECT %s AS hashed, %s FROM %s)"
                .formatted(dialect.hash(keyNames), Table.TIME, reboundSide(table, side, List.of(Table.TIME)));
    }

    /** Returns what {@link #keyHashes} depend on. Without a {@code key}, these are the columns that a window happens to have. */
    List<PaneIndexes.KeyColumn> keyColumns() {
        return key.stream()
                .flatMap(pair -> Stream.of(pair.source(), pair.target()))
                .map(column -> new PaneIndexes.KeyColumn(column.name(), column.type()))
                .toList();
    }

    /** Returns a rebound side in which a delete keeps what it has of the key's columns, and so is one of its versions. */
    String versions(Table table, Side side, List<String> more) {
        return side(table, pair -> pair.form(side, table::rebind, dialect), more, true);
    }

    private String side(Table table, Function<Pair, String> formOf, List<String> more, boolean precise) {
        List<String> keys = key.isEmpty()
                ? List.of(Table.NOTHING)
                : key.stream().map(formOf).toList();
        List<String> others = values.stream().map(Compared::pair).map(formOf).toList();
        List<String> items = new ArrayList<>(more);
        if (deletes) {
            // A delete has no values. One side may know only its Kafka key, so that stands in for the key's columns.
            String deleted = table.find(ChangeColumns.DELETED).map(Column::sql).orElse(Table.NOTHING);
            items.add(deleted + " IS NOT NULL AS " + DELETE);
            String byKafkaKey = precise ? "false" : keys.size() > 1 ? deleted + " <> ''" : deleted + " LIKE '{%'";
            keys = keys.stream()
                    .map(form ->
                            "CASE WHEN %s THEN %s ELSE coalesce(%s, %2$s) END".formatted(byKafkaKey, deleted, form))
                    .toList();
            others = others.stream()
                    .map(form -> "CASE WHEN %s IS NULL THEN %s END".formatted(deleted, form))
                    .toList();
        }
        items.addAll(SqlLists.aliased(keys, "k"));
        items.addAll(SqlLists.aliased(others, "v"));
        return ColumnMapping.side(table, items);
    }

    /** Returns the rows of a side whose id is in the given column of the findings. */
    static String among(String side, String findings, String id) {
        return "(SELECT * FROM %s s SEMI JOIN %s t ON s.%s = t.%s)".formatted(side, findings, Table.ID, id);
    }

    /**
     * Ranks the rows within each key, so that rows within tolerance of each other get the same rank on both sides. The
     * columns without a tolerance are sorted first, and numbers are sorted by value.
     */
    String placed(String rows) {
        List<String> order = new ArrayList<>(precedence.stream().limit(1).toList());
        IntStream.range(0, values.size())
                .boxed()
                .sorted(Comparator.comparing(i -> values.get(i).tolerance() != null))
                .forEach(i -> order.addAll(List.of(dialect.number("v" + i) + " NULLS LAST", "v" + i + " NULLS LAST")));
        order.add(Table.ID);
        return "(SELECT *, row_number() OVER (PARTITION BY %s ORDER BY %s) AS place FROM %s)"
                .formatted(SqlLists.list(joinNames), SqlLists.list(order), rows);
    }

    /** Returns the findings of pairing the rows of each key by their rank. */
    String compareByPlace(String sources, String targets) {
        return compare(placed(sources), "FULL", placed(targets), SqlLists.concat(joinNames, List.of("place")));
    }

    /** Returns the findings of a join, in the form of {@link Findings#bad}. */
    String compare(String sources, String join, String targets, List<String> on) {
        String paired = "(s.%1$s & t.%1$s) IS NOT NULL".formatted(Table.ID);
        List<String> differs = IntStream.range(0, values.size())
                .mapToObj(i -> values.get(i).tolerance() == null
                        // DuckDB tests <> faster than IS DISTINCT FROM.
                        ? "coalesce(s.v%1$s <> t.v%1$s, %2$s AND s.v%1$s IS DISTINCT FROM t.v%1$s)".formatted(i, paired)
                        : "CASE WHEN %s THEN NOT %s ELSE false END".formatted(paired, alike(i, Side.SOURCE)))
                .toList();
        return """
                SELECT * FROM (SELECT s.%1$s AS sid, t.%1$s AS tid%2$s FROM %3$s s %4$s JOIN %5$s t ON %6$s)
                WHERE sid IS NULL OR tid IS NULL OR %7$s""".formatted(
                        Table.ID,
                        SqlLists.more(SqlLists.aliased(differs, "d")),
                        sources,
                        join,
                        targets,
                        SqlLists.same(on),
                        SqlLists.any(SqlLists.names("d", values.size())));
    }

    /** Returns a query that lists target rows as extra, to be added to the findings. */
    String extras(String targets) {
        return "SELECT NULL, %s%s FROM %s"
                .formatted(Table.ID, SqlLists.more(Collections.nCopies(values.size(), "false")), targets);
    }

    /** Returns a condition that the rows {@code s}, of the given side, and {@code t} match within the tolerances. */
    String match(Side left) {
        return SqlLists.same(joinNames) + " AND "
                + SqlLists.all(IntStream.range(0, values.size())
                        .mapToObj(i -> alike(i, left))
                        .toList());
    }

    /**
     * Returns the rows that match no row of the other side within the tolerances. Only rows in the same or neighbouring
     * {@linkplain Tolerance#band bands} are compared, so that a key with many rows does not compare every pair of them.
     */
    String unmatched(String own, String other, Side side) {
        List<String> bands = IntStream.range(0, values.size())
                .boxed()
                .flatMap(i ->
                        Stream.ofNullable(values.get(i).tolerance()).map(tolerance -> tolerance.band("v" + i, dialect)))
                .limit(2)
                .toList();
        List<String> names = SqlLists.names("b", bands.size());
        String near = "(SELECT *%s FROM %s%s)"
                .formatted(
                        SqlLists.more(SqlLists.aliased(
                                IntStream.range(0, bands.size())
                                        .mapToObj(i -> bands.get(i) + " + step_" + names.get(i))
                                        .toList(),
                                "b")),
                        own,
                        names.stream()
                                .map(" CROSS JOIN (VALUES (-1), (0), (1)) steps_%1$s(step_%1$s)"::formatted)
                                .collect(joining()));
        return "(SELECT * FROM %s s ANTI JOIN (SELECT %s FROM %s s SEMI JOIN (SELECT *%s FROM %s) t ON %s AND %s) t ON s.%2$s = t.%2$s)"
                .formatted(
                        own,
                        Table.ID,
                        near,
                        SqlLists.more(SqlLists.aliased(bands, "b")),
                        other,
                        SqlLists.same(names),
                        match(side));
    }

    private String alike(int value, Side left) {
        String same = SqlLists.same(List.of("v" + value));
        Tolerance tolerance = values.get(value).tolerance();
        String source = (left == Side.SOURCE ? "s.v" : "t.v") + value;
        String target = (left == Side.SOURCE ? "t.v" : "s.v") + value;
        return tolerance == null
                ? same
                : "CASE WHEN %s THEN true ELSE %s END".formatted(same, tolerance.holds(source, target, dialect));
    }
}
