package dq.measure.accuracy;

import static java.util.stream.Collectors.joining;

import dq.Words;
import dq.config.Thresholds;
import dq.engine.BadRowsQuery;
import dq.engine.ChangeColumns;
import dq.engine.Column;
import dq.engine.Table;
import dq.measure.BoundMeasure;
import dq.measure.Group;
import dq.measure.Grouping;
import dq.measure.MeasureContext;
import dq.measure.SharedScan;
import dq.measure.SqlLists;
import dq.measure.SummaryText;
import dq.measure.accuracy.ColumnMapping.Pair;
import dq.measure.accuracy.ComparedRows.Compared;
import dq.measure.cause.BadRows;
import dq.measure.cause.ChangedValues;
import dq.result.BadRecord;
import dq.result.Cause;
import dq.result.Metric;
import dq.result.Metrics;
import dq.result.Samples;
import dq.result.Summary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counts and lists the findings of a {@link RowMatcher}: the changed, missing and extra rows. A changed or missing row
 * counts in the group of its source row, and an extra row in the group of its target row.
 */
final class BoundAccuracy implements BoundMeasure {
    /** The members of a {@link RowMatcher} that this class needs, under the same names. */
    record Pairing(boolean keyed, List<Pair> identity, List<Compared> changeable, Supplier<Findings> findings) {}

    private static final int MAX_LISTED_IDS = 100;
    private static final String CHANGED = Findings.CHANGED;
    private static final String MISSING = Findings.MISSING;
    private static final String EXTRA = Findings.EXTRA;

    private final MeasureContext context;
    private final Table source;
    private final Table target;
    private final Pairing comparison;
    private final Grouping by;

    /** The grouping of target rows. It is empty if the target lacks a column of {@code by}. */
    private final Grouping targetBy;

    private @Nullable Findings findings;

    BoundAccuracy(MeasureContext context, ColumnMapping tables, Pairing comparison, Grouping by, List<Pair> byPairs) {
        this.context = context;
        this.comparison = comparison;
        source = tables.source;
        target = tables.target;
        this.by = byPairs.isEmpty()
                ? by
                : Grouping.of(byPairs.stream().map(Pair::source).toList(), context.dialect);
        targetBy = Grouping.of(byPairs.stream().map(Pair::target).toList(), context.dialect);
    }

    private Findings findings() {
        if (findings == null) {
            findings = comparison.findings().get();
        }
        return findings;
    }

    /** Returns the tables in which to look for the rows of the findings. */
    private IdenticalRows.Rest searched() {
        return Objects.requireNonNullElse(findings().rest(), new IdenticalRows.Rest(source, target));
    }

    /** Returns a query for some findings with their grouping columns. */
    private String grouped(String rows) {
        String found = "SELECT f.*, g.* FROM %s f JOIN (SELECT %s%s FROM %s) g ON g.%2$s = f.%s";
        String sources = found.formatted(rows, Table.ID, SqlLists.more(by.select()), source.relation(), "sid");
        String extras = found.formatted(
                rows, Table.ID, SqlLists.more(targetBy.select()), target.relation(), "tid WHERE " + EXTRA);
        return "(" + sources + (targetBy.isWhole() ? "" : " UNION ALL " + extras) + ")";
    }

    private SharedScan scan(String rows, Grouping grouping) {
        return grouping.isWhole()
                ? new SharedScan(context.engine, rows, grouping)
                : new SharedScan(context.engine, grouped(rows), by.carried());
    }

    @Override
    public Supplier<Map<Group, Metrics>> plan(Grouping grouping) {
        SharedScan totals = context.scan(source, grouping.isWhole() ? grouping : by);
        int total = totals.count();
        return () -> {
            SharedScan found = scan(findings().bad(), grouping);
            Map<String, Tally> others = new LinkedHashMap<>();
            findings().others().forEach((metric, rows) -> others.put(metric, Tally.of(scan(rows, grouping))));
            Optional<Tally> inFlight = Optional.ofNullable(others.get(Findings.IN_FLIGHT));
            int changed = found.countIf(CHANGED);
            int missing = found.countIf(MISSING);
            int extra = found.countIf(EXTRA);
            List<Integer> differing = SqlLists.names(
                            "d", comparison.changeable().size())
                    .stream()
                    .map(found::countIf)
                    .toList();
            Set<Group> groups = new HashSet<>(totals.rows().keySet());
            groups.addAll(found.rows().keySet());
            Map<Group, Metrics> metrics = new HashMap<>();
            for (Group group : groups) {
                Metrics columns = new Metrics();
                for (int i = 0; i < differing.size(); i++) {
                    columns.put(
                            comparison.changeable().get(i).pair().source().name(),
                            found.count(group, differing.get(i)));
                }
                Metric extras = grouping.isWhole() || !targetBy.isWhole()
                        ? Metric.of(found.count(group, extra))
                        : Metric.UNDEFINED;
                Metrics counts = metrics(
                        totals.count(group, total),
                        inFlight.map(tally -> tally.scan().count(group, tally.sourceRows()))
                                .orElse(0L),
                        found.count(group, changed),
                        found.count(group, missing),
                        extras);
                others.forEach(
                        (metric, tally) -> counts.put(metric, tally.scan().count(group, tally.sum())));
                metrics.put(group, counts.put("changedColumns", columns));
            }
            return metrics;
        };
    }

    /** The aggregates of one of {@link Findings#others}. */
    private record Tally(SharedScan scan, int sum, int sourceRows) {
        static Tally of(SharedScan scan) {
            return new Tally(scan, scan.add("sum(n)"), scan.add("count(sid)"));
        }
    }

    /** Builds the metrics. A source row that is in flight is neither matched nor bad. */
    private static Metrics metrics(long total, long inFlight, long changed, long missing, Metric extra) {
        long matched = total - inFlight - changed - missing;
        return new Metrics()
                .put("total", total)
                .put("bad", changed + missing)
                .put("matched", matched)
                .put("changed", changed)
                .put("missing", missing)
                .put("miss", changed + missing)
                .put("extra", extra)
                .put("matchedFraction", Metric.of(matched / (double) (total - inFlight)));
    }

    @Override
    public Summary summary(Metrics metrics) {
        List<String> details = new ArrayList<>();
        if (metrics.count("bad") + metrics.count("extra") > 0) {
            details.add(Words.number(metrics.count("changed")) + " changed"
                    + SummaryText.worstColumns(metrics.nested("changedColumns")));
            details.add(Words.number(metrics.count("missing")) + " missing");
            details.add(Words.number(metrics.count("extra")) + " extra");
        }
        findings().others().keySet().stream()
                .filter(metric -> metrics.count(metric) > 0)
                .forEach(metric -> details.add(Words.number(metrics.count(metric)) + " " + metric.replace("F", " f")));
        long judged = metrics.count("matched") + metrics.count("bad");
        return new Summary(
                judged > 0
                        ? Words.percent(metrics.count("matched"), judged) + " matched"
                        : metrics.count("total") == 0 ? "no rows" : "no row settled",
                details);
    }

    @Override
    public long badRecordCount(Metrics metrics) {
        return metrics.count("bad") + metrics.count("extra") + metrics.count(Findings.REORDERED);
    }

    @Override
    public void badRecords(Selector pick, Consumer<BadRecord> records) {
        List<String> flags = SqlLists.names("d", comparison.changeable().size());
        String reordered = findings().others().get(Findings.REORDERED);
        // A reordered version is listed as a pair of rows in which no column differs.
        String chosen = reordered == null
                ? findings().bad()
                : "(SELECT * FROM %s UNION ALL SELECT sid, tid%s FROM %s)"
                        .formatted(
                                findings().bad(), SqlLists.more(Collections.nCopies(flags.size(), "false")), reordered);
        if (pick.sample()) {
            // Fetch a few records of each kind, since any kind may have caused the failure.
            String from = pick.group() == null ? chosen : grouped(chosen);
            String differs = SqlLists.any(flags);
            chosen = Stream.of(CHANGED + " AND " + differs, MISSING, EXTRA, CHANGED + " AND NOT " + differs)
                    .limit(reordered == null ? 3 : 4)
                    .map(kind -> "(SELECT * FROM %s WHERE %s AND %s ORDER BY sid, tid%s)"
                            .formatted(from, kind, pick.filter(by.carried(), context.dialect), pick.limit()))
                    .collect(joining(" UNION ALL ", "(", ")"));
        }
        list(chosen, records);
    }

    /** Shows a few unknown values, unless there are bad records to show. */
    @Override
    public List<String> preview(Thresholds thresholds) {
        String unknown = findings().others().get(Findings.UNKNOWN);
        List<String> lines = new ArrayList<>();
        if (unknown != null
                && context.engine.count(findings().bad()) == 0
                && !findings().others().containsKey(Findings.REORDERED)) {
            list(
                    "(SELECT * FROM %s ORDER BY sid LIMIT %s)".formatted(unknown, Samples.SHOWN),
                    context.mask.before(record -> lines.add(record.description())));
        }
        if (!lines.isEmpty()) {
            lines.add("Debezium left such a value out of the event, or the event is older than the column");
        }
        return lines;
    }

    private void list(String chosen, Consumer<BadRecord> records) {
        List<String> shown = new ArrayList<>();
        comparison
                .identity()
                .forEach(pair -> shown.add("CASE WHEN %s THEN %s ELSE %s END"
                        .formatted(EXTRA, pair.target().in("t"), pair.source().in("s"))));
        for (int i = 0; i < comparison.changeable().size(); i++) {
            Pair pair = comparison.changeable().get(i).pair();
            // The driver decodes every value that it fetches, so leave out those that do not differ.
            String ifDiffering = "CASE WHEN f.d" + i + " THEN %s END";
            shown.add("f.d" + i);
            shown.add(ifDiffering.formatted(pair.source().in("s")));
            shown.add(ifDiffering.formatted(pair.target().in("t")));
        }
        shown.add(
                "CASE WHEN %s THEN %s ELSE %s END".formatted(EXTRA, deletedKey(target, "t"), deletedKey(source, "s")));

        String sql = """
                SELECT sid, tid, s.%1$s, t.%1$s%2$s
                FROM %3$s f LEFT JOIN %4$s s ON s.%6$s = sid LEFT JOIN %5$s t ON t.%6$s = tid
                ORDER BY sid NULLS LAST, tid""".formatted(
                        Table.RECORD,
                        SqlLists.more(shown),
                        chosen,
                        narrowed(searched().source(), chosen, "sid"),
                        narrowed(searched().target(), chosen, "tid"),
                        Table.ID);
        FindingReader reader = new FindingReader(
                source.positions(),
                target.positions(),
                target.source(),
                comparison.keyed(),
                comparison.identity().stream().map(Pair::source).toList(),
                comparison.changeable().stream()
                        .map(column -> column.pair().source().name())
                        .toList());
        new BadRowsQuery(sql, reader).copy(context.engine, records);
    }

    /** Returns the chosen rows, so that no join holds the whole table. A scan skips row groups only for OR. */
    private String narrowed(Table table, String chosen, String id) {
        String among = ComparedRows.among(table.relation(), chosen, id);
        if (!table.isComputed()) {
            return among;
        }
        List<String> ids = new ArrayList<>();
        context.engine.query(
                "SELECT %1$s FROM %2$s WHERE %1$s IS NOT NULL LIMIT %3$s".formatted(id, chosen, MAX_LISTED_IDS),
                row -> ids.add(Table.ID + " = " + row.count(0)));
        return ids.size() == MAX_LISTED_IDS
                ? among
                : "(SELECT * FROM %s WHERE %s)".formatted(table.relation(), SqlLists.any(ids));
    }

    @Override
    public Optional<List<BadRows>> badRows(Metrics metrics) {
        String bad = findings().bad();
        List<ChangedValues.Changed> changed = new ArrayList<>();
        for (int i = 0; i < comparison.changeable().size(); i++) {
            Pair pair = comparison.changeable().get(i).pair();
            long rows = metrics.nested("changedColumns").count(pair.source().name());
            if (rows > 0) {
                changed.add(new ChangedValues.Changed(pair.source(), pair.target(), "d" + i, rows));
            }
        }
        List<BadRows.Fault> faults = new ArrayList<>(List.of(unpaired("missing", MISSING, MISSING)));
        String rows = "(SELECT sid AS %s, tid FROM %s WHERE sid IS NOT NULL)".formatted(Table.ID, bad);
        if (!changed.isEmpty()) {
            ChangedValues values =
                    new ChangedValues(context, searched().source(), searched().target(), bad, changed);
            faults.addAll(values.faults(MISSING, this::identities));
            rows = "(SELECT * FROM %s LEFT JOIN %s ON sid = %s)".formatted(rows, values.labelled, Table.ID);
        }
        List<BadRows> all = new ArrayList<>(List.of(
                new BadRows(source, rows, faults),
                new BadRows(
                        target,
                        "(SELECT tid AS %s FROM %s WHERE %s)".formatted(Table.ID, bad, EXTRA),
                        List.of(unpaired("extra", EXTRA, "true")))));
        Optional.ofNullable(findings().others().get(Findings.REORDERED))
                .ifPresent(reordered -> all.add(new BadRows(
                        source,
                        "(SELECT sid AS %s FROM %s)".formatted(Table.ID, reordered),
                        List.of(fault(Findings.REORDERED)))));
        return Optional.of(all);
    }

    /** Returns the fault of the rows that have no partner, with the first of them as its example. */
    private BadRows.Fault unpaired(String reason, String kind, String condition) {
        List<String> example = new ArrayList<>(List.of(""));
        list(
                "(SELECT * FROM %s WHERE %s ORDER BY sid, tid LIMIT 1)"
                        .formatted(findings().bad(), kind),
                record ->
                        example.set(0, record.description().replaceFirst("(?s)^(.*)  " + reason + " .* \\(", "$1  (")));
        return new BadRows.Fault(Cause.of(reason, null, "").shownBy(example.get(0)), condition, Set.of());
    }

    private Map<Long, String> identities(Set<Long> ids) {
        List<Column> key = comparison.identity().stream().map(Pair::source).toList();
        Map<Long, String> identities = new HashMap<>();
        context.engine.query(
                "SELECT %s%s FROM %s WHERE %1$s IN (%s)"
                        .formatted(
                                Table.ID,
                                SqlLists.more(key.stream().map(Column::sql).toList()),
                                searched().source().relation(),
                                ids.stream().map(String::valueOf).collect(joining(", "))),
                row -> identities.put(row.count(0), SummaryText.values(key, row, 1)));
        return identities;
    }

    private static String deletedKey(Table table, String alias) {
        return alias + "." + table.find(ChangeColumns.DELETED).map(Column::sql).orElse(Table.NOTHING);
    }
}
