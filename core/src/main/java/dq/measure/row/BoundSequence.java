package dq.measure.row;

import dq.RunException;
import dq.Words;
import dq.engine.BadRowsQuery;
import dq.engine.Column;
import dq.engine.Dialect;
import dq.engine.PairFunction;
import dq.engine.Table;
import dq.measure.BoundMeasure;
import dq.measure.Carryover;
import dq.measure.Group;
import dq.measure.Grouping;
import dq.measure.MeasureContext;
import dq.measure.SharedScan;
import dq.measure.SqlLists;
import dq.measure.SummaryText;
import dq.result.BadRecord;
import dq.result.Metric;
import dq.result.Metrics;
import dq.result.Position;
import dq.result.Positions;
import dq.result.Summary;
import dq.result.mask.Digest;
import dq.value.ColumnType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts and lists the gaps of a {@link Sequence}. A gap belongs to the row with the first number after it. */
final class BoundSequence implements BoundMeasure {
    /** A stream's checkpoint holds one number for each sequence. */
    private static final int MAX_CARRIED = 100_000;

    private final MeasureContext context;
    private final Table table;
    private final Carryover.Sequence sequence;
    private final Column column;
    private final List<Column> per;
    private final Grouping by;
    private final List<String> keys;
    private @Nullable String marked;

    BoundSequence(
            MeasureContext context,
            Table table,
            Carryover.Sequence sequence,
            Column column,
            List<Column> per,
            Grouping by) {
        this.context = context;
        this.table = table;
        this.sequence = sequence;
        this.column = column;
        this.per = per.isEmpty()
                ? List.of(Column.absent("", null))
                : per.stream()
                        .map(each ->
                                table.isWindow() && context.mask.reaches(each.name()) ? digested(each, context) : each)
                        .toList();
        this.by = by;
        keys = SqlLists.names("k", this.per.size());
    }

    private record DigestFunction(Digest digest) implements PairFunction {
        @Override
        public @Nullable String apply(@Nullable String text, @Nullable String unused) {
            return text == null ? null : digest.of(text);
        }
    }

    /** A stream's checkpoint holds each sequence's key, so a masked key is measured by its digest. */
    private static Column digested(Column column, MeasureContext context) {
        String sql = context.dialect.apply(
                new DigestFunction(context.mask.digest()),
                column.comparable(context.dialect),
                context.dialect.literal(null));
        return new Column(column.name(), column.path(), column.root(), sql, ColumnType.Simple.STRING, false);
    }

    /** Returns the rows with their number {@code n}, their sequence's key, and that key's texts {@code r0, r1, …}. */
    private String rows() {
        Dialect dialect = context.dialect.on(column);
        Grouping key = Grouping.of(per, context.dialect);
        return "(SELECT %s, %s AS n, %s AS own, %s AS part%s%s%s FROM %s)"
                .formatted(
                        Table.ID,
                        dialect.integer("(" + dialect.comparable(column.sql(), null) + ")"),
                        table.isWindow() ? "NOT " + Table.MARGIN : "true",
                        table.partition(),
                        SqlLists.more(SqlLists.aliased(key.forms(), "k")),
                        SqlLists.more(SqlLists.aliased(key.labels(), "r")),
                        SqlLists.more(by.select()),
                        table.relation());
    }

    /** Returns each sequence's highest number in each partition in earlier windows, as {@code carried}. */
    private String earlier() {
        Dialect dialect = context.dialect;
        List<String> texts = SqlLists.names("r", per.size());
        List<String> values = new ArrayList<>();
        values.add("(CAST(NULL AS BIGINT), 0%s)"
                .formatted(SqlLists.more(Collections.nCopies(per.size(), dialect.literal(null)))));
        context.carryover
                .earlier(sequence)
                .forEach(highest -> values.add("(%s, %s%s)"
                        .formatted(
                                highest.number(),
                                highest.partition(),
                                SqlLists.more(highest.per().stream()
                                        .map(dialect::literal)
                                        .toList()))));
        List<String> forms = IntStream.range(0, per.size())
                .mapToObj(i -> dialect.comparable(
                        texts.get(i), per.get(i).against(per.get(i)).type()))
                .toList();
        return "(SELECT carried, part%s%s FROM (VALUES %s) AS saved(carried, part%2$s) WHERE carried IS NOT NULL)"
                .formatted(SqlLists.more(SqlLists.aliased(forms, "k")), SqlLists.more(texts), SqlLists.list(values));
    }

    /** Returns the rows that follow a gap, with the number {@code previous} before it, or that are out of order. */
    private String marked() {
        if (marked == null) {
            marked = context.materialize("""
                    SELECT * FROM (
                      SELECT *, CASE WHEN n > lowest AND n <= highest AND CAST(n AS DECIMAL(38, 0)) - previous > 1
                                     THEN CAST(n AS DECIMAL(38, 0)) - previous - 1 END AS skipped
                      FROM (SELECT s.*,
                          coalesce(carried, min(CASE WHEN own THEN n END) OVER (PARTITION BY %1$s)) AS lowest,
                          max(CASE WHEN own THEN n END) OVER (PARTITION BY %1$s) AS highest,
                          greatest(carried, lag(n) OVER (PARTITION BY %1$s ORDER BY n, NOT own, %2$s)) AS previous,
                          own AND n < greatest(carried_here, max(CASE WHEN own THEN n END) OVER (
                            PARTITION BY %1$s, s.part ORDER BY %2$s ROWS UNBOUNDED PRECEDING)) AS behind
                        FROM (SELECT s.*, carried AS carried_here FROM %3$s s LEFT JOIN %4$s t ON %5$s AND s.part = t.part) s
                        LEFT JOIN (SELECT %6$s, max(carried) AS carried FROM %4$s GROUP BY %6$s) t ON %5$s
                        WHERE n IS NOT NULL))
                    WHERE skipped IS NOT NULL OR behind""".formatted(
                            SqlLists.list(keys.stream().map(key -> "s." + key).toList()),
                            Table.ID,
                            rows(),
                            earlier(),
                            SqlLists.same(keys),
                            SqlLists.list(keys)));
            if (table.isWindow()) {
                carryOn();
            }
        }
        return marked;
    }

    private void carryOn() {
        List<String> texts = SqlLists.names("r", per.size());
        String columns = SqlLists.more(SqlLists.concat(keys, texts));
        List<Carryover.Highest> highest = new ArrayList<>();
        context.engine.query(
                """
                SELECT max(n), part%s
                        FROM (SELECT n, part%s FROM %s WHERE own AND n IS NOT NULL UNION ALL SELECT carried, part%2$s FROM %s)
                        GROUP BY %s, part ORDER BY %5$s, part LIMIT %s""".formatted(
                        SqlLists.more(
                                texts.stream().map(text -> "min(" + text + ")").toList()),
                        columns,
                        rows(),
                        earlier(),
                        SqlLists.list(keys),
                        MAX_CARRIED + 1),
                row -> highest.add(
                        new Carryover.Highest(row.texts(2, 2 + per.size()), (int) row.count(1), row.count(0))));
        if (highest.size() > MAX_CARRIED) {
            throw new RunException("per makes more than " + Words.number(MAX_CARRIED)
                    + " sequences, which is more than a stream carries from window to window");
        }
        context.carryover.advance(sequence, highest);
    }

    @Override
    public Supplier<Map<Group, Metrics>> plan(Grouping asked) {
        Grouping grouping = asked.isWhole() ? asked : by.carried();
        return () -> {
            SharedScan all = new SharedScan(context.engine, "(SELECT * FROM %s WHERE own)".formatted(rows()), grouping);
            int total = all.count();
            int invalid = all.countIf("n IS NULL");
            SharedScan found = new SharedScan(context.engine, marked(), grouping);
            int gaps = found.add("count(skipped)");
            int skipped = found.add("sum(skipped)");
            int behind = found.countIf("behind");
            context.carryover.requireLaterRows(
                    table.source(), () -> found.rows().values().stream().anyMatch(row -> row.count(gaps) > 0));
            return all.read((group, row) -> {
                Metric numbers = Metric.of(Optional.ofNullable(found.rows().get(group))
                        .map(sums -> sums.decimal(skipped))
                        .orElse(BigDecimal.ZERO));
                return new Metrics()
                        .put("total", row.count(total))
                        .put("bad", numbers)
                        .put("gaps", found.count(group, gaps))
                        .put("skipped", numbers)
                        .put("outOfOrder", found.count(group, behind))
                        .put("invalid", row.count(invalid));
            });
        };
    }

    @Override
    public Summary summary(Metrics metrics) {
        long gaps = metrics.count("gaps");
        List<String> details = new ArrayList<>();
        if (gaps > 0) {
            details.add(Words.amount(metrics.number("skipped").orElseThrow()) + " skipped");
        }
        if (metrics.count("outOfOrder") > 0) {
            details.add(Words.number(metrics.count("outOfOrder")) + " out of order");
        }
        if (metrics.count("invalid") > 0) {
            details.add(Words.count(metrics.count("invalid"), "row") + " without a whole number");
        }
        return new Summary(gaps == 0 ? "no gaps" : Words.count(gaps, "gap"), details);
    }

    @Override
    public long badRecordCount(Metrics metrics) {
        return metrics.count("gaps");
    }

    @Override
    public void badRecords(Selector pick, Consumer<BadRecord> records) {
        String sql = """
                SELECT g.%1$s, t.%2$s, g.previous, g.n%3$s
                FROM (SELECT * FROM %4$s WHERE skipped IS NOT NULL AND %5$s) g JOIN %6$s t ON t.%1$s = g.%1$s ORDER BY 1%7$s""".formatted(
                        Table.ID,
                        Table.RECORD,
                        SqlLists.more(SqlLists.names("g.r", per.size())),
                        marked(),
                        pick.filter(by.carried(), context.dialect),
                        table.relation(),
                        pick.limit());
        String name = column.name();
        List<Column> shown = sequence.columns().size() > 1 ? per : List.of();
        Positions positions = table.positions();
        new BadRowsQuery(sql, row -> {
                    Position position = positions.of(row.count(0));
                    String description = position + "  "
                            + (SummaryText.values(shown, row, 4) + "  " + name + " jumps from " + row.text(2) + " to "
                                            + row.text(3))
                                    .strip();
                    List<BadRecord.Cell> cells = new ArrayList<>(SummaryText.cells(shown, row, 4));
                    cells.add(new BadRecord.Cell(name, row.text(3), null));
                    return BadRecord.of(
                            "gap", List.of(name), BadRecord.Located.of(position, row.text(1)), cells, description);
                })
                .copy(context.engine, records);
    }
}
