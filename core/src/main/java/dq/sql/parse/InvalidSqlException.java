package dq.sql.parse;

/** SQL that is wrong, or that cannot be translated faithfully. The message lacks only its place in the rule file. */
public final class InvalidSqlException extends IllegalArgumentException {
    public InvalidSqlException(String message) {
        super(message);
    }

    public static InvalidSqlException unsupported(String what) {
        return new InvalidSqlException(
                "the embedded engine does not translate " + what + "; that needs --engine spark");
    }
}
