package dq.measure.profile;

import static java.util.Objects.requireNonNull;

import dq.engine.Column;
import dq.engine.ColumnStats.Fact;
import dq.engine.Engine;
import dq.engine.NestedSql;
import dq.engine.Table;
import dq.measure.Elements;
import dq.measure.Group;
import dq.measure.Grouping;
import dq.measure.MeasureContext;
import dq.measure.SharedScan;
import dq.measure.SqlLists;
import dq.sql.TableView;
import dq.value.ColumnType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fields inside a table's objects and arrays, and gives each a column of its own. The engine takes the JSON
 * text apart, one level at a time. Not thread-safe.
 */
public final class NestedFields {
    /** An object with more different keys than this is a map whose keys are data, and is not entered. */
    private static final int MAX_KEYS = 100;

    private static final int MAX_DEPTH = 6;
    private static final int MAX_FIELDS = 1000;

    /** What nine in ten of a column's values are. */
    public enum Shape {
        SCALAR,
        OBJECT,
        ARRAY
    }

    /**
     * A column or a nested field.
     *
     * @param table has a row for each record, or, below an array, for each element
     * @param by the measure's groups in that table
     */
    public record Field(Column column, Table table, Grouping by, Shape shape, int depth) {
        public Grouping grouping(Grouping asked) {
            return asked.isWhole() ? asked : by;
        }
    }

    private final Engine engine;
    private final NestedSql sql;
    private final UnaryOperator<String> materialize;
    private final List<Supplier<Field>> roots = new ArrayList<>();
    private @Nullable List<Field> all;
    private int nested;

    private NestedFields(
            Engine engine,
            UnaryOperator<String> materialize,
            SharedScan scan,
            Table table,
            Grouping by,
            List<Column> columns) {
        this.engine = engine;
        this.materialize = materialize;
        sql = engine.dialect().nesting();
        for (Column column : columns) {
            Elements elements = Elements.of(table, List.of(column), engine.dialect());
            roots.add(
                    column.everyElement()
                            ? planned(
                                    new SharedScan(engine, elements.relation(), Grouping.NONE),
                                    elements.columns().get(0),
                                    view(table, elements.relation()),
                                    by,
                                    1)
                            : planned(scan, column, table, by, 0));
        }
    }

    /** Adds to the table's shared scan, so this must be called before any measure is computed. */
    public static NestedFields planned(MeasureContext context, Table table, Grouping by, List<Column> columns) {
        return new NestedFields(
                context.engine, context::materialize, context.scan(table, Grouping.NONE), table, by, columns);
    }

    /** Returns the fields at once. Their tables last as long as the engine. */
    public static List<Field> of(Engine engine, Table table, List<Column> columns) {
        return new NestedFields(
                        engine,
                        engine::materialize,
                        new SharedScan(engine, table.relation(), Grouping.NONE),
                        table,
                        Grouping.NONE,
                        columns)
                .all();
    }

    /** Returns the columns, each followed by the fields inside it. */
    public List<Field> all() {
        if (all == null) {
            all = roots.stream().map(Supplier::get).flatMap(this::withChildren).toList();
        }
        return all;
    }

    private static Table view(Table table, String relation) {
        return TableView.ofAll(table, relation, UnaryOperator.identity());
    }

    private static Supplier<Field> planned(SharedScan scan, Column column, Table table, Grouping by, int depth) {
        if (column.stats().all(Fact.SCALAR) || (column.type() != null && column.type() != ColumnType.Simple.JSON)) {
            return () -> new Field(column, table, by, Shape.SCALAR, depth);
        }
        int present = scan.add("count(" + column.sql() + ")");
        int objects = scan.countIf("%1$s LIKE '{\"%%}' OR %1$s LIKE '{ %%}' OR %1$s = '{}'".formatted(column.sql()));
        int arrays = scan.countIf(column.sql() + " LIKE '[%]'");
        IntPredicate most = kind -> 10 * scan.count(Group.WHOLE, kind) > 9 * scan.count(Group.WHOLE, present);
        return () -> new Field(
                column,
                table,
                by,
                most.test(objects) ? Shape.OBJECT : most.test(arrays) ? Shape.ARRAY : Shape.SCALAR,
                depth);
    }

    private Stream<Field> withChildren(Field parent) {
        if (parent.shape == Shape.SCALAR || parent.depth >= MAX_DEPTH || nested >= MAX_FIELDS) {
            return Stream.of(parent);
        }
        Column column = parent.column;
        Map<String, String> steps = new LinkedHashMap<>();
        if (parent.shape == Shape.ARRAY) {
            steps.put("[*]", sql.rows(sql.elements(column.sql())));
        } else {
            keys(parent).forEach(key -> steps.put("." + key, sql.member(column.sql(), key)));
        }
        if (steps.isEmpty()) {
            return Stream.of(parent);
        }
        nested += steps.size();
        Table table = view(
                parent.table,
                materialize.apply("SELECT %s, %s%s%s FROM %s"
                        .formatted(
                                Table.ID,
                                Table.NOTHING,
                                SqlLists.more(parent.by.select()),
                                SqlLists.more(SqlLists.aliased(List.copyOf(steps.values()), "x")),
                                parent.table.relation())));
        SharedScan scan = new SharedScan(engine, table.relation(), Grouping.NONE);
        List<Supplier<Field>> children = new ArrayList<>();
        steps.keySet()
                .forEach(step -> children.add(planned(
                        scan,
                        new Column(
                                column.name() + step,
                                column.path() + step,
                                column.root(),
                                "x" + children.size(),
                                null,
                                false),
                        table,
                        parent.by.carried(),
                        parent.depth + 1)));
        return Stream.concat(
                Stream.of(parent), children.stream().map(Supplier::get).flatMap(this::withChildren));
    }

    private List<String> keys(Field object) {
        List<String> keys = new ArrayList<>();
        engine.query(
                "SELECT DISTINCT name FROM (SELECT %s AS name FROM %s) ORDER BY 1 LIMIT %s"
                        .formatted(sql.rows(sql.keys(object.column.sql())), object.table.relation(), MAX_KEYS + 1),
                row -> keys.add(requireNonNull(row.text(0))));
        return keys.size() > MAX_KEYS ? List.of() : keys;
    }
}
