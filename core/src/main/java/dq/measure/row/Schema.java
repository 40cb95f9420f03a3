package dq.measure.row;

import dq.config.ColumnRef;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.MetricNames;
import dq.engine.Column;
import dq.engine.Dialect;
import dq.engine.Projection;
import dq.engine.Table;
import dq.measure.BoundMeasure;
import dq.measure.Grouping;
import dq.measure.Measure;
import dq.measure.MeasureContext;
import dq.measure.MeasureKeys;
import dq.measure.SqlLists;
import dq.result.Status;
import dq.result.Verdict;
import dq.value.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Finds the rows whose values break their column's type or constraints. */
public final class Schema implements Measure {
    public static final List<Key> KEYS = List.of(
            Key.of(
                            "columns",
                            new Key.MapOf(new Key.Mapping(Constraints.KEYS, Key.Plain.SCHEMA_TYPE)),
                            "The type or the constraints of each column.")
                    .mandatory(),
            Key.flag("closed", "Whether other top-level fields are forbidden."));

    /** The name reported for all fields that a closed schema does not list, when there are too many to count singly. */
    private static final String OTHER_FIELDS = "(other fields)";

    private static final int MAX_COUNTED = 100;
    private static final String EVERY = "[*]";

    private final Map<ColumnRef, Constraints> columns;
    private final boolean closed;

    public Schema(MeasureKeys keys) {
        Optional<ConfigValue> value = keys.section().require("columns");
        columns = value.map(present -> present.byColumn(Constraints::read)).orElse(Map.of());
        value.filter(present -> present.isMapping() && present.entries().isEmpty())
                .ifPresent(
                        empty -> empty.problem("columns is empty; give at least one column its type, as in {id: int}"));
        closed = keys.section().flag("closed");
        columns.forEach((name, constraints) -> {
            if (constraints.unique() && name.everyElement()) {
                value.orElseThrow()
                        .problems()
                        .add(
                                name.location(),
                                name.name()
                                        + " has several values a row; check it with a duplication measure, or its array with unique-items");
            }
        });
    }

    @Override
    public RowScope rowScope() {
        return RowScope.wholeIf(columns.values().stream().anyMatch(Constraints::unique));
    }

    @Override
    public MetricNames metricNames() {
        return MetricNames.counting("nonConforming", "conforming", "columns.NAME")
                .over(closed ? List.of() : List.copyOf(columns.keySet()));
    }

    @Override
    public void select(Projection source, Function<String, Projection> others) {
        source.addOptional(columns.keySet());
        columns.forEach((name, constraints) -> {
            if (constraints.pattern() != null
                    || constraints.type() == ColumnType.Simple.STRING
                    || (constraints.type() instanceof ColumnType.Time time
                            && !time.format().isDefault())) {
                source.addFormatted(name);
            }
        });
        if (closed) {
            source.add(Projection.Extra.FIELD_NAMES);
        }
    }

    @Override
    public BoundMeasure bind(Table table, Grouping by, MeasureContext context) {
        List<RowCheck.Rule> rules = new ArrayList<>();
        List<String> unchecked = new ArrayList<>();
        columns.forEach((name, constraints) -> {
            Column column = table.column(name);
            if (!column.present() && table.rows() > 0) {
                // A window may lack a rare field, and types may declare such a field. Otherwise the name is probably
                // misspelled.
                boolean passesUnseen = !table.hasSchema() && !constraints.required();
                if (passesUnseen && !table.isWindow() && column.type() == null) {
                    unchecked.add(
                            table.missingColumnMessage(name)
                                    + ". Nothing was checked there; if the field is only rare, declare it under the source's types");
                } else {
                    context.warnings.accept(table.missingColumnMessage(name));
                }
            }
            if (column.present()) {
                List<RowCheck.Fault> faults = new ArrayList<>(constraints.faults(column, context.dialect));
                if (constraints.unique()) {
                    // Two long numbers may be the same double, so numbers are compared exactly.
                    repeated(
                                    table,
                                    constraints.type() == null || constraints.type() == ColumnType.Simple.DOUBLE
                                            ? column
                                            : column.typed(constraints.typeOf(column)),
                                    context)
                            .ifPresent(faults::add);
                }
                rules.add(new RowCheck.Rule(column, faults));
            } else if (table.hasSchema()) {
                rules.add(new RowCheck.Rule(
                        column, List.of(new RowCheck.Fault(text -> "true", "is not among the columns"))));
            } else {
                rules.add(enclosingArray(table, name)
                        .filter(array -> !constraints.required())
                        .map(array -> new RowCheck.Rule(array, List.of(RowCheck.NO_ARRAY)))
                        .orElseGet(() -> new RowCheck.Rule(column, constraints.faults(column, context.dialect))));
            }
        });
        if (closed) {
            rules.addAll(
                    otherFields(table, rules.stream().map(RowCheck.Rule::column).toList(), context.dialect));
        }
        return new RowCheck(
                table,
                by,
                context,
                new RowCheck.Names("conforming", "nonConforming"),
                rules,
                Optional.empty(),
                unchecked.isEmpty() ? Verdict.PASS : new Verdict(Status.WARN, unchecked));
    }

    /** Returns the fault of the rows whose value an earlier row has, unless no value repeats. Null repeats nothing. */
    private static Optional<RowCheck.Fault> repeated(Table table, Column column, MeasureContext context) {
        String form = column.comparable(context.dialect);
        DuplicateKeyFilter filter = DuplicateKeyFilter.in(context, table, List.of(form));
        String later = """
%1$s IN (SELECT %1$s FROM (SELECT %1$s, row_number() OVER (PARTITION BY %2$s ORDER BY %3$s) AS nth FROM %4$s)
WHERE nth > 1)""".formatted(
                Table.ID,
                form,
                (table.isWindow() ? Table.TIME + ", " : "") + Table.ID,
                filter.among("(SELECT * FROM %s WHERE %s IS NOT NULL)".formatted(table.relation(), column.sql())));
        return filter.any() ? Optional.of(new RowCheck.Fault(text -> later, "is repeated")) : Optional.empty();
    }

    /** Returns the innermost array ({@code [*]}) on the path to a field that no element has, named as that field. */
    private static Optional<Column> enclosingArray(Table table, ColumnRef column) {
        String path = column.name();
        for (int at = path.lastIndexOf(EVERY); at > 0; at = path.lastIndexOf(EVERY, at - 1)) {
            Optional<Column> found = table.find(new ColumnRef(path.substring(0, at) + EVERY, column.location()));
            if (found.isPresent()) {
                return found.filter(Column::everyElement)
                        .map(array -> new Column(path, array.path(), array.root(), array.sql(), null, true));
            }
        }
        return Optional.empty();
    }

    /** Returns a rule for each top-level field that neither is nor contains a column named in the schema. */
    private static List<RowCheck.Rule> otherFields(Table table, List<Column> named, Dialect dialect) {
        Set<String> allowed =
                named.stream().filter(Column::present).map(Column::root).collect(Collectors.toSet());
        List<String> others =
                table.names().stream().filter(name -> !allowed.contains(name)).toList();
        if (!table.hasSchema() && others.size() > MAX_COUNTED) {
            String known = SqlLists.list(SqlLists.concat(
                    List.of(dialect.literal(null)),
                    allowed.stream().map(dialect::literal).toList()));
            Column all = new Column(OTHER_FIELDS, "", "", Table.NAMES, null, true);
            return List.of(new RowCheck.Rule(
                    all,
                    List.of(new RowCheck.Fault(
                            name -> "NOT coalesce(" + name + " IN (" + known + "), false)", "is not in the schema"))));
        }
        return others.stream()
                .map(name -> {
                    String has = table.hasSchema()
                            ? "true"
                            : dialect.anyElement(Table.NAMES, field -> field + " = " + dialect.literal(name));
                    return new RowCheck.Rule(
                            Column.absent(name, null),
                            List.of(new RowCheck.Fault(text -> has, "is not in the schema")));
                })
                .toList();
    }
}
