package dq.sql;

import dq.Spelling;
import dq.UsageException;
import dq.Words;
import dq.config.ColumnRef;
import dq.config.Location;
import dq.engine.Column;
import dq.engine.Table;
import dq.result.Position;
import dq.result.Positions;
import dq.sql.analyze.Relation;
import dq.sql.parse.InvalidSqlException;
import dq.sql.parse.Names;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** A query's result as a table that rules can read. A row keeps the position of its source record, if it has one. */
public final class PreparedTable implements Table {
    private final Table base;
    private final MaterializedQuery answer;
    private final Location location;

    /** Runs the same query on a version of the base table that includes rows from outside the window. */
    private final UnaryOperator<Table> rebuild;

    public PreparedTable(Table base, MaterializedQuery answer, Location location, UnaryOperator<Table> again) {
        this.base = base;
        this.answer = answer;
        this.location = location;
        this.rebuild = again;
    }

    @Override
    public String source() {
        return base.source();
    }

    @Override
    public String relation() {
        return answer.relation;
    }

    @Override
    public long rows() {
        return answer.rows;
    }

    @Override
    public boolean hasSchema() {
        return answer.query.open().stream().allMatch(Table::hasSchema);
    }

    @Override
    public boolean hasTimes() {
        return base.hasTimes() && answer.query.origin().isPresent();
    }

    @Override
    public boolean toleratesMismatches() {
        return base.toleratesMismatches();
    }

    @Override
    public List<String> names() {
        return answer.columns.stream().map(Column::name).toList();
    }

    @Override
    public List<Column> columns() {
        return answer.columns;
    }

    @Override
    public Optional<Column> find(ColumnRef column) {
        try {
            return Names.find(column.name(), answer.columns, Column::name)
                    .map(found -> found.named(column.name()))
                    .or(() -> Optional.ofNullable(answer.paths.get(column.name())));
        } catch (InvalidSqlException e) {
            throw new UsageException(column.location().says(String.valueOf(e.getMessage())));
        }
    }

    @Override
    public Column column(ColumnRef column) {
        return find(column).orElseGet(() -> absent(column));
    }

    private Column absent(ColumnRef column) {
        boolean nested = names().stream()
                .anyMatch(name ->
                        Spelling.fold(column.name()).matches("(?s)" + Pattern.quote(Spelling.fold(name)) + "[.\\[].*"));
        if (answer.projection.isOptional(column) || (nested && rows() == 0)) {
            return Column.absent(column.name(), null);
        }
        if (nested && isWindow()) {
            answer.translation.warn("taken as null in this window: " + missingColumnMessage(column));
            return Column.absent(column.name(), null);
        }
        // If the query selected *, the source decides whether the column may be missing.
        return answer.query.open().stream()
                .filter(table ->
                        !nested && !table.hasSchema() && table.find(column).isEmpty())
                .findFirst()
                .map(table -> table.column(column))
                .orElseThrow(() -> new UsageException(column.location().says(missingColumnMessage(column))));
    }

    @Override
    public String missingColumnMessage(ColumnRef column) {
        return "the SQL on " + source() + " gives no column " + Words.quoted(column.name())
                + Spelling.hint(column.name(), names());
    }

    @Override
    public Positions positions() {
        long spread = answer.idStride;
        if (spread == 0) {
            String name = "SQL on " + source();
            return id -> new Position.InFile(name, "answer", id);
        }
        Positions origins = answer.query.origin().orElseThrow().table().positions();
        return id -> origins.of(id / spread);
    }

    @Override
    public boolean isWindow() {
        return base.isWindow();
    }

    @Override
    public long marginRows() {
        return answer.marginRows;
    }

    @Override
    public List<Pane> laterPanes() {
        return base.laterPanes();
    }

    @Override
    public Table withLaterPanes(Predicate<Pane> kept) {
        return new PreparedTable(base.withLaterPanes(kept), answer, location, rebuild);
    }

    @Override
    public Table withCounterparts() {
        return widened(base::withCounterparts);
    }

    /** Adds no rows if a record may give several, since every measure that asks for them can do without. */
    @Override
    public Table withUnmeasured() {
        return givesOneRowPerRecord() ? widened(base::withUnmeasured) : this;
    }

    private boolean givesOneRowPerRecord() {
        return answer.query.origin().map(Relation.Origin::once).orElse(false);
    }

    @Override
    public Table withEarlier(Duration lookback) {
        return widened(() -> base.withEarlier(lookback));
    }

    /** Reruns the query with a margin. Windows identify rows by offset, so a record may give at most one row. */
    private Table widened(Supplier<Table> wider) {
        if (!isWindow()) {
            return this;
        }
        if (!givesOneRowPerRecord()) {
            throw new UsageException(
                    location.says(
                            "a measure looks at " + source()
                                    + " beyond its window, so prepare must give one row at most for each record: no explode, join, union or GROUP BY"));
        }
        return rebuild.apply(wider.get());
    }
}
