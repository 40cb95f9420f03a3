package dq.connector.jdbc;

import dq.config.Key;
import dq.config.Section;
import dq.io.Address;
import dq.spi.Connector;
import dq.spi.DataSource;
import java.util.List;
import java.util.Map;

/** Reads a database's table, or the result of a query, through JDBC. */
public final class JdbcConnector implements Connector {
    @Override
    public String name() {
        return "jdbc";
    }

    @Override
    public List<Key> keys() {
        return List.of(
                Key.text("table", "The name of the database's table."),
                Key.text("query", "A query in the database's own SQL."),
                Key.flag("push-down", "Whether the database applies where, so that fewer rows are fetched."),
                Key.PROPERTIES);
    }

    @Override
    public DataSource configure(Address address, Section keys, Options options) {
        return JdbcTable.of((Address.Database) address, keys, options);
    }

    @Override
    public Map<String, String> misplacedKeys() {
        return Map.of(
                "table",
                "goes with a jdbc: address",
                "push-down",
                "goes with a jdbc: address",
                "query",
                "goes with a jdbc: or elasticsearch address; prepare runs SQL on any source");
    }
}
