package dq.connector.jdbc;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Writes names and texts into a database's SQL, so that they stay names and texts.
 *
 * @param quote the character around an identifier
 * @param backslashEscapes whether a backslash in a text is an escape, as in MySQL
 */
public record SqlQuoting(String quote, boolean backslashEscapes) {
    public static final SqlQuoting STANDARD = new SqlQuoting("\"", false);

    private static final Pattern PART = Pattern.compile("\"((?:[^\"]|\"\")+)\"|`((?:[^`]|``)+)`|([^.\"`]+)");

    /** A table's name, with up to two qualifiers. */
    static final Pattern TABLE = Pattern.compile("(?:%1$s)(?:\\.(?:%1$s)){0,2}".formatted(PART));

    public static SqlQuoting of(Connection connection) throws SQLException {
        // A space means that the driver has no quote. Use the standard quote, since unquoted text might run as SQL.
        String quote = connection.getMetaData().getIdentifierQuoteString();
        return new SqlQuoting(quote.isBlank() ? "\"" : quote, quote.equals("`"));
    }

    public String identifier(String name) {
        return quote + name.replace(quote, quote + quote) + quote;
    }

    /** Quotes each part of a table's name. */
    public String table(String name) {
        return table(name, UnaryOperator.identity());
    }

    String table(String name, UnaryOperator<String> bare) {
        return parts(name, bare).stream().map(this::identifier).collect(joining("."));
    }

    public String text(String value) {
        return "'" + (backslashEscapes ? value.replace("\\", "\\\\") : value).replace("'", "''") + "'";
    }

    /** Splits a table's name at its dots and removes its quotes. */
    public static List<String> parts(String table) {
        return parts(table, UnaryOperator.identity());
    }

    private static List<String> parts(String table, UnaryOperator<String> bare) {
        return PART.matcher(table)
                .results()
                .map(part -> part.group(1) != null
                        ? part.group(1).replace("\"\"", "\"")
                        : part.group(2) != null
                                ? part.group(2).replace("``", "`")
                                : bare.apply(part.group(3).strip()))
                .toList();
    }
}
