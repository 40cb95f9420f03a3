package dq.measure.accuracy;

import dq.config.ColumnRef;
import dq.config.MetricNames;
import dq.config.Section;
import dq.engine.Projection;
import dq.engine.Table;
import dq.measure.BoundMeasure;
import dq.measure.Grouping;
import dq.measure.Measure;
import dq.measure.MeasureContext;
import dq.measure.MeasureKeys;
import dq.sql.Condition;
import dq.sql.Translator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Measures accuracy by a SQL condition. A row is matched if it meets the condition with any row of the other side. */
public final class ConditionalAccuracy implements Measure {
    private final String name;
    private final String target;
    private final Optional<Condition> condition;
    private final List<ColumnRef> by;

    public ConditionalAccuracy(MeasureKeys keys) {
        Section section = keys.section();
        name = keys.name();
        target = keys.target();
        condition = keys.condition("condition");
        by = section.columns("by");
        section.refuse(
                "cannot go with condition; say it in the condition",
                "key",
                "compare",
                "ignore",
                "rename",
                "tolerance",
                "normalize",
                "map");
        section.refuse("needs a key, so it cannot go with condition", "settle", "ordered", "tombstones");
        section.get("match")
                .filter(value -> value.choice(RowMatcher.Match.class).equals(Optional.of(RowMatcher.Match.ONE_TO_ONE)))
                .ifPresent(
                        value -> value.problem("a condition implies match: any; for one-to-one, use key and compare"));
    }

    @Override
    public MetricNames metricNames() {
        return MetricNames.counting("miss", "matched", "changed", "missing", "extra", "matchedFraction")
                .alwaysZero("a row that meets no condition counts as missing", "changed");
    }

    @Override
    public void select(Projection source, Function<String, Projection> others) {
        ColumnMapping.select(source, others.apply(target), by, Map.of());
        condition.orElseThrow().select(source, others);
        condition.orElseThrow().select(others.apply(target), others);
        others.apply(target).add(Projection.Extra.COUNTERPARTS);
    }

    @Override
    public BoundMeasure bind(Table table, Grouping groups, MeasureContext context) {
        // A row claims every target row that meets the condition, however late.
        context.carryover.requireLaterRows(target, () -> true);
        ColumnMapping tables = new ColumnMapping(table, context.table(target).withCounterparts(), Map.of());
        Translator.Unmatched unmatched =
                context.translator.unmatched(table, tables.target, condition.orElseThrow(), context.sources(table));
        // A target row is not extra if it matches a source row that the measure's where filter excluded.
        Table whole = context.table(table.source());
        String extra = whole.rows() == table.rows()
                ? unmatched.targets()
                : context.translator
                        .unmatched(whole, tables.target, condition.orElseThrow(), context.sources(table))
                        .targets();
        String query =
                "SELECT %1$s AS sid, CAST(NULL AS BIGINT) AS tid FROM (%2$s) UNION ALL SELECT NULL, %1$s FROM (%3$s)"
                        .formatted(Table.ID, unmatched.sources(), extra);
        CandidateRows candidates = new CandidateRows(context, tables, name, RowMatcher.Match.ANY);
        List<ColumnMapping.Pair> grouped = by.stream()
                .flatMap(column -> tables.optionalPair(column).stream())
                .toList();
        List<ColumnMapping.Pair> identity = condition.orElseThrow().columns(table).stream()
                .flatMap(column -> tables
                        .target
                        .find(new ColumnRef(
                                column.name(), condition.orElseThrow().location()))
                        .map(other -> new ColumnMapping.Pair(column, other))
                        .stream())
                .toList();
        return new BoundAccuracy(
                context,
                tables,
                new BoundAccuracy.Pairing(
                        false,
                        identity,
                        List.of(),
                        () -> new Findings(
                                candidates.claim(
                                        context.materialize(query),
                                        new CandidateRows.Selection(
                                                tables.target.relation(), tables.target.marginRows())),
                                Map.of())),
                groups,
                grouped.size() == by.size() ? grouped : List.of());
    }

    @Override
    public Optional<PairedRows.Owner> pairingOwner() {
        return Optional.of(new PairedRows.Owner(name, target));
    }
}
