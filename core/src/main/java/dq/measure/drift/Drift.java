package dq.measure.drift;

import dq.RunException;
import dq.config.ColumnRef;
import dq.config.Key;
import dq.config.MetricNames;
import dq.config.Section;
import dq.engine.Projection;
import dq.engine.Table;
import dq.measure.BoundMeasure;
import dq.measure.Grouping;
import dq.measure.Measure;
import dq.measure.MeasureContext;
import dq.measure.MeasureKeys;
import dq.value.FieldPaths;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds what has changed in a source, compared with its earlier runs or with another source. */
public final class Drift implements Measure {
    public static final List<Key> KEYS = List.of(
            Key.text("baseline", "The source to compare with. Default: the job's earlier runs."),
            Key.texts("columns", "The columns to watch. Default: all."),
            Key.texts("ignore", "The columns not to watch."),
            Key.of(
                    "sensitivity",
                    Key.Choice.of(Sensitivity.class),
                    "How small a change is reported. Default: normal."));

    private final String name;
    private final Optional<String> baseline;
    private final List<ColumnRef> columns;
    private final List<ColumnRef> ignored;
    private final List<ColumnRef> by;
    private final Sensitivity sensitivity;

    public Drift(MeasureKeys keys) {
        Section section = keys.section();
        name = keys.name();
        baseline = section.get("baseline").map(value -> keys.sourceIn(value).orElse(""));
        columns = section.columns("columns");
        ignored = section.columns("ignore");
        by = section.columns("by");
        sensitivity = section.get("sensitivity")
                .flatMap(value -> value.choice(Sensitivity.class))
                .orElse(Sensitivity.NORMAL);
    }

    @Override
    public MetricNames metricNames() {
        return MetricNames.of(Stream.concat(
                                Stream.of("total", "drifted", "columns.NAME"),
                                Stream.of(Finding.Kind.values()).map(Finding.Kind::label))
                        .toArray(String[]::new))
                .alsoWarning("drifted > 0");
    }

    @Override
    public boolean describesOnly() {
        return true;
    }

    @Override
    public boolean needsHistory() {
        return baseline.isEmpty();
    }

    @Override
    public Optional<String> impliedSource(Set<String> sources) {
        List<String> others = sources.stream()
                .filter(source -> !baseline.equals(Optional.of(source)))
                .toList();
        return others.size() == 1 ? Optional.of(others.get(0)) : Optional.empty();
    }

    @Override
    public void select(Projection source, Function<String, Projection> others) {
        Stream.concat(Stream.of(source), baseline.map(others).stream()).forEach(projection -> {
            projection.addOrAll(columns);
            projection.addOptional(columns);
            projection.add(by);
        });
    }

    @Override
    public BoundMeasure bind(Table table, Grouping groups, MeasureContext context) {
        Optional<Table> other = baseline.map(context::table);
        if (other.filter(base -> base.rows() == 0).isPresent()) {
            throw new RunException("the baseline " + baseline.orElseThrow() + " has no rows to compare with");
        }
        if (other.filter(base -> base.source().equals(table.source()) && base.rows() == table.rows())
                .isPresent()) {
            context.warnings.accept(name + " compares " + table.source() + " with itself, so nothing can drift");
        }
        columns.stream()
                .filter(column -> table.rows() > 0 && table.find(column).isEmpty())
                .forEach(column -> context.warnings.accept(name + ": " + table.missingColumnMessage(column)));
        return new BoundDrift(
                name,
                context,
                sensitivity,
                by,
                side(table, groups, context),
                other.map(base -> side(
                                base, Grouping.of(by.stream().map(base::column).toList(), context.dialect), context))
                        .orElse(null));
    }

    private BoundDrift.Side side(Table table, Grouping groups, MeasureContext context) {
        return new BoundDrift.Side(
                new Summarizer(
                        context,
                        table,
                        groups,
                        table.columnsOrAll(columns),
                        column -> ignored.stream().anyMatch(outer -> FieldPaths.encloses(outer.name(), column))),
                groups);
    }
}
