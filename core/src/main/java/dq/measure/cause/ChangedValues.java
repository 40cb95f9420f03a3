package dq.measure.cause;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dq.Words;
import dq.config.YamlText;
import dq.engine.Column;
import dq.engine.Dialect;
import dq.engine.Table;
import dq.measure.Group;
import dq.measure.Grouping;
import dq.measure.MeasureContext;
import dq.measure.SharedScan;
import dq.measure.SqlLists;
import dq.result.Cause;
import dq.value.Leaves;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Divides the changed rows of a comparison by how each column changed. Not thread-safe. */
public final class ChangedValues {
    /** How many different pairs of values a column's changes are learned from, in each of two rounds. */
    private static final int SAMPLE = 2000;

    /** Swaps are looked for among this many columns, those with the most changes. */
    private static final int MAX_SWAPPED = 12;

    /** A compared column, and how many of its values have changed. The findings mark those rows in {@code flag}. */
    public record Changed(Column source, Column target, String flag, long rows) {}

    private final MeasureContext context;
    private final Dialect dialect;
    private final Table source;
    private final String findings;
    private final List<Changed> columns;
    private final List<Classifier> classifiers = new ArrayList<>();
    private final Map<Integer, Integer> swaps = new HashMap<>();
    private final String cells;

    /** The relation of the changed rows' ids {@code sid}, their values {@code a0, b0, …} and their labels {@code c0, …}. */
    public final String labelled;

    /** Classifies the changes. The findings have the ids {@code sid} and {@code tid} of the two rows. */
    public ChangedValues(MeasureContext context, Table source, Table target, String findings, List<Changed> changed) {
        this.context = context;
        this.source = source;
        this.findings = findings;
        dialect = context.dialect;
        columns = changed.stream()
                .sorted(Comparator.comparingLong(column -> -column.rows()))
                .toList();
        cells = context.materialize("SELECT sid%s FROM %s f JOIN %s s ON s.%5$s = sid JOIN %4$s t ON t.%5$s = tid"
                .formatted(
                        each(i ->
                                "f.%2$s AS d%1$s, CASE WHEN f.%2$s THEN %3$s END AS a%1$s, CASE WHEN f.%2$s THEN %4$s END AS b%1$s"
                                        .formatted(
                                                i,
                                                columns.get(i).flag(),
                                                columns.get(i).source().in("s"),
                                                columns.get(i).target().in("t"))),
                        findings,
                        source.relation(),
                        target.relation(),
                        Table.ID));
        findSwaps();
        IntStream.range(0, columns.size()).forEach(i -> classifiers.add(learn(i)));
        labelled = context.materialize("SELECT *%s FROM %s"
                .formatted(
                        each(i -> "CASE WHEN %s THEN ',-1,' WHEN d%s THEN %s END AS c%2$s"
                                .formatted(swapped(i), i, label(i, classifiers.get(i)))),
                        cells));
    }

    private String each(IntFunction<String> item) {
        return SqlLists.more(IntStream.range(0, columns.size()).mapToObj(item).toList());
    }

    private String label(int column, Classifier classifier) {
        return dialect.apply(classifier, "a" + column, "b" + column);
    }

    private String swapped(int column) {
        return swaps.containsKey(column) ? swapped(column, requireNonNull(swaps.get(column))) : "false";
    }

    private static String swapped(int one, int other) {
        return "(d%1$s AND d%2$s AND a%1$s IS NOT DISTINCT FROM b%2$s AND a%2$s IS NOT DISTINCT FROM b%1$s)"
                .formatted(one, other);
    }

    /** Pairs the columns whose values have changed places in most of the rows in which both differ. */
    private void findSwaps() {
        SharedScan scan = new SharedScan(context.engine, cells, Grouping.NONE);
        List<int[]> pairs = new ArrayList<>();
        for (int one = 0; one < Math.min(MAX_SWAPPED, columns.size()); one++) {
            for (int other = 0; other < one; other++) {
                pairs.add(new int[] {
                    one, other, scan.countIf(swapped(one, other)), scan.countIf("d" + one + " AND d" + other)
                });
            }
        }
        for (int[] pair : pairs) {
            if (2 * scan.count(Group.WHOLE, pair[2]) > scan.count(Group.WHOLE, pair[3])
                    && !swaps.containsKey(pair[0])
                    && !swaps.containsKey(pair[1])) {
                swaps.put(pair[0], pair[1]);
                swaps.put(pair[1], pair[0]);
            }
        }
    }

    /** Learns from the most common pairs, and then from what those leave unexplained, where a rare change can show. */
    private Classifier learn(int column) {
        List<Classifier.Sample> first = sample(column, "true");
        Classifier classifier = Classifier.of(
                        columns.get(column).source(), columns.get(column).target())
                .learning(first);
        if (first.size() < SAMPLE) {
            return classifier;
        }
        String others = classifier.unexplained().map(String::valueOf).collect(joining("|", ".*,(", "),.*"));
        return classifier.learning(sample(column, dialect.matches(label(column, classifier), others)));
    }

    private List<Classifier.Sample> sample(int column, String condition) {
        List<Classifier.Sample> samples = new ArrayList<>();
        context.engine.query(
                """
                SELECT * FROM (SELECT a%1$s, b%1$s, count(*) AS n, min(sid) AS first FROM %2$s WHERE d%1$s AND NOT %3$s GROUP BY 1, 2)
                WHERE %4$s ORDER BY n DESC, %5$s, first LIMIT %6$s""".formatted(column, cells, swapped(column), condition, RowSample.scatter("first"), SAMPLE),
                row -> samples.add(new Classifier.Sample(row.text(0), row.text(1), row.count(2))));
        return samples;
    }

    /**
     * Returns a fault for each way in which a column changed. The conditions read the labels of {@link #labelled}.
     *
     * @param hidden SQL for the rows that have no partner
     * @param identify gives the words that identify each of some source rows, by id
     */
    public List<BadRows.Fault> faults(String hidden, Function<Set<Long>, Map<Long, String>> identify) {
        record Found(int column, int label, long example, Leaves.Difference values) {}
        Map<List<Integer>, Found> found = new LinkedHashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            int column = i;
            context.engine.query(
                    """
                    SELECT c%1$s, sid, a%1$s, b%1$s FROM %2$s WHERE d%1$s AND sid IN (SELECT min(sid) FROM %2$s GROUP BY c%1$s)
                    ORDER BY sid""".formatted(column, labelled),
                    row -> Stream.of(requireNonNull(row.text(0)).substring(1).split(",", 0))
                            .map(Integer::valueOf)
                            .forEach(label -> found.putIfAbsent(
                                    List.of(column, label),
                                    new Found(
                                            column,
                                            label,
                                            row.count(1),
                                            new Leaves.Difference(row.text(2), row.text(3))))));
        }
        Map<Long, String> identities =
                identify.apply(found.values().stream().map(Found::example).collect(toSet()));
        return found.values().stream()
                .map(one -> fault(one.column(), one.label(), one.values(), identities.get(one.example()), hidden))
                .toList();
    }

    private BadRows.Fault fault(
            int column, int label, Leaves.Difference whole, @Nullable String identity, String hidden) {
        Classifier classifier = classifiers.get(column);
        String name = columns.get(column).source().name();
        String path = label < 0 ? "" : classifier.path(label);
        Change change = label < 0 ? new Change.Other(null) : classifier.change(label);
        Leaves.Difference shown =
                Leaves.differences(whole.source(), whole.target()).getOrDefault(path, whole);
        String condition = "instr(c%s, ',%s,') > 0".formatted(column, label);
        String detail = label < 0
                ? "swapped with "
                        + columns.get(requireNonNull(swaps.get(column)))
                                .source()
                                .name()
                : change.detail();
        String accept = change instanceof Change.Recoding recoding && isPartial(column, recoding)
                ? ""
                : change.accept(YamlText.key(name));
        Optional<Distance.Greatest> distance = label < 0 || !change.needsDistance()
                ? Optional.empty()
                : classifier
                        .distance(label, shown)
                        .flatMap(each -> each.greatest(
                                context.engine,
                                "(SELECT a%1$s AS a, b%1$s AS b FROM %2$s WHERE %3$s)"
                                        .formatted(column, labelled, condition)));
        if (distance.isPresent()) {
            detail += change instanceof Change.Other
                    ? " by up to " + distance.get().amount()
                    : "";
            accept = distance.get().slight()
                    ? "tolerance: {%s: %s}"
                            .formatted(YamlText.key(name), distance.get().amount())
                    : "";
        }
        Cause cause = new Cause(
                "changed",
                name + path,
                label < 0 ? "swapped" : change.kind(),
                detail,
                0,
                // A rule cannot name a field of an object that it compares whole.
                path.isEmpty() ? accept : "",
                identity + "  " + Words.change(shown.source(), shown.target()),
                null);
        return new BadRows.Fault(
                cause,
                condition,
                hidden,
                Set.of(),
                label < 0 ? value -> true : couldStrike(column, label),
                BadRows.Fault.USUAL_LIFT);
    }

    private Predicate<@Nullable String> couldStrike(int column, int label) {
        Classifier classifier = classifiers.get(column);
        Change change = classifier.change(label);
        Optional<Recasing> way = change != Respelling.CASE
                ? Optional.empty()
                : Recasing.of(
                        sample(column, "instr(%s, ',%s,') > 0".formatted(label(column, classifier), label)).stream()
                                .flatMap(pair -> Stream.ofNullable(Leaves.differences(pair.source(), pair.target())
                                        .get(classifier.path(label))))
                                .toList());
        return way.isPresent() ? way.get()::alters : change::couldStrike;
    }

    /** Returns whether some rows have kept a value that others have recoded. A map would make those rows differ. */
    private boolean isPartial(int column, Change.Recoding recoding) {
        return context.any(
                "(SELECT * FROM %s ANTI JOIN (SELECT sid FROM %s WHERE %s OR tid IS NULL) ON sid = %s)"
                        .formatted(
                                source.relation(), findings, columns.get(column).flag(), Table.ID),
                "%s IN (%s)"
                        .formatted(
                                columns.get(column).source().sql(),
                                SqlLists.list(recoding.codes().keySet().stream()
                                        .map(dialect::literal)
                                        .toList())));
    }
}
