package dq.sql;

import dq.sql.type.SqlType;
import java.util.List;

/** A condition in the simple form that a database can be asked to apply: tests of columns, joined by AND and OR. */
public sealed interface ColumnFilter {
    record All(List<ColumnFilter> parts) implements ColumnFilter {}

    record Any(List<ColumnFilter> parts) implements ColumnFilter {}

    /** A column set against a constant, by one of {@code = <> < <= > >=}. The constant is written as text. */
    record Comparison(String column, String operator, SqlType type, String constant) implements ColumnFilter {}

    record NullTest(String column, boolean isNull) implements ColumnFilter {}

    /** Any other part of the condition. */
    record Other(String label) implements ColumnFilter {}
}
