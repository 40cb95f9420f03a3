package dq.sql.parse;

/** Thrown for SQL that is wrong or cannot be translated faithfully. The caller adds the rule-file location. */
public final class InvalidSqlException extends IllegalArgumentException {
    public InvalidSqlException(String message) {
        super(message);
    }

    public static InvalidSqlException unsupported(String what) {
        return new InvalidSqlException(
                "the embedded engine does not translate " + what + "; that needs --engine spark");
    }
}
