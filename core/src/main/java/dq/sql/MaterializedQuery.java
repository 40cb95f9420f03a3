package dq.sql;

import static java.util.stream.Collectors.joining;

import dq.engine.Column;
import dq.engine.ColumnStats;
import dq.engine.Dialect;
import dq.engine.Engine;
import dq.engine.NestedSql;
import dq.engine.Projection;
import dq.engine.Table;
import dq.sql.analyze.Relation;
import dq.sql.analyze.TranslationContext;
import dq.sql.analyze.ValueRenderer;
import dq.sql.type.SqlType;
import dq.value.ColumnType;
import dq.value.StoredType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A query's result, stored in the engine in the same form as a source: as texts, with an id for each row. */
public final class MaterializedQuery {
    /**
     * A query that is ready to be stored.
     *
     * @param sql a query for the columns' texts, the source row's id ({@code origin}) and a row number ({@code nth})
     * @param open the tables whose columns were all selected by a {@code *}
     * @param flagged whether the query also gives {@link Translator#HOLDS}
     */
    public record Definition(
            String sql, List<Column> columns, List<Table> open, Optional<Relation.Origin> origin, boolean flagged) {
        static Definition of(Relation.Derived query, TranslationContext translation) {
            List<String> names = query.distinctNames();
            List<Column> columns = new ArrayList<>();
            List<String> items = new ArrayList<>();
            for (Relation.Field field : query.fields("q", translation)) {
                SqlType type = field.value().type();
                Column column = column(
                        names.get(columns.size()),
                        columns.size(),
                        ValueRenderer.declared(type),
                        type instanceof SqlType.Stored passedOn ? passedOn.stored() : StoredType.Scalar.UNKNOWN);
                columns.add(column);
                items.add(ValueRenderer.text(field.value()).sql() + " AS " + column.sql());
            }
            String order = query.order().isEmpty()
                    ? ""
                    : query.order().stream().map(column -> "q." + column).collect(joining(", ", "ORDER BY ", ""));
            items.add(query.origin()
                    .map(origin -> "q.%s AS origin, %s AS nth"
                            .formatted(
                                    Table.ID,
                                    origin.once()
                                            ? "0"
                                            : "row_number() OVER (PARTITION BY q.%s %s) - 1"
                                                    .formatted(Table.ID, order)))
                    .orElse("0 AS origin, row_number() OVER (" + order + ") AS nth"));
            if (query.flagged()) {
                items.add("q." + Translator.HOLDS);
            }
            return new Definition(
                    "SELECT %s FROM %s q".formatted(String.join(", ", items), query.sql()),
                    columns,
                    query.open(),
                    query.origin(),
                    query.flagged());
        }
    }

    final Definition query;
    final Projection projection;
    final TranslationContext translation;
    final List<Column> columns;

    /** The selected nested fields, keyed by their paths as the rules spell them. */
    final Map<String, Column> paths = new HashMap<>();

    final String relation;
    final long rows;
    final long marginRows;

    /** The factor in a row's id, {@code origin * spread + nth}. It is 0 if the ids are plain row numbers. */
    final long idStride;

    /**
     * Runs the query and stores its result.
     *
     * @param store stores a query's result, and returns the name of the stored relation
     */
    public MaterializedQuery(
            TranslationContext translation, Definition query, Projection projection, UnaryOperator<String> store) {
        this.translation = translation;
        this.query = query;
        this.projection = projection;
        columns = query.columns();
        Engine engine = translation.inference.engine;
        String stored = store.apply(withTimes());
        long[] counts = new long[4];
        engine.query(
                "SELECT count(*), count(*) FILTER (WHERE %s), max(nth) + 1, max(origin) + 1 FROM %s"
                        .formatted(Table.MARGIN, stored),
                row -> Arrays.setAll(counts, row::count));
        rows = counts[0];
        marginRows = counts[1];
        long most = Math.max(1, counts[2]);
        idStride = query.origin().isEmpty() || counts[3] > Long.MAX_VALUE / most ? 0 : most;
        String id = query.origin().isEmpty()
                ? "nth"
                : idStride == 0 ? "row_number() OVER (ORDER BY origin, nth)" : "origin * " + idStride + " + nth";
        List<String> items = new ArrayList<>(columns.stream().map(Column::sql).toList());
        items.addAll(List.of(
                Table.TIME,
                Table.MARGIN,
                id + " AS " + Table.ID,
                engine.dialect().literal(null) + " AS " + Table.NOTHING,
                ValueRenderer.record(columns, engine.dialect()) + " AS " + Table.RECORD,
                names(engine.dialect()) + " AS " + Table.NAMES));
        if (query.flagged()) {
            items.add(Translator.HOLDS);
        }
        for (String path : projection.paths()) {
            JsonColumns.follow(path, columns, stored, translation.inference).ifPresent(found -> {
                String name = "p" + paths.size();
                items.add(found.sql() + " AS " + name);
                paths.put(path, new Column(path, found.path(), found.root(), name, null, found.everyElement()));
            });
        }
        relation = "(SELECT %s FROM %s)".formatted(String.join(", ", items), stored);
    }

    /** Returns a column of a result. A column that the query passes through unchanged keeps its stored type. */
    public static Column column(String name, int place, @Nullable ColumnType type, StoredType stored) {
        String sql = "c" + place;
        return new Column(
                name,
                name,
                name,
                sql,
                type,
                false,
                ColumnStats.UNKNOWN,
                stored,
                stored == StoredType.Scalar.JSON ? sql : null,
                null);
    }

    private String withTimes() {
        Optional<Table> timed = query.origin()
                .map(Relation.Origin::table)
                .filter(table -> table.isWindow() || (table.hasTimes() && projection.has(Projection.Extra.TIMES)));
        return "SELECT q.*, %s AS %s, %s AS %s FROM (%s) q%s"
                .formatted(
                        timed.map(table -> "o." + Table.TIME).orElse(Dialect.nullOf("BIGINT")),
                        Table.TIME,
                        timed.filter(Table::isWindow)
                                .map(table -> "o." + Table.MARGIN)
                                .orElse("false"),
                        Table.MARGIN,
                        query.sql(),
                        timed.map(table -> " JOIN %s o ON o.%s = q.origin".formatted(table.relation(), Table.ID))
                                .orElse(""));
    }

    /** Returns SQL that lists the names of the columns in which a row has a value. */
    private String names(Dialect dialect) {
        NestedSql nesting = dialect.nesting();
        return nesting.withoutNulls(nesting.list(columns.stream()
                .map(column ->
                        "CASE WHEN %s IS NOT NULL THEN %s END".formatted(column.sql(), dialect.literal(column.name())))
                .toList()));
    }
}
