package dq.profile;

import static java.util.Objects.requireNonNull;

import dq.engine.Column;
import dq.engine.Engine;
import dq.engine.Table;
import dq.measure.Group;
import dq.measure.Grouping;
import dq.measure.SharedScan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Finds the columns by which two tables' rows are best paired. They must tell the source's rows apart, and their values
 * must have survived in the target: a unique time that was shifted is no key.
 */
final class SharedKey {
    /** Candidates are chosen on this many rows, and then tried on all. */
    private static final int SAMPLE = 50_000;

    private static final int MAX_CANDIDATES = 6;
    private static final int MAX_WIDTH = 4;

    /** Only this many columns are considered: those named like a key, and then the first. */
    private static final int MAX_COLUMNS = 60;

    private final Engine engine;
    private final Table source;
    private final Table target;
    private final String sample;
    private final long rows;
    private List<Column> usable = List.of();

    private SharedKey(Engine engine, Table source, Table target) {
        this.engine = engine;
        this.source = source;
        this.target = target;
        sample = engine.materialize(
                "SELECT * FROM %s ORDER BY %s LIMIT %s".formatted(source.relation(), Table.ID, SAMPLE));
        rows = engine.count(sample);
    }

    /** Returns the names of the key's columns, or none if the columns that both tables have make no key. */
    static List<String> of(Engine engine, Table source, Table target, List<Column> shared) {
        SharedKey search = new SharedKey(engine, source, target);
        List<Column> best = List.of();
        double most = 0;
        for (List<Column> key : search.rows == 0 ? List.<List<Column>>of() : search.candidates(shared)) {
            double paired = search.paired(key);
            // A name such as id is evidence too, so another column must do clearly better.
            if (best.isEmpty() || paired > most + (CandidateKey.isNamedLikeKey(best.get(0)) ? 0.4 : 0.05)) {
                best = key;
                most = paired;
            }
            if (most > 0.95) {
                break;
            }
        }
        return search.completed(best, most).stream().map(Column::name).toList();
    }

    /** Adds to a key that has a few repeats, as an order's id has among its lines, if that pairs no fewer rows. */
    private List<Column> completed(List<Column> key, double paired) {
        if (key.size() != 1 || distinct(List.of(), key).get(0) == rows) {
            return key;
        }
        List<Column> wider = widened(key.get(0), usable);
        return wider.size() == 2 && paired(wider) >= paired ? wider : key;
    }

    /** Returns the columns that are unique, the likeliest first, and then combinations of the others. */
    private List<List<Column>> candidates(List<Column> shared) {
        List<Column> likeliest = shared.stream()
                .sorted(Comparator.comparing((Column column) -> !column.name().equalsIgnoreCase("id"))
                        .thenComparing(column -> !CandidateKey.isNamedLikeKey(column)))
                .limit(MAX_COLUMNS)
                .toList();
        SharedScan scan = new SharedScan(engine, sample, Grouping.NONE);
        Map<Column, Integer> unfit = new HashMap<>();
        likeliest.forEach(column -> unfit.put(
                column,
                scan.countIf("%s IS NULL OR %s"
                        .formatted(
                                column.sql(),
                                engine.dialect().matches(column.sql(), "(?s)-?[0-9]*\\.[0-9]+|[\\[{].*")))));
        usable = likeliest.stream()
                .filter(column -> 20 * scan.count(Group.WHOLE, requireNonNull(unfit.get(column))) <= rows)
                .toList();
        List<Long> distinct = distinct(List.of(), usable);
        List<List<Column>> candidates = new ArrayList<>();
        List<Column> others = new ArrayList<>();
        for (int i = 0; i < usable.size(); i++) {
            Column column = usable.get(i);
            // A key may have a few duplicates, which are among the things to find.
            if (distinct.get(i)
                    >= rows
                            * (column.name().equalsIgnoreCase("id")
                                    ? 0.9
                                    : CandidateKey.isNamedLikeKey(column) ? 0.98 : 1)) {
                candidates.add(List.of(column));
            } else if (distinct.get(i) > 1) {
                others.add(column);
            }
        }
        others.stream()
                .limit(2)
                .map(first -> widened(first, others))
                .filter(key -> !key.isEmpty())
                .forEach(candidates::add);
        return candidates.stream().limit(MAX_CANDIDATES).toList();
    }

    /** Adds columns until the rows are told apart: the first that completes the key, or else the one that helps most. */
    private List<Column> widened(Column first, List<Column> among) {
        List<Column> key = new ArrayList<>(List.of(first));
        while (key.size() < Math.min(MAX_WIDTH, among.size())) {
            List<Long> distinct = distinct(key, among);
            long most = Collections.max(distinct);
            key.add(among.get(distinct.indexOf(most)));
            if (most == rows) {
                return key;
            }
        }
        return List.of();
    }

    /** Counts the sample's different values of a key with each of some further columns. */
    private List<Long> distinct(List<Column> key, List<Column> further) {
        SharedScan scan = new SharedScan(engine, sample, Grouping.NONE);
        List<Integer> counts = further.stream()
                .map(column -> scan.add("count(DISTINCT %s)"
                        .formatted(engine.dialect()
                                .hash(Stream.concat(key.stream(), Stream.of(column))
                                        .map(Column::sql)
                                        .toList()))))
                .toList();
        return counts.stream().map(count -> scan.count(Group.WHOLE, count)).toList();
    }

    /** Returns how many different keys both tables have, as a share of the smaller table. */
    private double paired(List<Column> key) {
        List<String> own = new ArrayList<>();
        List<String> other = new ArrayList<>();
        key.forEach(column -> target.find(column.name()).ifPresent(partner -> {
            own.add(column.against(partner).comparable(engine.dialect()));
            other.add(partner.against(column).comparable(engine.dialect()));
        }));
        return target.rows() == 0
                ? 1
                : engine.count("(SELECT %s FROM %s INTERSECT SELECT %s FROM %s)"
                                .formatted(
                                        engine.dialect().hash(own),
                                        source.relation(),
                                        engine.dialect().hash(other),
                                        target.relation()))
                        / (double) Math.min(source.rows(), target.rows());
    }
}
