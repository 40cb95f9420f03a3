package dq.engine;

import dq.config.ColumnRef;
import dq.result.Positions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A source's rows as measures see them: a relation of text columns, with no trace of where they came from. */
public interface Table {
    /** A BIGINT that is unique, and orders the rows of a file or partition. */
    String ID = "_id";

    /** The whole record as JSON; null unless selected. */
    String RECORD = "_record";

    /** The Kafka timestamp, or in a window the record's time, in epoch milliseconds; null unless selected. */
    String TIME = "_time";

    /** The list of a JSON record's top-level field names; null unless selected. */
    String NAMES = "_names";

    /** In a window: whether the row is from outside it. */
    String MARGIN = "_margin";

    /** A constant: the only item of a row that has some other value where {@code [*]} expects an array. A noncharacter keeps it apart from data. */
    String NO_ARRAY = "'\uFFFFno array'";

    /** Null in every row. */
    String NOTHING = "_nothing";

    /** The source's name in the rule file. */
    String source();

    /** What to select from. */
    String relation();

    long rows();

    /** Whether a header or schema says which columns there are. */
    boolean hasSchema();

    /** Whether the records have a Kafka timestamp. */
    boolean hasTimes();

    /** The names of all top-level columns, selected or not. */
    List<String> names();

    /** The top-level columns in the source's order, which must all have been selected. */
    List<Column> columns();

    /** Binds a selected column, if the source has it. */
    Optional<Column> find(ColumnRef column);

    /**
     * Binds a selected column. One that the source may lack is null in every row.
     *
     * @throws dq.UsageException if the source lacks it, with the nearest name
     */
    Column column(ColumnRef column);

    /** Says that the source lacks the column, and what it has instead. */
    String lacks(ColumnRef column);

    Positions positions();

    /** Those columns, or all if none is named. */
    default List<Column> columnsOrAll(List<ColumnRef> named) {
        return named.isEmpty() ? columns() : named.stream().map(this::column).toList();
    }

    /** Whether the expression is a column in which every row is known to have a text of its own. It only spares work. */
    default boolean knownUnique(String expression) {
        return false;
    }

    /** Whether SQL may take a column for a type that a few of its values lack. */
    default boolean toleratesMisfits() {
        return true;
    }

    /** Whether it is a window of a topic. Only then does it have {@link #MARGIN}. */
    default boolean isWindow() {
        return false;
    }

    /** How many of its rows are from outside the window. */
    default long marginRows() {
        return 0;
    }

    /** The same, with a margin of the rows that may be counterparts of the window's. They must have been selected. */
    default Table withCounterparts() {
        return this;
    }

    /** The same, with a margin of the rows from that long before the window. They must have been selected. */
    default Table withEarlier(Duration lookback) {
        return this;
    }
}
