package dq.measure.sql;

import static java.util.stream.Collectors.toSet;

import dq.Words;
import dq.config.ColumnRef;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.MetricNames;
import dq.config.Section;
import dq.engine.Column;
import dq.engine.Projection;
import dq.engine.Table;
import dq.measure.BadRowSelector;
import dq.measure.BoundMeasure;
import dq.measure.Group;
import dq.measure.Grouping;
import dq.measure.Measure;
import dq.measure.MeasureContext;
import dq.measure.MeasureKeys;
import dq.measure.SharedScan;
import dq.measure.cause.BadRows;
import dq.result.BadRecord;
import dq.result.Metrics;
import dq.result.Summary;
import dq.result.mask.Mask;
import dq.sql.Condition;
import dq.sql.DerivedColumns;
import dq.sql.Query;
import dq.sql.Translator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Runs a query written by the user. With {@code bad} or {@code expect}, the measure counts the rows of the result.
 * Otherwise the result's values are the metrics.
 */
public final class SqlMeasure implements Measure {
    public static final List<Key> KEYS = List.of(
            Key.text("query", "Spark SQL over the job's sources.").mandatory(),
            Key.of("expect", Key.Choice.of(Expect.class), "With empty, every row of the answer is a bad record."),
            Key.text("bad", "A condition that the answer's bad rows meet."));

    /** The result that the query is expected to give. */
    private enum Expect {
        EMPTY
    }

    private final boolean expectsEmpty;
    private final Optional<Query> query;
    private final Optional<Condition> bad;
    private final boolean counts;
    private final List<ColumnRef> by;
    private final boolean needsSource;

    public SqlMeasure(MeasureKeys keys) {
        Section section = keys.section();
        query = section.require("query").flatMap(value -> Query.read(value, keys.sources()));
        Optional<ConfigValue> expect = section.get("expect");
        expectsEmpty = expect.flatMap(value -> value.choice(Expect.class)).isPresent();
        bad = expectsEmpty ? expect.map(Condition::always) : keys.condition("bad");
        counts = expect.isPresent() || section.get("bad").isPresent();
        if (expect.isPresent()) {
            section.refuse("cannot go with expect, under which every row of the answer is bad", "bad");
            Stream.of("warn", "fail")
                    .flatMap(key -> section.get(key).stream())
                    .flatMap(level -> level.items().stream())
                    .filter(item -> item.text()
                            .filter(text -> text.matches("\\s*bad\\s*[<>!=].*%\\s*"))
                            .isPresent())
                    .forEach(item -> item.problem(
                            "under expect, every row of the answer is bad, so limit their number and not their share"));
        }
        by = section.columns("by");
        needsSource = section.get("where").isPresent()
                || query.filter(Query::readsThis).isPresent();
        if (!counts) {
            section.refuse("goes with bad or expect; without them, use GROUP BY in the query", "by");
        }
    }

    @Override
    public Optional<String> impliedSource(Set<String> sources) {
        Set<String> read = query.map(Query::sources).orElse(Set.of());
        return needsSource
                        && (read.size() != 1 || query.filter(Query::readsThis).isPresent())
                ? Optional.empty()
                : Stream.concat(read.stream(), sources.stream()).findFirst();
    }

    @Override
    public MetricNames metricNames() {
        return counts ? MetricNames.counting("bad") : MetricNames.ANY;
    }

    @Override
    public Mask mask(Mask sources) {
        return DerivedColumns.maskOf(query.orElseThrow(), sources);
    }

    @Override
    public boolean countsDeletes() {
        return true;
    }

    @Override
    public void select(Projection source, Function<String, Projection> others) {
        query.orElseThrow().select(source, others);
        bad.ifPresent(condition -> condition.select(source, others));
    }

    @Override
    public Table subject(Table table, MeasureContext context) {
        if (expectsEmpty && table.rows() == 0 && !table.isWindow()) {
            context.warnings.accept(table.source() + " has no rows, so expect: empty has nothing to find");
        }
        Projection groups = new Projection();
        groups.add(by);
        return bad.map(condition ->
                        context.translator.flag(table, query.orElseThrow(), condition, groups, context.sources(table)))
                .orElse(table);
    }

    @Override
    public BoundMeasure bind(Table table, Grouping groups, MeasureContext context) {
        return counts
                ? new Counted(table, groups, context, bad.orElseThrow(), expectsEmpty)
                : new BoundQuery(
                        context.translator.answer(
                                table, query.orElseThrow(), BoundQuery.MAX_ROWS + 1, context.sources(table)),
                        context.mask);
    }

    private record Counted(Table table, Grouping by, MeasureContext context, Condition condition, boolean expectsNoRows)
            implements BoundMeasure {
        @Override
        public Supplier<Map<Group, Metrics>> plan(Grouping grouping) {
            SharedScan scan = context.scan(table, grouping);
            int total = scan.count();
            int bad = scan.countIf(Translator.HOLDS);
            return () -> scan.read(
                    (group, row) -> new Metrics().put("total", row.count(total)).put("bad", row.count(bad)));
        }

        @Override
        public Summary summary(Metrics metrics) {
            long bad = metrics.count("bad");
            return new Summary(
                    bad == 0 ? "no bad rows" : Words.count(bad, "bad row"),
                    expectsNoRows ? List.of() : List.of("of " + Words.number(metrics.count("total"))));
        }

        @Override
        public BadRows.Fault fault(String reason) {
            return BadRows.Fault.ofAll(
                    reason, condition.columns(table).stream().map(Column::path).collect(toSet()));
        }

        @Override
        public void badRecords(Selector pick, Consumer<BadRecord> records) {
            new BadRowSelector(table, by, context).list(Translator.HOLDS, "bad", table.columns(), pick, records);
        }
    }
}
