package dq.measure.cause;

import static java.util.Objects.requireNonNull;

import dq.engine.BadRowsQuery;
import dq.engine.Table;
import dq.measure.BoundMeasure;
import dq.measure.Group;
import dq.measure.Grouping;
import dq.measure.MeasureContext;
import dq.measure.SharedScan;
import dq.measure.SqlLists;
import dq.result.BadRecord;
import dq.result.Cause;
import dq.result.Metrics;
import dq.result.Segment;
import dq.value.FieldPaths;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Turns a measure's bad rows into causes. The engine counts each fault, a sample suggests where it strikes, and the
 * engine then counts the rows there, so every figure in a cause is exact.
 */
public final class Explainer {
    /** Only this many of a table's faults are placed, the largest first. */
    private static final int MAX_PLACED = 40;

    private final MeasureContext context;
    private final BadRows bad;

    private Explainer(MeasureContext context, BadRows bad) {
        this.context = context;
        this.bad = bad;
    }

    /** Returns the causes of a measure's bad records, the largest first. There must be some such records. */
    public static List<Cause> causes(MeasureContext context, BoundMeasure measure, Table subject, Metrics metrics) {
        // If every row is bad by definition, there are no others to tell them from.
        if (measure.expectsNoRows()) {
            return List.of(Cause.of("bad", null, "").found(measure.badRecordCount(metrics), null));
        }
        return measure.badRows(metrics).orElseGet(() -> listed(context, measure, subject)).stream()
                .flatMap(bad -> new Explainer(context, bad).causes().stream())
                .sorted(Comparator.comparingLong(Cause::rows).reversed())
                .toList();
    }

    /** Takes the bad rows of a measure that has only one kind from the query that lists them. */
    private static List<BadRows> listed(MeasureContext context, BoundMeasure measure, Table subject) {
        List<BadRecord> first = new ArrayList<>();
        measure.badRecords(new BoundMeasure.Selector(null, 1), first::add);

        List<BadRows> found = new ArrayList<>();
        class Queries implements Consumer<BadRecord>, BadRowsQuery.Delegating {
            @Override
            public void accept(BadRecord record) {
                throw new IllegalStateException("a measure lists its bad records through a BadRowsQuery");
            }

            @Override
            public void addAll(BadRowsQuery query) {
                found.add(new BadRows(
                        subject,
                        context.materialize("SELECT %s FROM (%s)".formatted(Table.ID, query.sql())),
                        List.of(measure.fault(first.get(0).reason()))));
            }
        }
        measure.badRecords(BoundMeasure.Selector.ALL, new Queries());
        return found;
    }

    private List<Cause> causes() {
        SharedScan scan = new SharedScan(context.engine, bad.relation(), Grouping.NONE);
        Map<BadRows.Fault, Integer> places = new LinkedHashMap<>();
        bad.faults().forEach(fault -> places.put(fault, scan.countIf(fault.condition())));
        Map<String, Integer> hidden = new HashMap<>();
        bad.faults().forEach(fault -> hidden.computeIfAbsent(fault.hidden(), scan::countIf));
        ToLongFunction<BadRows.Fault> rows = fault -> scan.count(Group.WHOLE, requireNonNull(places.get(fault)));
        List<BadRows.Fault> faults = bad.faults().stream()
                .filter(fault -> rows.applyAsLong(fault) > 0)
                .sorted(Comparator.comparingLong(rows).reversed())
                .toList();
        List<BadRows.Fault> placed = faults.subList(0, Math.min(MAX_PLACED, faults.size()));
        List<Segment> segments = placed.isEmpty()
                ? List.of()
                : place(
                        placed,
                        placed.stream().map(rows::applyAsLong).toList(),
                        fault -> scan.count(Group.WHOLE, requireNonNull(hidden.get(fault.hidden()))));
        return IntStream.range(0, faults.size())
                .mapToObj(i -> faults.get(i)
                        .cause()
                        .found(rows.applyAsLong(faults.get(i)), i < segments.size() ? segments.get(i) : null))
                .toList();
    }

    private List<Segment> place(List<BadRows.Fault> faults, List<Long> counts, ToLongFunction<BadRows.Fault> hidden) {
        Table measured = bad.table();
        Table table = context.rereader.withAllColumns(measured).orElse(measured);
        String rows = flagged(table, faults);
        long total = measured.rows() - measured.marginRows();
        RowSample sample = new RowSample(context, table, total, rows, counts);
        SharedScan exact = new SharedScan(context.engine, rows, Grouping.NONE);
        List<Supplier<Segment>> segments = new ArrayList<>();
        for (int i = 0; i < faults.size(); i++) {
            long count = counts.get(i);
            BadRows.Fault fault = faults.get(i);
            List<SegmentSearch.Term> terms = search(faults, sample, i);
            long visible = total - hidden.applyAsLong(fault);
            Segment even = new Segment(List.of(), share(count, visible), 0);
            if (terms.isEmpty()) {
                segments.add(() -> even);
                continue;
            }
            String inside = exact.let(
                    0,
                    SqlLists.all(terms.stream()
                            .map(term -> term.feature().condition(term.term(), context.dialect))
                            .toList()));
            int size = exact.countIf(inside + " AND NOT h" + i);
            int struck = exact.countIf(inside + " AND f" + i);
            segments.add(() -> {
                long there = exact.count(Group.WHOLE, struck);
                Segment found = new Segment(
                        terms.stream()
                                .map(term -> term.feature().displayed(term.term()))
                                .toList(),
                        share(there, exact.count(Group.WHOLE, size)),
                        share(count - there, visible - exact.count(Group.WHOLE, size)));
                return matters(found, even.rate(), fault.lift()) && 3 * there >= count ? found : even;
            });
        }
        return segments.stream().map(Supplier::get).toList();
    }

    /** In a large table, a slight unevenness is significant too. It is a cause only if the rates differ widely. */
    private static boolean matters(Segment segment, double overall, int lift) {
        return segment.rate() >= lift * segment.rateElsewhere() && segment.rate() >= Math.min(0.95, 1.25 * overall);
    }

    private static double share(long part, long whole) {
        double share = whole <= 0 ? 0 : Math.min(1, part / (double) whole);
        double rounded = BigDecimal.valueOf(share).round(new MathContext(4)).doubleValue();
        return rounded == 1 ? share : rounded;
    }

    /** Returns the measured rows of the table, with the flags that {@link RowSample} reads. */
    private String flagged(Table table, List<BadRows.Fault> faults) {
        List<String> flags = new ArrayList<>();
        List<String> known = new ArrayList<>();
        for (int i = 0; i < faults.size(); i++) {
            flags.add("%2$s AS f%1$s, %3$s AS h%1$s"
                    .formatted(i, faults.get(i).condition(), faults.get(i).hidden()));
            known.add("coalesce(f%1$s, false) AS f%1$s, coalesce(h%1$s, false) AS h%1$s".formatted(i));
        }
        String measured = table.equals(bad.table())
                ? ""
                : "SEMI JOIN (SELECT %1$s AS measured FROM %2$s) m ON measured = s.%1$s"
                        .formatted(Table.ID, bad.table().relation());
        return "(SELECT s.*%s FROM %s s %s LEFT JOIN (SELECT %s AS bad_id%s FROM %s) t ON bad_id = s.%4$s WHERE %s)"
                .formatted(
                        SqlLists.more(known),
                        table.relation(),
                        measured,
                        Table.ID,
                        SqlLists.more(flags),
                        bad.relation(),
                        table.isWindow() ? "NOT " + Table.MARGIN : "true");
    }

    private static List<SegmentSearch.Term> search(List<BadRows.Fault> faults, RowSample sample, int number) {
        BadRows.Fault fault = faults.get(number);
        Feature faulty = sample.features.get(fault.cause().column());
        BitSet exposed = new BitSet();
        for (int code = 0; faulty != null && code < faulty.values.size(); code++) {
            exposed.set(code, fault.couldStrike().test(faulty.values.get(code)));
        }
        int[] controls = controls(faults, sample, number).stream()
                .filter(row -> faulty == null || faulty.code(row) == Feature.UNUSABLE || exposed.get(faulty.code(row)))
                .toArray();
        List<Feature> features = sample.features.values().stream()
                .filter(feature -> fault.tautologies().stream()
                        .noneMatch(path ->
                                FieldPaths.encloses(feature.name, path) || FieldPaths.encloses(path, feature.name)))
                .toList();
        return new SegmentSearch(
                        features, faulty, sample.cases.get(number).stream().toArray(), controls)
                .best();
    }

    /**
     * Returns the rows to tell a fault's rows from. A value that has another fault cannot show this one, so such rows are
     * left out, unless hardly any others remain: if all times are either one or two hours off, each needs the other.
     */
    private static BitSet controls(List<BadRows.Fault> faults, RowSample sample, int number) {
        String column = faults.get(number).cause().column();
        BitSet all = sample.controls.get(number);
        BitSet sound = (BitSet) all.clone();
        IntStream.range(0, faults.size())
                .filter(other -> column != null
                        && column.equals(faults.get(other).cause().column()))
                .forEach(other -> sound.andNot(sample.cases.get(other)));
        return 4 * sound.cardinality() < all.cardinality() ? all : sound;
    }
}
