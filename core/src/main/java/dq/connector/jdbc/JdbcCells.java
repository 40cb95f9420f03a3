package dq.connector.jdbc;

import dq.Spelling;
import dq.value.JsonText;
import dq.value.StoredColumn;
import dq.value.StoredType;
import dq.value.ValueText;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads values from each kind of database exactly, without using the time zone of the client or of the server. */
enum JdbcCells {
    POSTGRESQL("SET TIME ZONE 'UTC'", "SET SESSION CHARACTERISTICS AS TRANSACTION READ ONLY"),
    MYSQL("SET time_zone = '+00:00'", "SET SESSION TRANSACTION READ ONLY"),
    OTHER;

    /** Reads one column of the current row. */
    interface Cell {
        @Nullable
        Object read(ResultSet row) throws SQLException;
    }

    /** The type codes of SQL Server's DATETIMEOFFSET and of Oracle's two timestamps with a zone. */
    private static final Set<Integer> VENDORS_INSTANTS = Set.of(-155, -101, -102);

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> settings;

    JdbcCells(String... settings) {
        this.settings = List.of(settings);
    }

    /** Sets the session to UTC, and starts a read-only transaction. */
    static JdbcCells prepare(Connection connection) throws SQLException {
        JdbcCells cells = switch (connection.getMetaData().getDatabaseProductName()) {
            case "PostgreSQL" -> POSTGRESQL;
            case "MariaDB", "MySQL" -> MYSQL;
            default -> OTHER;
        };
        try (Statement statement = connection.createStatement()) {
            for (String setting : cells.settings) {
                statement.execute(setting);
            }
        }
        try {
            connection.setReadOnly(true);
        } catch (SQLException onlyAHint) {
            // Some drivers accept this setting only while connecting. The transaction is rolled back in any case.
        }
        connection.setAutoCommit(false);
        return cells;
    }

    /** Runs a query and fetches its rows in pages of the given size. The statement is closed with the connection. */
    ResultSet query(Connection connection, String sql, List<Object> parameters, int fetchSize) throws SQLException {
        // MySQL's text protocol cuts a FLOAT to six digits, and only a prepared statement uses the binary protocol.
        boolean plain = this != MYSQL && parameters.isEmpty();
        Statement statement = plain ? connection.createStatement() : connection.prepareStatement(sql);
        // PostgreSQL and MariaDB fetch in pages only if a fetch size is set. PostgreSQL also needs a transaction.
        statement.setFetchSize(fetchSize);
        if (plain) {
            return statement.executeQuery(sql);
        }
        PreparedStatement prepared = (PreparedStatement) statement;
        for (int i = 0; i < parameters.size(); i++) {
            prepared.setObject(i + 1, parameters.get(i));
        }
        return prepared.executeQuery();
    }

    List<StoredColumn> columns(ResultSetMetaData answer) throws SQLException {
        List<StoredColumn> columns = new ArrayList<>();
        for (int i = 1; i <= answer.getColumnCount(); i++) {
            StoredType type = storedType(answer, i);
            // MySQL's change events count every TIME in microseconds, whatever its declared precision.
            int scale = this == MYSQL && type == StoredType.Scalar.TIME ? 6 : answer.getScale(i);
            columns.add(new StoredColumn(answer.getColumnLabel(i), type, scale));
        }
        return columns;
    }

    private StoredType storedType(ResultSetMetaData answer, int column) throws SQLException {
        String name = Spelling.fold(answer.getColumnTypeName(column));
        if (isInstant(answer, column)) {
            return StoredType.Scalar.TIMESTAMP;
        }
        if (name.matches("jsonb?") || (this == POSTGRESQL && name.matches("money|interval|hstore|point|varbit"))) {
            return named(name);
        }
        return switch (answer.getColumnType(column)) {
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT, Types.NUMERIC, Types.DECIMAL ->
                StoredType.Scalar.NUMBER;
            case Types.REAL -> StoredType.Scalar.FLOAT;
            case Types.FLOAT, Types.DOUBLE -> StoredType.Scalar.DOUBLE;
            case Types.BOOLEAN -> StoredType.Scalar.BOOLEAN;
            case Types.BIT -> answer.getPrecision(column) <= 1 ? StoredType.Scalar.BOOLEAN : StoredType.Scalar.BITS;
            case Types.DATE -> StoredType.Scalar.DATE;
            case Types.TIME, Types.TIME_WITH_TIMEZONE -> StoredType.Scalar.TIME;
            case Types.TIMESTAMP -> StoredType.Scalar.TIMESTAMP;
            case Types.CHAR, Types.NCHAR -> StoredType.Scalar.CHAR;
            case Types.VARCHAR, Types.NVARCHAR, Types.LONGVARCHAR, Types.LONGNVARCHAR, Types.CLOB, Types.NCLOB ->
                StoredType.Scalar.TEXT;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> StoredType.Scalar.BINARY;
            // PostgreSQL names an array's type after that of its elements, as in _int4.
            case Types.ARRAY -> new StoredType.ListOf(named(name.replaceFirst("^_", "")));
            default -> StoredType.Scalar.UNKNOWN;
        };
    }

    private static StoredType named(String name) {
        return switch (name) {
            case "money" -> StoredType.Scalar.MONEY;
            case "interval" -> StoredType.Scalar.INTERVAL;
            case "hstore" -> StoredType.Scalar.HSTORE;
            case "point" -> StoredType.Scalar.POINT;
            case "varbit" -> StoredType.Scalar.BITS;
            default -> StoredType.named(name);
        };
    }

    private boolean isInstant(ResultSetMetaData answer, int column) throws SQLException {
        return answer.getColumnType(column) == Types.TIMESTAMP_WITH_TIMEZONE
                || VENDORS_INSTANTS.contains(answer.getColumnType(column))
                || answer.getColumnTypeName(column).equalsIgnoreCase(this == MYSQL ? "timestamp" : "timestamptz");
    }

    Cell reader(ResultSetMetaData answer, int column) throws SQLException {
        String name = Spelling.fold(answer.getColumnTypeName(column));
        int type = answer.getColumnType(column);
        if (name.equals("json") || name.equals("jsonb")) {
            return text(column, JsonText::new);
        }
        if (this == MYSQL && (type == Types.TIMESTAMP || type == Types.DATE || type == Types.TIME)) {
            // Read these as text, because java.time cannot represent a zero date or a TIME of 100 hours.
            String zone = isInstant(answer, column) ? "Z" : "";
            return text(
                    column,
                    time -> time.replaceFirst("(\\.\\d*?)0+$", "$1")
                                    .replaceFirst("\\.$", "")
                                    .replace(' ', 'T')
                            + zone);
        }
        if (isInstant(answer, column)) {
            return time(column, OffsetDateTime.class, OffsetDateTime.MIN, OffsetDateTime.MAX);
        }
        if (type == Types.TIME_WITH_TIMEZONE || name.equals("timetz")) {
            return row -> row.getObject(column, OffsetTime.class);
        }
        boolean oneBit = answer.getPrecision(column) <= 1;
        return switch (type) {
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT, Types.NUMERIC, Types.DECIMAL ->
                text(column, JdbcCells::number);
            case Types.REAL -> unlessNull(row -> row.getFloat(column));
            case Types.FLOAT, Types.DOUBLE ->
                name.equals("money") ? text(column, amount -> amount) : unlessNull(row -> row.getDouble(column));
            case Types.BOOLEAN -> unlessNull(row -> row.getBoolean(column));
            case Types.BIT -> oneBit ? unlessNull(row -> row.getBoolean(column)) : row -> row.getString(column);
            case Types.DATE -> time(column, LocalDate.class, LocalDate.MIN, LocalDate.MAX);
            case Types.TIME -> time(column, LocalTime.class, LocalTime.MAX, LocalTime.MAX);
            case Types.TIMESTAMP -> time(column, LocalDateTime.class, LocalDateTime.MIN, LocalDateTime.MAX);
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> row -> row.getBytes(column);
            case Types.CHAR, Types.NCHAR -> text(column, ValueText::unpadded);
            case Types.ARRAY -> row -> elements(row.getArray(column));
            default -> row -> row.getString(column);
        };
    }

    private static Cell text(int column, Function<String, Object> meaning) {
        return row -> {
            String text = row.getString(column);
            return text == null ? null : meaning.apply(text);
        };
    }

    private static Cell unlessNull(Cell primitive) {
        return row -> {
            Object value = primitive.read(row);
            return row.wasNull() ? null : value;
        };
    }

    /**
     * Returns a reader for a date or time. PostgreSQL's driver gives the minimum or maximum of the class for {@code
     * infinity} and for 24:00:00, so those values are read as text.
     */
    private static <T> Cell time(int column, Class<T> type, T least, T greatest) {
        return row -> {
            T time = row.getObject(column, type);
            return least.equals(time) || greatest.equals(time) ? row.getString(column) : time;
        };
    }

    /** Parses a number, or returns the text if that fails, because a NUMERIC may be NaN. */
    private static Object number(String text) {
        try {
            BigDecimal number = new BigDecimal(text);
            return number.scale() == 0 ? number.toBigInteger() : number;
        } catch (NumberFormatException notANumber) {
            return text;
        }
    }

    private @Nullable Object elements(@Nullable Array array) throws SQLException {
        if (array == null) {
            return null;
        }
        List<@Nullable Object> elements = new ArrayList<>();
        // Each row holds an index and an element.
        try (ResultSet rows = array.getResultSet()) {
            Cell element = null;
            while (rows.next()) {
                element = element == null ? reader(rows.getMetaData(), 2) : element;
                elements.add(element.read(rows));
            }
        }
        return elements;
    }
}
