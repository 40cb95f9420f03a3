package dq.measure.row;

import dq.config.ConfigValue;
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
import dq.sql.Translator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Finds the rows for which a condition is false. A row for which it is null passes, as in SQL's {@code CHECK}. */
public final class Validity implements Measure {
    public static final List<Key> KEYS = List.of(Key.text("require", "Spark SQL that is true or null for a valid row.")
            .mandatory());

    static final RowCheck.Names NAMES = new RowCheck.Names("valid", "invalid");

    private final String name;
    private final Optional<Condition> require;
    private final Optional<Condition> known;

    public Validity(MeasureKeys keys) {
        name = keys.name();
        // The text is parsed alone first, so that a mistake is reported in the user's own words.
        Optional<ConfigValue> text = keys.section()
                .require("require")
                .filter(value -> Condition.read(value, keys.sources()).isPresent());
        require = text.flatMap(value -> Condition.readTested(value, "IS NOT FALSE", keys.sources()));
        known = text.flatMap(value -> Condition.readTested(value, "IS NOT NULL", keys.sources()));
    }

    @Override
    public RowScope rowScope() {
        return RowScope.wholeIf(require.orElseThrow().references.readsThis());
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
        if (table.rows() > 0 && !table.isWindow()) {
            String decided = context.translator
                    .flag(table, known.orElseThrow(), context.sources(table))
                    .relation();
            if (context.engine.count("(SELECT 1 FROM %s WHERE %s LIMIT 1)".formatted(decided, Translator.HOLDS)) == 0) {
                context.warnings.accept(name + ": require is null for every row, so none could fail it");
            }
        }
        return new RowCheck(flagged, by, context, NAMES, List.of(), require, Verdict.PASS);
    }
}
