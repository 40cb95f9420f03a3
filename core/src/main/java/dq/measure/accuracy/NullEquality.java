package dq.measure.accuracy;

import dq.engine.Column;
import dq.engine.Dialect;
import dq.engine.Table;
import dq.measure.SqlLists;
import dq.value.ColumnType;
import java.util.List;

/** What a null equals in accuracy. In all but the first, a value that does not fit its declared type is null too. */
enum NullEquality {
    /** Null, and nothing else. */
    EQUAL,
    /** Null and the empty string. A source row in which all is null needs no partner. */
    EMPTY,
    /** Nothing, as in SQL. */
    UNEQUAL;

    /**
     * A column's comparable form, with a stand-in for null. Not for {@link #EQUAL}.
     *
     * @param own the column with its own source's type
     * @param side differs between source and target
     */
    String form(String form, Column own, int side, Dialect dialect) {
        // A noncharacter keeps the stand-in apart from data.
        return "CASE WHEN %s THEN %s ELSE %s END"
                .formatted(hasValue(own, dialect), form, dialect.literal(this == EMPTY ? "" : "\uFFFF" + side));
    }

    /** The rows of the source that need a partner. */
    String sought(Table source, List<Column> own, Dialect dialect) {
        return this != EMPTY
                ? source.relation()
                : "(SELECT * FROM %s WHERE %s)"
                        .formatted(
                                source.relation(),
                                SqlLists.any(own.stream()
                                        .map(column -> hasValue(column, dialect))
                                        .toList()));
    }

    private static String hasValue(Column column, Dialect dialect) {
        ColumnType type = column.type();
        return "(" + column.sql() + " IS NOT NULL" + (type == null ? "" : " AND " + dialect.fits(column.sql(), type))
                + ")";
    }
}
