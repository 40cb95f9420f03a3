package dq.measure.drift;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dq.RunException;
import dq.Words;
import dq.engine.Column;
import dq.engine.Table;
import dq.measure.Group;
import dq.measure.Grouping;
import dq.measure.MeasureContext;
import dq.measure.SharedScan;
import dq.measure.SqlLists;
import dq.measure.cause.RowSample;
import dq.measure.profile.NestedFields;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Takes a table's {@link Snapshot}. The engine counts the rows, nulls and repeats, hashes the content, and draws the
 * sample from which the other statistics come.
 */
final class Summarizer {
    /** In a sample of this size, chance moves a share by less than the least change that matters. */
    private static final int SAMPLE = 10_000;

    private static final int MAX_GROUPS = 200;

    /** How many sampled values are held at once. */
    private static final int MAX_CELLS = 500_000;

    private static final int MAX_LENGTH = 1000;

    private final MeasureContext context;
    private final Table table;
    private final NestedFields fields;
    private final Predicate<String> ignored;
    private final List<String> hashed;

    /** Plans the work, so it must be called before any measure is computed. */
    Summarizer(MeasureContext context, Table table, Grouping by, List<Column> columns, Predicate<String> ignored) {
        this.context = context;
        this.table = table;
        this.ignored = ignored;
        List<Column> watched = columns.stream()
                .filter(column -> column.present() && !ignored.test(column.name()))
                .toList();
        fields = NestedFields.planned(context, table, by, watched);
        hashed = watched.stream()
                .sorted(Comparator.comparing(Column::name))
                .map(column -> column.everyElement() ? context.dialect.listText(column.sql()) : column.sql())
                .toList();
    }

    Map<Group, Snapshot> snapshots(Grouping grouping) {
        SharedScan scan = new SharedScan(context.engine, table.relation(), grouping);
        int rows = scan.count();
        int content = scan.add(
                "sum(%s %% 2147483647)".formatted(context.dialect.hash(hashed.isEmpty() ? List.of(Table.ID) : hashed)));
        if (scan.rows().size() > MAX_GROUPS) {
            throw new RunException("by makes " + Words.number(scan.rows().size()) + " groups, and drift keeps at most "
                    + MAX_GROUPS + "; choose columns with fewer values");
        }
        Map<Group, Snapshot> snapshots = scan.read((group, row) ->
                new Snapshot(row.count(rows), String.valueOf(row.text(content)), new LinkedHashMap<>()));
        fields.all().stream()
                .filter(field -> !ignored.test(field.column().name()))
                .collect(groupingBy(NestedFields.Field::table, LinkedHashMap::new, Collectors.toList()))
                .forEach((own, siblings) -> summarize(own, siblings.get(0).grouping(grouping), siblings, snapshots));
        return snapshots;
    }

    private void summarize(
            Table own, Grouping grouping, List<NestedFields.Field> siblings, Map<Group, Snapshot> snapshots) {
        SharedScan scan = new SharedScan(context.engine, own.relation(), grouping);
        int rows = scan.count();
        List<Integer> present = siblings.stream()
                .map(field -> scan.add("count(" + field.column().sql() + ")"))
                .toList();
        long each = Math.min(SAMPLE, 20L * SAMPLE / Math.max(1, scan.rows().size()));
        String sample = context.materialize("""
                SELECT * FROM (SELECT *, count(*) OVER (%s) AS size FROM (SELECT %s AS id, %s FROM %s)) WHERE %s""".formatted(
                grouping.isWhole() ? "" : "PARTITION BY " + SqlLists.list(grouping.names()),
                Table.ID,
                SqlLists.list(SqlLists.concat(
                        SqlLists.aliased(grouping.forms(), "g"),
                        SqlLists.aliased(
                                siblings.stream()
                                        .map(field -> "substr(%s, 1, %s)"
                                                .formatted(field.column().sql(), MAX_LENGTH))
                                        .toList(),
                                "v"))),
                grouping.isWhole()
                        ? "(SELECT * FROM %s WHERE %s)"
                                .formatted(
                                        own.relation(),
                                        RowSample.drawn(Table.ID, each, String.valueOf(scan.count(Group.WHOLE, rows))))
                        : own.relation(),
                grouping.isWhole() ? "true" : RowSample.drawn("id", each, "size")));
        int width = (int) Math.max(1, MAX_CELLS / Math.max(1, context.engine.count(sample)));
        for (int from = 0; from < siblings.size(); from += width) {
            int first = from;
            List<Map<Group, Map<String, Long>>> counts = counts(
                    sample,
                    grouping,
                    SqlLists.names("v", siblings.size()).subList(from, Math.min(siblings.size(), from + width)));
            for (int i = 0; i < counts.size(); i++) {
                NestedFields.Field field = siblings.get(first + i);
                Map<Group, Map<String, Long>> values = counts.get(i);
                int cell = present.get(first + i);
                Map<Group, ColumnSummary> summaries = scan.read((group, row) -> ColumnSummary.of(
                        field.shape(),
                        field.depth() == 0 && table.hasSchema(),
                        row.count(rows),
                        row.count(rows) - row.count(cell),
                        values.getOrDefault(group, Map.of())));
                countRepeats(field, grouping, summaries);
                summaries.forEach((group, summary) -> requireNonNull(snapshots.get(group))
                        .columns()
                        .put(field.column().name(), summary));
            }
        }
    }

    /** Returns, for each column of the sample, how often each group has each value. */
    private List<Map<Group, Map<String, Long>>> counts(String sample, Grouping grouping, List<String> columns) {
        List<Map<Group, Map<String, Long>>> counts = columns.stream()
                .<Map<Group, Map<String, Long>>>map(column -> new HashMap<>())
                .toList();
        int width = grouping.forms().size();
        context.engine.query(
                "SELECT %s FROM %s".formatted(SqlLists.list(SqlLists.concat(grouping.names(), columns)), sample),
                row -> {
                    Group group = Group.at(row, width);
                    for (int i = 0; i < columns.size(); i++) {
                        String value = row.text(width + i);
                        if (value != null) {
                            counts.get(i)
                                    .computeIfAbsent(group, first -> new HashMap<>())
                                    .merge(value, 1L, Long::sum);
                        }
                    }
                });
        return counts;
    }

    /** A sample hardly ever has both copies of a value, so a column that looks unique in it is counted in full. */
    private void countRepeats(NestedFields.Field field, Grouping grouping, Map<Group, ColumnSummary> summaries) {
        if (field.shape() == NestedFields.Shape.SCALAR
                && summaries.values().stream()
                        .anyMatch(summary ->
                                summary.sampled() < summary.present() && 2 * summary.distinct() > summary.sampled())) {
            SharedScan scan = new SharedScan(context.engine, field.table().relation(), grouping);
            int distinct = scan.add("count(DISTINCT CASE WHEN %s IS NOT NULL THEN %s END)"
                    .formatted(
                            field.column().sql(),
                            context.dialect.hash(List.of(field.column().sql()))));
            summaries.replaceAll(
                    (group, summary) -> summary.withRepeats(summary.present() - scan.count(group, distinct)));
        }
    }
}
