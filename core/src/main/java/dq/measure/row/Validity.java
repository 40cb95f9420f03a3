package dq.measure.row;

import dq.config.Key;
import dq.config.MetricNames;
import dq.engine.Projection;
import dq.engine.Table;
import dq.measure.BoundMeasure;
import dq.measure.Grouping;
import dq.measure.Measure;
import dq.measure.MeasureContext;
import dq.measure.MeasureKeys;
import dq.result.Verdict;
import dq.sql.Condition;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Finds the rows for which a condition is false. A row for which it is null passes, as in SQL's {@code CHECK}. */
public final class Validity implements Measure {
    public static final List<Key> KEYS = List.of(Key.text("require", "Spark SQL that is true or null for a valid row.")
            .mandatory());

    static final RowCheck.Names NAMES = new RowCheck.Names("valid", "invalid");

    private final Optional<Condition> require;

    public Validity(MeasureKeys keys) {
        require = keys.section().require("require").flatMap(value -> Condition.readAsCheck(value, keys.sources()));
    }

    @Override
    public MetricNames metricNames() {
        return MetricNames.counting(NAMES.bad(), NAMES.good());
    }

    @Override
    public void select(Projection source, Function<String, Projection> others) {
        require.orElseThrow().select(source, others);
    }

    @Override
    public BoundMeasure bind(Table table, Grouping by, MeasureContext context) {
        Table flagged = context.translator.flag(table, require.orElseThrow(), context.sources(table));
        return new RowCheck(flagged, by, context, NAMES, List.of(), require, Verdict.PASS);
    }
}
