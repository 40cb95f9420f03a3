package dq.measure;

import dq.engine.Selection;
import dq.engine.Table;
import dq.rule.ColumnRef;
import dq.rule.MetricNames;
import dq.rule.Section;
import dq.sql.Condition;
import dq.sql.Translator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Accuracy by a condition in SQL: a row is matched if any row of the other side meets the condition with it. */
final class ConditionalAccuracy implements Measure {
    private final String name;
    private final String target;
    private final Optional<Condition> condition;
    private final List<ColumnRef> by;

    ConditionalAccuracy(MeasureKeys keys) {
        Section section = keys.section();
        name = keys.name();
        target = keys.target();
        condition = keys.condition("condition");
        by = section.columns("by");
        section.refuse(
                "cannot go with condition; say it in the condition", "key", "compare", "ignore", "rename", "tolerance");
        section.get("match")
                .filter(value -> value.choice(Pairing.Match.class).equals(Optional.of(Pairing.Match.ONE_TO_ONE)))
                .ifPresent(
                        value -> value.problem("a condition implies match: any; for one-to-one, use key and compare"));
    }

    @Override
    public MetricNames metricNames() {
        return MetricNames.counting("miss", "matched", "changed", "missing", "extra", "matchedFraction")
                .alwaysZero("a row that meets no condition counts as missing", "changed");
    }

    @Override
    public void select(Selection source, Function<String, Selection> others) {
        Counterparts.select(source, others.apply(target), by, Map.of());
        condition.orElseThrow().select(source, others);
        condition.orElseThrow().select(others.apply(target), others);
        others.apply(target).add(Selection.Extra.COUNTERPARTS);
    }

    @Override
    public Reading bind(Table table, Grouping groups, Batch batch) {
        Counterparts tables = new Counterparts(table, batch.table(target).withCounterparts(), Map.of());
        Translator.Unmatched unmatched =
                batch.translator.unmatched(table, tables.target, condition.orElseThrow(), batch.sources(table));
        // A target row is not extra if it answers for a row that the measure's where has left out.
        Table whole = batch.table(table.source());
        String extra = whole.rows() == table.rows()
                ? unmatched.targets()
                : batch.translator
                        .unmatched(whole, tables.target, condition.orElseThrow(), batch.sources(table))
                        .targets();
        String query =
                "SELECT %1$s AS sid, CAST(NULL AS BIGINT) AS tid FROM (%2$s) UNION ALL SELECT NULL, %1$s FROM (%3$s)"
                        .formatted(Table.ID, unmatched.sources(), extra);
        Candidates candidates = new Candidates(batch, tables, name, Pairing.Match.ANY);
        List<Counterparts.Pair> grouped = by.stream()
                .flatMap(column -> tables.optionalPair(column).stream())
                .toList();
        List<Counterparts.Pair> identity = condition.orElseThrow().columns(table).stream()
                .flatMap(column -> tables
                        .target
                        .find(new ColumnRef(
                                column.name(), condition.orElseThrow().location()))
                        .map(other -> new Counterparts.Pair(column, other))
                        .stream())
                .toList();
        return new AccuracyReading(
                batch,
                tables,
                new AccuracyReading.Comparison(
                        identity,
                        List.of(),
                        () -> candidates.settle(batch.materialize(query), tables.target.relation())),
                groups,
                grouped.size() == by.size() ? grouped : List.of());
    }

    @Override
    public Optional<Claims.Owner> claimant() {
        return Optional.of(new Claims.Owner(name, target));
    }
}
