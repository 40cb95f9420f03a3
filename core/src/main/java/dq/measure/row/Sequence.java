package dq.measure.row;

import dq.UsageException;
import dq.config.ColumnRef;
import dq.config.Key;
import dq.config.MetricNames;
import dq.engine.Projection;
import dq.engine.Table;
import dq.measure.BoundMeasure;
import dq.measure.Carryover;
import dq.measure.Grouping;
import dq.measure.Measure;
import dq.measure.MeasureContext;
import dq.measure.MeasureKeys;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the numbers that a column skips, such as the lost messages of a producer that numbers them. */
public final class Sequence implements Measure {
    public static final List<Key> KEYS = List.of(
            Key.text("column", "The column of whole numbers that rise by one.").mandatory(),
            Key.texts("per", "The columns whose values each have a sequence of their own."));

    private final String name;
    private final List<ColumnRef> column;
    private final List<ColumnRef> per;
    private final List<ColumnRef> groups;

    public Sequence(MeasureKeys keys) {
        name = keys.name();
        keys.section().require("column");
        column = keys.oneColumn("column").stream().toList();
        per = keys.singleColumns("per");
        groups = keys.section().columns("by");
    }

    @Override
    public MetricNames metricNames() {
        return new MetricNames(
                List.of("total", "bad", "skipped", "gaps", "outOfOrder", "invalid"),
                List.of(),
                "skipped",
                List.of("invalid > 0"),
                List.of("skipped > 0"),
                Map.of());
    }

    @Override
    public Optional<String> streamProblem(boolean overlapping) {
        return Optional.of("sequence cannot go with slide: it carries on from one window to the next")
                .filter(problem -> overlapping);
    }

    @Override
    public void select(Projection source, Function<String, Projection> others) {
        source.add(column);
        source.add(per);
        source.add(Projection.Extra.UNMEASURED);
    }

    @Override
    public BoundMeasure bind(Table table, Grouping by, MeasureContext context) {
        if (table.isWindow() && context.mask.covers(column.get(0).name())) {
            throw new UsageException(column.get(0)
                    .location()
                    .says(column.get(0).name() + " is masked, but a stream's checkpoint must keep its last number"));
        }
        // A number that comes a little later fills its gap, so the rows after the window take part.
        Table wide = table.withUnmeasured();
        return new BoundSequence(
                context,
                wide,
                new Carryover.Sequence(
                        name,
                        Stream.concat(column.stream(), per.stream())
                                .map(ColumnRef::name)
                                .toList()),
                wide.column(column.get(0)),
                per.stream().map(wide::column).toList(),
                Grouping.of(groups.stream().map(wide::column).toList(), context.dialect));
    }
}
