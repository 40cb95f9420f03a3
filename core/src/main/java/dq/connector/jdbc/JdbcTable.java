package dq.connector.jdbc;

import dq.RunException;
import dq.config.ConfigValue;
import dq.config.Section;
import dq.io.Address;
import dq.result.Positions;
import dq.spi.DataSource;
import dq.spi.RowWriter;
import dq.spi.ScanRequest;
import dq.spi.StoredColumn;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table or a query's result, fetched in pages inside one read-only transaction. */
final class JdbcTable implements DataSource.Unsplit {
    private static final int FETCH_SIZE = 2000;
    private static final Pattern PART = Pattern.compile("\"((?:[^\"]|\"\")+)\"|`((?:[^`]|``)+)`|([^.\"`]+)");
    private static final Pattern NAME = Pattern.compile("(?:%1$s)(?:\\.(?:%1$s)){0,2}".formatted(PART));

    private final JdbcLogin login;
    private final Address.Database address;
    private final @Nullable String table;
    private final String query;

    private JdbcTable(Address.Database address, Map<String, String> properties, @Nullable String table, String query) {
        this.address = address;
        this.table = table;
        this.query = query;
        login = new JdbcLogin(address, properties);
    }

    static JdbcTable of(Address.Database address, Section keys) {
        Optional<ConfigValue> table = keys.get("table");
        Optional<ConfigValue> query = keys.get("query");
        if (table.isPresent() == query.isPresent()) {
            keys.problem("a jdbc: source needs either table or query, in a rule file");
        }
        return new JdbcTable(
                address,
                keys.texts("properties"),
                table.flatMap(value -> value.as(JdbcTable::checked)).orElse(null),
                query.flatMap(ConfigValue::text).orElse("").replaceFirst("[;\\s]+$", ""));
    }

    private static String checked(String table) {
        if (!NAME.matcher(table).matches()) {
            throw new IllegalArgumentException(
                    "table is a name such as orders, shop.orders or shop.\"Odd.Name\"; SQL goes under query");
        }
        return table;
    }

    @Override
    public Optional<Positions> positions() {
        return Optional.of(Positions.inTable(table == null ? "query" : table));
    }

    @Override
    public void read(ScanRequest request, RowWriter rows) {
        try (Connection connection = login.connect()) {
            JdbcCells cells = JdbcCells.prepare(connection);
            if (table == null) {
                readQuery(connection, cells, rows);
            } else {
                readTable(table, connection, cells, rows);
            }
            connection.rollback();
        } catch (SQLException e) {
            // Omit the cause: its message may quote the address with its password, and --verbose would print it.
            throw new RunException("Cannot read " + (table == null ? "the query" : "table " + table) + " at " + address
                    + ": " + login.reason(e));
        }
    }

    private void readQuery(Connection connection, JdbcCells cells, RowWriter rows) throws SQLException {
        try (ResultSet answer = cells.query(connection, query, FETCH_SIZE)) {
            copy(answer, rows.declare(cells.columns(answer.getMetaData())), cells, rows);
        }
    }

    private static void readTable(String table, Connection connection, JdbcCells cells, RowWriter rows)
            throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        String from = quoted(table, database, UnaryOperator.identity());
        List<StoredColumn> columns;
        try {
            columns = describe(from, connection, cells);
        } catch (SQLException notAsSpelled) {
            // Retry with unquoted names converted to upper or lower case, as the database's own SQL would do.
            UnaryOperator<String> upper = name -> name.toUpperCase(Locale.ROOT);
            String folded = quoted(
                    table,
                    database,
                    database.storesUpperCaseIdentifiers() ? upper : name -> name.toLowerCase(Locale.ROOT));
            if (folded.equals(from) || database.supportsMixedCaseIdentifiers()) {
                throw notAsSpelled;
            }
            connection.rollback();
            from = folded;
            columns = describe(from, connection, cells);
        }
        List<String> selected = new ArrayList<>();
        for (int place : rows.declare(columns)) {
            selected.add(identifier(columns.get(place).name(), database));
        }
        try (ResultSet answer = cells.query(
                connection,
                "SELECT " + (selected.isEmpty() ? "1" : String.join(", ", selected)) + " FROM " + from,
                FETCH_SIZE)) {
            copy(answer, IntStream.range(0, selected.size()).boxed().toList(), cells, rows);
        }
    }

    private static List<StoredColumn> describe(String from, Connection connection, JdbcCells cells)
            throws SQLException {
        try (ResultSet nothing = cells.query(connection, "SELECT * FROM " + from + " WHERE 1 = 0", FETCH_SIZE)) {
            return cells.columns(nothing.getMetaData());
        }
    }

    private static String quoted(String table, DatabaseMetaData database, UnaryOperator<String> bare)
            throws SQLException {
        List<String> parts = new ArrayList<>();
        for (MatchResult part : PART.matcher(table).results().toList()) {
            String name = part.group(1) != null
                    ? part.group(1).replace("\"\"", "\"")
                    : part.group(2) != null
                            ? part.group(2).replace("``", "`")
                            : bare.apply(part.group(3).strip());
            parts.add(identifier(name, database));
        }
        return String.join(".", parts);
    }

    private static String identifier(String name, DatabaseMetaData database) throws SQLException {
        // A space means that the driver has no quote. Use the standard quote, since unquoted text might run as SQL.
        String quote = database.getIdentifierQuoteString().isBlank() ? "\"" : database.getIdentifierQuoteString();
        return quote + name.replace(quote, quote + quote) + quote;
    }

    private static void copy(ResultSet answer, List<Integer> places, JdbcCells cells, RowWriter rows)
            throws SQLException {
        List<JdbcCells.Cell> readers = new ArrayList<>();
        for (int place : places) {
            readers.add(cells.reader(answer.getMetaData(), place + 1));
        }
        @Nullable Object[] values = new Object[readers.size()];
        for (long count = 0; answer.next(); count++) {
            if (count % FETCH_SIZE == 0) {
                rows.progress(count, 0);
            }
            for (int i = 0; i < values.length; i++) {
                values[i] = readers.get(i).read(answer);
            }
            rows.row(values);
        }
    }
}
