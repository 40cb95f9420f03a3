package dq.connector.jdbc;

import dq.RunException;
import dq.io.Address;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** Asks a database which tables it has, and what their primary keys are. */
public final class JdbcCatalogue {
    /** A table. Its schema is "" in a database without schemas, and in MySQL it is the database's name. */
    public record TableName(String schema, String name) {}

    private JdbcCatalogue() {}

    /**
     * Lists the tables in order of their names, without views and the database's own tables. A partitioned table
     * appears as its partitions.
     *
     * @param everySchema whether to list all schemas, or only the one in which unqualified names are looked up
     */
    public static List<TableName> tables(
            Address.Database address, Map<String, String> properties, boolean everySchema) {
        JdbcLogin login = new JdbcLogin(address, properties);
        try (Connection connection = login.connect()) {
            DatabaseMetaData database = connection.getMetaData();
            boolean schemas = database.supportsSchemasInDataManipulation();
            String current = schemas ? connection.getSchema() : connection.getCatalog();
            List<TableName> tables = new ArrayList<>();
            try (ResultSet found = database.getTables(
                    schemas ? connection.getCatalog() : null, null, "%", new String[] {"TABLE", "BASE TABLE"})) {
                while (found.next()) {
                    String schema = found.getString(schemas ? "TABLE_SCHEM" : "TABLE_CAT");
                    if (everySchema || Objects.equals(schema, current)) {
                        tables.add(
                                new TableName(Objects.requireNonNullElse(schema, ""), found.getString("TABLE_NAME")));
                    }
                }
            }
            tables.sort(Comparator.comparing(TableName::schema).thenComparing(TableName::name));
            return tables;
        } catch (SQLException e) {
            // Omit the cause, whose message may quote the password.
            throw new RunException("Cannot list the tables at " + address + ": " + login.reason(e));
        }
    }

    /** Returns the columns of a table's primary key in their order, given the table's quoted name. */
    static List<String> primaryKey(Connection connection, String quoted) throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        List<String> parts = SqlQuoting.parts(quoted);
        boolean schemas = database.supportsSchemasInDataManipulation();
        String qualifier = parts.size() > 1 ? parts.get(parts.size() - 2) : null;
        String catalog =
                parts.size() > 2 ? parts.get(0) : schemas || qualifier == null ? connection.getCatalog() : qualifier;
        String schema = !schemas ? null : qualifier != null ? qualifier : connection.getSchema();
        SortedMap<Integer, String> columns = new TreeMap<>();
        try (ResultSet key = database.getPrimaryKeys(catalog, schema, parts.get(parts.size() - 1))) {
            while (key.next()) {
                columns.put(key.getInt("KEY_SEQ"), key.getString("COLUMN_NAME"));
            }
        }
        return List.copyOf(columns.values());
    }
}
