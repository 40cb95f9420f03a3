package dq.engine;

import dq.config.ColumnRef;
import dq.config.Location;
import dq.result.Positions;
import dq.result.Window;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A source's rows as measures see them: a relation of text columns, which looks the same for every kind of source. In a
 * stream, a table holds one window and may have a margin: rows from outside the window, kept for comparison.
 */
public interface Table {
    /** The column of unique BIGINT row ids, which follow the order of the rows in a file or partition. */
    String ID = "_id";

    /** The column with the whole record, for {@link BadRecord.Located#of}. It is null unless the {@link Projection} asks for it. */
    String RECORD = "_record";

    /** The column with the Kafka timestamp (in a window, the record's time) in epoch millis; null unless selected. */
    String TIME = "_time";

    /** The column that lists a JSON record's top-level field names. It is null unless selected. */
    String NAMES = "_names";

    /** The column that says whether a row is from outside the window. Only windows have it. */
    String MARGIN = "_margin";

    /**
     * A SQL literal that is the only list item when {@code [*]} expects an array but finds another value. It starts
     * with a Unicode noncharacter, so that it cannot be confused with data.
     */
    String NO_ARRAY = "'\uFFFFno array'";

    /**
     * The two BIGINT columns with a 128-bit hash of a row's texts in the {@link #hashed} columns. They exist only if
     * there are such columns, and may be null in some rows.
     */
    List<String> HASHES = List.of("_hash0", "_hash1");

    /** A column that is null in every row. */
    String NOTHING = "_nothing";

    /** How many of the low bits of a Kafka record's id hold its offset. The others hold its partition. */
    int OFFSET_BITS = 47;

    /** How many of the low bits of the id of a file's row hold its number. The others hold the file's. */
    int ROW_BITS = 40;

    /** Returns the source's name in the rule file. */
    String source();

    /** Returns the SQL to put after FROM to read this table. */
    String relation();

    long rows();

    /** Returns whether a header or schema says which columns there are. */
    boolean hasSchema();

    /** Returns whether the records have a Kafka timestamp. */
    boolean hasTimes();

    /** Returns the names of all top-level columns, selected or not. */
    List<String> names();

    /** Returns the top-level columns in the source's order. All of them must have been selected. */
    List<Column> columns();

    /** Binds a selected column, if the source has it. */
    Optional<Column> find(ColumnRef column);

    /** Binds a selected column that no rule names, if the source has it. */
    default Optional<Column> find(String name) {
        return find(new ColumnRef(name, new Location(source(), 0)));
    }

    /**
     * Binds a selected column. A missing column that the source is allowed to lack is null in every row.
     *
     * @throws dq.UsageException if any other column is missing; the message suggests the nearest name
     */
    Column column(ColumnRef column);

    /** Returns a message that says the source lacks the column, and what it has instead. */
    String missingColumnMessage(ColumnRef column);

    /** Returns the message for each column that rules have asked for in vain, under {@link Projection.Extra#PARTIAL}. */
    default Map<String, String> lackingColumns() {
        return Map.of();
    }

    Positions positions();

    /** Returns SQL for a row's Kafka partition, within which the ids give the order. Other sources have only one. */
    default String partition() {
        return hasTimes() ? "(%s >> %s)".formatted(ID, OFFSET_BITS) : "0";
    }

    /** Binds a column of another table of the same source. It is null in every row if this table lacks it. */
    default Column rebind(Column column) {
        return find(column.name())
                .orElseGet(() -> Column.absent(column.name(), null))
                .comparedAs(column.type());
    }

    /** Binds the named columns, or returns all columns if none is named. */
    default List<Column> columnsOrAll(List<ColumnRef> named) {
        return named.isEmpty() ? columns() : named.stream().map(this::column).toList();
    }

    /** Returns whether the expression is a column known to have a different text in every row. It only saves work. */
    default boolean knownUnique(String expression) {
        return false;
    }

    /** Returns the paths of the columns that {@link #HASHES} covers. Tables with equal paths have comparable hashes. */
    default Set<String> hashed() {
        return Set.of();
    }

    /** Returns whether each query computes the texts anew, so that it pays to filter the rows before a join. */
    default boolean isComputed() {
        return false;
    }

    /** Returns whether SQL may infer a type for a column although a few of its values do not fit that type. */
    default boolean toleratesMismatches() {
        return true;
    }

    /** Returns whether this table is a window of a topic. Only a window has the {@link #MARGIN} column. */
    default boolean isWindow() {
        return false;
    }

    /** Returns how many of the rows are from outside the window. */
    default long marginRows() {
        return 0;
    }

    /**
     * Returns this table's own rows, under the same column names, if loading has shown that no margin row has any of the
     * texts that another table's expression has.
     */
    default Optional<Table> withoutMarginIfItLacks(String expression, Table other, String otherExpression) {
        return Optional.empty();
    }

    /** A batch of a stream's records, whose times are all in the span. */
    record Pane(String id, Window span) {}

    /** Returns the panes after the window, from which a margin is taken. */
    default List<Pane> laterPanes() {
        return List.of();
    }

    /** Returns the same rows, as a table that has only some of the {@link #laterPanes}. */
    default Table withLaterPanes(Predicate<Pane> kept) {
        return this;
    }

    /** Returns this table plus the rows outside the window that may match its rows. They must have been selected. */
    default Table withCounterparts() {
        return this;
    }

    /** Returns this table plus the rows that no window has measured: later and late ones. They must be selected. */
    default Table withUnmeasured() {
        return this;
    }

    /** Returns whether {@link #withUnmeasured} may add rows that came too late for their own windows. */
    default boolean mayHaveLateRows() {
        return isWindow();
    }

    /** Returns this table plus the rows of the lookback period before the window. They must have been selected. */
    default Table withEarlier(Duration lookback) {
        return this;
    }
}
