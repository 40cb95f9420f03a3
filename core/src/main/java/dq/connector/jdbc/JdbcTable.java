package dq.connector.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.RunException;
import dq.Spelling;
import dq.config.ConfigValue;
import dq.config.Section;
import dq.io.Address;
import dq.io.CountedStream;
import dq.result.Positions;
import dq.spi.Connector;
import dq.spi.DataSource;
import dq.spi.RecordLookup;
import dq.spi.RowWriter;
import dq.spi.ScanRequest;
import dq.sql.Condition;
import dq.value.JsonRowEncoder;
import dq.value.StoredColumn;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table or a query's result, fetched in pages inside one read-only transaction. */
final class JdbcTable implements DataSource.Unsplit {
    private static final int FETCH_SIZE = 2000;

    private final JdbcLogin login;
    private final Address.Database address;
    private final @Nullable String table;
    private final String query;

    /** The condition that the database applies, or null. */
    private final @Nullable Condition pushed;

    private JdbcTable(
            Address.Database address,
            Map<String, String> properties,
            @Nullable String table,
            String query,
            @Nullable Condition pushed) {
        this.pushed = pushed;
        this.address = address;
        this.table = table;
        this.query = query;
        Map<String, String> all = new HashMap<>(properties);
        if (address.url().startsWith("jdbc:sqlite:")) {
            // This is SQLITE_OPEN_READWRITE without SQLITE_OPEN_CREATE, so that a wrong path makes no empty database.
            all.putIfAbsent("open_mode", "2");
        }
        login = new JdbcLogin(address, all);
    }

    static JdbcTable of(Address.Database address, Section keys, Connector.Options options) {
        Optional<ConfigValue> table = keys.get("table");
        Optional<ConfigValue> query = keys.get("query");
        if (table.isPresent() == query.isPresent()) {
            keys.problem("a jdbc: source needs either table or query, in a rule file");
        }
        boolean pushDown = keys.flag("push-down");
        if (pushDown && (query.isPresent() || !keys.has("where"))) {
            keys.problem(
                    query.isPresent()
                            ? "push-down goes with table; a query can have its own WHERE"
                            : "push-down needs the source's own where");
        }
        return new JdbcTable(
                address,
                keys.texts("properties"),
                table.flatMap(value -> value.as(JdbcTable::checked)).orElse(null),
                query.flatMap(ConfigValue::text).orElse("").replaceFirst("[;\\s]+$", ""),
                pushDown ? options.where() : null);
    }

    private static String checked(String table) {
        if (!SqlQuoting.TABLE.matcher(table).matches()) {
            throw new IllegalArgumentException(
                    "table is a name such as orders, shop.orders or shop.\"Odd.Name\"; SQL goes under query");
        }
        return table;
    }

    @Override
    public Optional<Positions> positions() {
        return Optional.of(Positions.inTable(table == null ? "query" : table));
    }

    private interface Work<T> {
        T on(Connection connection, JdbcCells cells) throws SQLException;
    }

    private <T> T inTransaction(Work<T> work) {
        try (Connection connection = login.connect()) {
            T result = work.on(connection, JdbcCells.prepare(connection));
            connection.rollback();
            return result;
        } catch (SQLException e) {
            // Omit the cause: its message may quote the address with its password, and --verbose would print it.
            throw new RunException("Cannot read " + (table == null ? "the query" : "table " + table) + " at " + address
                    + ": " + login.reason(e));
        }
    }

    @Override
    public List<StoredColumn> columns() {
        return inTransaction((connection, cells) -> {
            if (table != null) {
                return find(table, connection, cells).columns();
            }
            ResultSetMetaData answer = connection.prepareStatement(query).getMetaData();
            return answer == null ? List.of() : cells.columns(answer);
        });
    }

    @Override
    public List<String> primaryKey() {
        String name = table;
        return name == null
                ? List.of()
                : inTransaction((connection, cells) -> JdbcCatalogue.primaryKey(
                        connection, find(name, connection, cells).from()));
    }

    @Override
    public void read(ScanRequest request, RowWriter rows) {
        inTransaction((connection, cells) -> {
            if (table == null) {
                readQuery(connection, cells, rows);
            } else {
                readTable(find(table, connection, cells), request, connection, cells, rows);
            }
            return rows;
        });
    }

    private void readQuery(Connection connection, JdbcCells cells, RowWriter rows) throws SQLException {
        try (ResultSet answer = cells.query(connection, query, List.of(), FETCH_SIZE)) {
            copy(answer, rows.declare(cells.columns(answer.getMetaData())), cells, rows::row, rows::progress);
        }
    }

    private void readTable(Found table, ScanRequest request, Connection connection, JdbcCells cells, RowWriter rows)
            throws SQLException {
        SqlQuoting quoting = SqlQuoting.of(connection);
        List<String> selected = new ArrayList<>();
        for (int place : rows.declare(table.columns())) {
            selected.add(quoting.identifier(table.columns().get(place).name()));
        }
        KeyCondition keys = table.having(request.columns().reread().keys(), quoting);
        if (pushed != null) {
            // A column with a declared type may be read in a way that the database does not know.
            PushedFilter filter = new PushedFilter(
                    table.columns().stream()
                            .filter(column ->
                                    request.declaredType(column.name()).isEmpty())
                            .toList(),
                    cells,
                    quoting,
                    !address.url().startsWith("jdbc:sqlite:"));
            filter.of(pushed.asFilter(request.name(), rows.database(), request.now()))
                    .ifPresent(keys::add);
            if (!filter.left.isEmpty()) {
                rows.warn("push-down leaves " + Spelling.list(filter.left)
                        + " to dq, so more rows are fetched; a query can apply any condition");
            }
        }
        String sql = "SELECT " + (selected.isEmpty() ? "1" : String.join(", ", selected)) + " FROM " + table.from();
        try (ResultSet answer = cells.query(connection, sql + keys.where(), keys.parameters(), FETCH_SIZE)) {
            copy(answer, IntStream.range(0, selected.size()).boxed().toList(), cells, rows::row, rows::progress);
        }
    }

    /** Offers a look-up if the table has a primary key by which its rows can be asked for. */
    @Override
    public Optional<RecordLookup> lookup() {
        String name = table;
        return name == null
                ? Optional.empty()
                : inTransaction((connection, cells) -> {
                    Found found = find(name, connection, cells);
                    List<String> key = JdbcCatalogue.primaryKey(connection, found.from());
                    boolean usable = IntStream.range(0, found.columns().size())
                            .anyMatch(i -> key.contains(found.columns().get(i).name())
                                    && KeyCondition.canUse(
                                            found.columns().get(i).type(),
                                            found.typeNames().get(i)));
                    return usable
                            ? Optional.of(new RowLookup(key, wanted -> rowsWith(found, wanted)))
                            : Optional.empty();
                });
    }

    /** Returns, as JSON, at least the rows whose key columns have these texts. */
    private List<String> rowsWith(Found found, Map<String, Set<String>> wanted) {
        return inTransaction((connection, cells) -> {
            KeyCondition keys = found.having(wanted, SqlQuoting.of(connection));
            List<String> rows = new ArrayList<>();
            if (keys.where().isEmpty()) {
                return rows;
            }
            List<String> names =
                    found.columns().stream().map(StoredColumn::name).toList();
            JsonRowEncoder json = new JsonRowEncoder();
            try (ResultSet answer = cells.query(
                    connection, "SELECT * FROM " + found.from() + keys.where(), keys.parameters(), FETCH_SIZE)) {
                copy(
                        answer,
                        IntStream.range(0, names.size()).boxed().toList(),
                        cells,
                        values -> rows.add(new String(json.object(names, values), UTF_8)),
                        (done, total) -> {});
            }
            return rows;
        });
    }

    /** A table's quoted name, its columns, and the database's name for the type of each. */
    private record Found(String from, List<StoredColumn> columns, List<String> typeNames) {
        KeyCondition having(Map<String, Set<String>> texts, SqlQuoting quoting) {
            KeyCondition keys = new KeyCondition();
            for (int i = 0; i < columns.size(); i++) {
                StoredColumn column = columns.get(i);
                keys.add(quoting.identifier(column.name()), column.type(), typeNames.get(i), texts.get(column.name()));
            }
            return keys;
        }
    }

    private static Found find(String table, Connection connection, JdbcCells cells) throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        SqlQuoting quoting = SqlQuoting.of(connection);
        String from = quoting.table(table);
        try {
            return describe(from, connection, cells);
        } catch (SQLException notAsSpelled) {
            // Retry with unquoted names converted to upper or lower case, as the database's own SQL would do.
            UnaryOperator<String> upper = name -> name.toUpperCase(Locale.ROOT);
            String folded = quoting.table(
                    table, database.storesUpperCaseIdentifiers() ? upper : name -> name.toLowerCase(Locale.ROOT));
            if (folded.equals(from) || database.supportsMixedCaseIdentifiers()) {
                throw notAsSpelled;
            }
            connection.rollback();
            return describe(folded, connection, cells);
        }
    }

    private static Found describe(String from, Connection connection, JdbcCells cells) throws SQLException {
        try (ResultSet nothing =
                cells.query(connection, "SELECT * FROM " + from + " WHERE 1 = 0", List.of(), FETCH_SIZE)) {
            ResultSetMetaData answer = nothing.getMetaData();
            List<String> typeNames = new ArrayList<>();
            for (int i = 1; i <= answer.getColumnCount(); i++) {
                typeNames.add(Spelling.fold(answer.getColumnTypeName(i)));
            }
            return new Found(from, cells.columns(answer), typeNames);
        }
    }

    private static void copy(
            ResultSet answer,
            List<Integer> places,
            JdbcCells cells,
            Consumer<@Nullable Object[]> rows,
            CountedStream.Listener progress)
            throws SQLException {
        List<JdbcCells.Cell> readers = new ArrayList<>();
        for (int place : places) {
            readers.add(cells.reader(answer.getMetaData(), place + 1));
        }
        @Nullable Object[] values = new Object[readers.size()];
        for (long count = 0; answer.next(); count++) {
            if (count % FETCH_SIZE == 0) {
                progress.advance(count, 0);
            }
            for (int i = 0; i < values.length; i++) {
                values[i] = readers.get(i).read(answer);
            }
            rows.accept(values);
        }
    }
}
