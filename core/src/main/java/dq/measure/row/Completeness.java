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
import dq.result.Verdict;
import dq.sql.Condition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Finds the rows that lack a value, or do not meet a condition. */
public final class Completeness implements Measure {
    public static final List<Key> KEYS = List.of(
            Key.texts("columns", "The columns that must have a value. Default: all."),
            Key.text("require", "Spark SQL that a complete row meets."),
            Key.texts("missing-values", "More texts that count as missing, such as N/A."),
            Key.of("blank", Key.Choice.of(Blank.class), "What an empty or white-space string is. Default: missing."));

    /** What an empty or white-space string counts as. */
    private enum Blank {
        MISSING,
        PRESENT
    }

    private final List<ColumnRef> columns;
    private final Blank blank;
    private final List<String> missingValues;
    private final Optional<Condition> require;

    public Completeness(MeasureKeys keys) {
        columns = keys.section().columns("columns");
        require = keys.condition("require");
        missingValues =
                keys.section().get("missing-values").map(ConfigValue::texts).orElse(List.of());
        if (!hasColumns()) {
            keys.section().refuse("needs columns", "missing-values");
        }
        blank = keys.section()
                .get("blank")
                .flatMap(value -> value.choice(Blank.class))
                .orElse(Blank.MISSING);
    }

    /** Without {@code columns}, a JSON record must have every field that any other has. */
    @Override
    public RowScope rowScope() {
        return RowScope.wholeIf((hasColumns() && columns.isEmpty())
                || require.filter(condition -> condition.references.readsThis()).isPresent());
    }

    @Override
    public MetricNames metricNames() {
        if (!hasColumns()) {
            return MetricNames.counting("incomplete", "complete");
        }
        MetricNames names =
                MetricNames.counting("incomplete", "complete", "columns.NAME").over(columns);
        return require.isPresent() ? names.also(MetricNames.UNMET) : names;
    }

    @Override
    public void select(Projection source, Function<String, Projection> others) {
        require.ifPresent(condition -> condition.select(source, others));
        if (hasColumns()) {
            source.addOrAll(columns);
        }
    }

    private boolean hasColumns() {
        return require.isEmpty() || !columns.isEmpty();
    }

    @Override
    public BoundMeasure bind(Table table, Grouping by, MeasureContext context) {
        List<Column> bound = hasColumns() ? table.columnsOrAll(columns) : List.of();
        if (hasColumns() && bound.isEmpty() && table.rows() > 0) {
            // If every record is {}, there is no column to check. Such records must still count as incomplete.
            bound = List.of(Column.absent("(every field)", null));
        }
        return new RowCheck(
                require.map(condition -> context.translator.flag(table, condition, context.sources(table)))
                        .orElse(table),
                by,
                context,
                new RowCheck.Names("complete", "incomplete"),
                bound.stream()
                        .map(column -> new RowCheck.Rule(column, faults(column, context.dialect)))
                        .toList(),
                require,
                Verdict.PASS);
    }

    private List<RowCheck.Fault> faults(Column column, Dialect dialect) {
        List<RowCheck.Fault> faults = new ArrayList<>();
        if (column.everyElement()) {
            faults.add(RowCheck.NO_ARRAY);
        }
        faults.add(RowCheck.MISSING);
        if (blank == Blank.MISSING) {
            faults.add(new RowCheck.Fault(dialect.on(column)::blank, "is blank"));
        }
        if (!missingValues.isEmpty()) {
            String listed =
                    SqlLists.list(missingValues.stream().map(dialect::literal).toList());
            faults.add(new RowCheck.Fault(text -> text + " IN (" + listed + ")", "is a placeholder"));
        }
        return faults;
    }
}
