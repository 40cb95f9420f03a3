package dq.measure.row;

import static java.util.stream.Collectors.toSet;

import dq.Words;
import dq.config.MetricNames;
import dq.engine.BadRowsQuery;
import dq.engine.Column;
import dq.engine.Dialect;
import dq.engine.Row;
import dq.engine.Table;
import dq.measure.BoundMeasure;
import dq.measure.Group;
import dq.measure.Grouping;
import dq.measure.MeasureContext;
import dq.measure.SharedScan;
import dq.measure.SqlLists;
import dq.measure.SummaryText;
import dq.measure.cause.BadRows;
import dq.result.BadRecord;
import dq.result.Cause;
import dq.result.Metrics;
import dq.result.Position;
import dq.result.Positions;
import dq.result.Summary;
import dq.result.Verdict;
import dq.sql.Condition;
import dq.sql.Translator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A bound measure that checks each row on its own, column by column. Completeness, schema and validity use it. */
final class RowCheck implements BoundMeasure {
    /**
     * One way in which a value can be wrong.
     *
     * @param test builds the SQL condition for this fault from the SQL for the value's text; null counts as false
     */
    record Fault(UnaryOperator<String> test, String words) {}

    /** A column and its possible faults, in the order in which they are tested. */
    record Rule(Column column, List<Fault> faults) {}

    /** The metric names for the good and the bad rows. The second name is also the reason given in bad records. */
    record Names(String good, String bad) {}

    static final Fault MISSING = new Fault(text -> text + " IS NULL", "is missing");

    static final Fault NO_ARRAY =
            new Fault(text -> text + " = " + Table.NO_ARRAY, "meets a value that is not an array");

    private final Table table;
    private final Grouping by;
    private final MeasureContext context;
    private final Names names;
    private final List<Rule> rules;
    private final String unmet;

    /** The columns that the {@code require} condition refers to. */
    private final List<Column> concerned;

    private final Verdict caveats;

    /** Creates the check. If a condition is required, the table must have its value in {@link Translator#HOLDS}. */
    RowCheck(
            Table table,
            Grouping by,
            MeasureContext context,
            Names names,
            List<Rule> rules,
            Optional<Condition> required,
            Verdict caveats) {
        this.caveats = caveats;
        unmet = required.map(condition -> "NOT " + Translator.HOLDS).orElse("false");
        concerned = required.map(condition -> condition.columns(table)).orElse(List.of());
        this.table = table;
        this.by = by;
        this.context = context;
        this.names = names;
        this.rules = rules;
    }

    /** Returns SQL for the index of a row's first fault in the rule's column, which is null if there is no fault. */
    private String faultOf(Rule rule) {
        Column column = rule.column();
        StringBuilder cases = new StringBuilder();
        for (int i = 0; i < rule.faults().size(); i++) {
            UnaryOperator<String> test = rule.faults().get(i).test();
            String found =
                    column.everyElement() ? context.dialect.anyElement(column.sql(), test) : test.apply(column.sql());
            if (!found.equals("false")) {
                cases.append(" WHEN ").append(found).append(" THEN ").append(i);
            }
        }
        return cases.isEmpty() ? Dialect.nullOf("INT") : "CASE" + cases + " END";
    }

    @Override
    public Supplier<Map<Group, Metrics>> plan(Grouping grouping) {
        SharedScan scan = context.scan(table, grouping);
        List<String> faults =
                rules.stream().map(rule -> scan.let(0, faultOf(rule))).toList();
        List<Integer> byColumn =
                faults.stream().map(fault -> scan.add("count", fault)).toList();
        int total = scan.count();
        int bad = scan.countIf(SqlLists.any(SqlLists.concat(
                List.of(unmet),
                faults.stream()
                        .filter(fault -> !Dialect.isNull(fault))
                        .map(fault -> fault + " IS NOT NULL")
                        .toList())));
        int unmetRows = scan.countIf(unmet);
        return () -> scan.read((group, row) -> {
            Metrics columns = new Metrics();
            for (int i = 0; i < rules.size(); i++) {
                columns.put(rules.get(i).column().name(), row.count(byColumn.get(i)));
            }
            Metrics metrics = new Metrics()
                    .put("total", row.count(total))
                    .put("bad", row.count(bad))
                    .put(names.good(), row.count(total) - row.count(bad))
                    .put(names.bad(), row.count(bad));
            if (!rules.isEmpty() && !unmet.equals("false")) {
                metrics.put(MetricNames.UNMET, row.count(unmetRows));
            }
            return names.equals(Validity.NAMES) ? metrics : metrics.put("columns", columns);
        });
    }

    @Override
    public Verdict caveats() {
        return caveats;
    }

    @Override
    public Summary summary(Metrics metrics) {
        long total = metrics.count("total");
        long bad = metrics.count("bad");
        String which = Words.number(bad) + " " + names.bad().replace("nonC", "non-c")
                + SummaryText.worstColumns(metrics.nested("columns"));
        return new Summary(
                Words.percent(total - bad, total) + " " + names.good(), bad == 0 ? List.of() : List.of(which));
    }

    @Override
    public void badRecords(Selector pick, Consumer<BadRecord> records) {
        List<String> faults = SqlLists.names("f", rules.size());
        List<String> values = rules.stream()
                .map(Rule::column)
                .map(column -> column.everyElement() ? context.dialect.listText(column.sql()) : column.sql())
                .toList();
        String sql = """
                SELECT %s, %s%s%s, %s%s
                FROM (SELECT *%s FROM %s WHERE %s)
                WHERE %s OR %s ORDER BY 1%s""".formatted(
                Table.ID,
                Table.RECORD,
                SqlLists.more(faults),
                SqlLists.more(values),
                unmet,
                SqlLists.more(concerned.stream().map(Column::sql).toList()),
                SqlLists.more(SqlLists.aliased(rules.stream().map(this::faultOf).toList(), "f")),
                table.relation(),
                pick.filter(by, context.dialect),
                unmet,
                SqlLists.any(
                        faults.stream().map(fault -> fault + " IS NOT NULL").toList()),
                pick.limit());
        FaultReader reader = new FaultReader(
                table.positions(),
                names.bad(),
                rules.stream().map(Rule::column).toList(),
                rules.stream()
                        .map(rule -> rule.faults().stream().map(Fault::words).toList())
                        .toList(),
                concerned);
        new BadRowsQuery(sql, reader).copy(context.engine, records);
    }

    @Override
    public Optional<List<BadRows>> badRows(Metrics metrics) {
        List<BadRows.Fault> faults = new ArrayList<>();
        List<String> any = new ArrayList<>(List.of("unmet"));
        for (int i = 0; i < rules.size(); i++) {
            Rule rule = rules.get(i);
            any.add("e" + i + " IS NOT NULL");
            for (int j = 0; j < rule.faults().size(); j++) {
                String detail = rule.faults()
                        .get(j)
                        .words()
                        .replaceFirst("^is ", "")
                        .replaceFirst("^does not match", "no match for")
                        .replace(NO_ARRAY.words(), "not in an array");
                faults.add(new BadRows.Fault(
                        Cause.of(names.bad(), rule.column().name(), detail),
                        "e" + i + " = " + j,
                        Set.of(rule.column().path())));
            }
        }
        faults.add(new BadRows.Fault(
                Cause.of(names.bad(), null, ""),
                "unmet",
                concerned.stream().map(Column::path).collect(toSet())));
        String relation = context.materialize("SELECT * FROM (SELECT %s, %s AS unmet%s FROM %s) WHERE %s"
                .formatted(
                        Table.ID,
                        unmet,
                        SqlLists.more(SqlLists.aliased(
                                rules.stream().map(this::faultOf).toList(), "e")),
                        table.relation(),
                        SqlLists.any(any)));
        return Optional.of(List.of(new BadRows(table, relation, faults)));
    }

    /** Turns query rows into bad records. {@code faults} holds the fault messages of each checked column. */
    private record FaultReader(
            Positions positions, String reason, List<Column> checked, List<List<String>> faults, List<Column> concerned)
            implements BadRowsQuery.Reader {
        @Override
        public BadRecord read(Row row) {
            List<String> columns = new ArrayList<>();
            List<String> complaints = new ArrayList<>();
            List<BadRecord.Cell> cells = new ArrayList<>();
            for (int i = 0; i < checked.size(); i++) {
                if (row.text(2 + i) != null) {
                    Column column = checked.get(i);
                    String fault = faults.get(i).get((int) row.count(2 + i));
                    columns.add(column.name());
                    cells.add(new BadRecord.Cell(column.name(), row.text(2 + checked.size() + i), null));
                    complaints.add(column.name() + complaint(column, row.text(2 + checked.size() + i), fault));
                }
            }
            int last = 2 + 2 * checked.size();
            if (row.flag(last)) {
                cells.addAll(SummaryText.cells(concerned, row, last + 1));
                complaints.add((SummaryText.values(concerned, row, last + 1) + "  does not meet require").strip());
            }
            Position position = positions.of(row.count(0));
            return BadRecord.of(
                    reason,
                    columns,
                    BadRecord.Located.of(position, row.text(1)),
                    cells,
                    position + "  " + SummaryText.few(complaints, " · "));
        }

        /** Returns the text after the column's name. A null in a list marks an absent value, and is not an element. */
        private static String complaint(Column column, @Nullable String value, String fault) {
            if (value == null || fault.equals(NO_ARRAY.words())) {
                return " " + fault;
            }
            if (!column.everyElement()) {
                return ": " + Words.quoted(value) + " " + fault;
            }
            if (fault.equals(MISSING.words())) {
                return " " + fault + (value.equals("[null]") ? "" : " from an element");
            }
            return ": one of " + Words.shortened(value.replaceFirst(",null]$", "]")) + " " + fault;
        }
    }
}
