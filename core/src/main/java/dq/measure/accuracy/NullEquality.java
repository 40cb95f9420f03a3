package dq.measure.accuracy;

import dq.engine.Column;
import dq.engine.Dialect;
import dq.engine.Table;
import dq.measure.SqlLists;
import dq.value.ColumnType;
import java.util.List;

/** What null equals in accuracy. Except with {@link #EQUAL}, a value that does not fit its declared type is null. */
enum NullEquality {
    /** Null equals only null. */
    EQUAL,
    /** Null equals null and the empty string. A source row whose values are all null needs no matching row. */
    EMPTY,
    /** Null equals nothing, as in SQL. */
    UNEQUAL;

    /**
     * Returns a column's comparable form with a placeholder in place of null. It must not be called on {@link #EQUAL}.
     *
     * @param own the column, with the type that its own source declares
     */
    String form(String form, Column own, Side side, Dialect dialect) {
        // A Unicode noncharacter keeps the placeholder from matching real data.
        return "coalesce(CASE WHEN %s THEN %s END, %s)"
                .formatted(hasValue(own, dialect), form, dialect.literal(this == EMPTY ? "" : "\uFFFF" + side));
    }

    /** Returns the source rows that need a matching target row. */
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
