package dq.sql;

import dq.config.ColumnRef;
import dq.engine.Column;
import dq.engine.Engine;
import dq.engine.Table;
import dq.result.Positions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** A view of a table through another relation, which has fewer rows or one more column. */
public final class TableView implements Table {
    private final Table base;
    private final String relation;
    private final long rows;
    private final long marginRows;

    /** Builds the same view on a version of the base table that includes rows from outside the window. */
    private final UnaryOperator<Table> rebuild;

    private TableView(Table base, String relation, long rows, long marginRows, UnaryOperator<Table> again) {
        this.base = base;
        this.relation = relation;
        this.rows = rows;
        this.marginRows = marginRows;
        this.rebuild = again;
    }

    public static Table ofAll(Table base, String relation, UnaryOperator<Table> again) {
        return new TableView(base, relation, base.rows(), base.marginRows(), again);
    }

    public static Table ofSome(Table base, String relation, Engine engine, UnaryOperator<Table> again) {
        long[] counts = new long[2];
        engine.query(
                "SELECT count(*), count(*) FILTER (WHERE %s) FROM %s"
                        .formatted(base.isWindow() ? MARGIN : "false", relation),
                row -> Arrays.setAll(counts, row::count));
        return new TableView(base, relation, counts[0], counts[1], again);
    }

    /** Returns the table behind any views. */
    public static Table underlying(Table table) {
        return table instanceof TableView view ? underlying(view.base) : table;
    }

    @Override
    public String source() {
        return base.source();
    }

    @Override
    public String relation() {
        return relation;
    }

    @Override
    public long rows() {
        return rows;
    }

    @Override
    public boolean hasSchema() {
        return base.hasSchema();
    }

    @Override
    public boolean hasTimes() {
        return base.hasTimes();
    }

    @Override
    public Set<String> hashed() {
        return base.hashed();
    }

    @Override
    public boolean isComputed() {
        return base.isComputed();
    }

    @Override
    public boolean toleratesMismatches() {
        return base.toleratesMismatches();
    }

    @Override
    public List<String> names() {
        return base.names();
    }

    @Override
    public List<Column> columns() {
        return base.columns();
    }

    @Override
    public Optional<Column> find(ColumnRef column) {
        return base.find(column);
    }

    @Override
    public Column column(ColumnRef column) {
        return base.column(column);
    }

    @Override
    public String missingColumnMessage(ColumnRef column) {
        return base.missingColumnMessage(column);
    }

    @Override
    public Positions positions() {
        return base.positions();
    }

    @Override
    public boolean isWindow() {
        return base.isWindow();
    }

    @Override
    public long marginRows() {
        return marginRows;
    }

    @Override
    public List<Pane> laterPanes() {
        return base.laterPanes();
    }

    @Override
    public Table withLaterPanes(Predicate<Pane> kept) {
        return new TableView(base.withLaterPanes(kept), relation, rows, marginRows, rebuild);
    }

    @Override
    public Table withCounterparts() {
        return isWindow() ? rebuild.apply(base.withCounterparts()) : this;
    }

    @Override
    public Table withUnmeasured() {
        return isWindow() ? rebuild.apply(base.withUnmeasured()) : this;
    }

    @Override
    public Table withEarlier(Duration lookback) {
        return isWindow() ? rebuild.apply(base.withEarlier(lookback)) : this;
    }
}
