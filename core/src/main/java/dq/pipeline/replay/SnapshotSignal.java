package dq.pipeline.replay;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonToken;
import dq.Json;
import dq.RunException;
import dq.Spelling;
import dq.UsageException;
import dq.connector.jdbc.JdbcLogin;
import dq.connector.jdbc.SqlQuoting;
import dq.io.Address;
import dq.result.Position;
import dq.result.mask.Digest;
import dq.value.JsonValue;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Asks Debezium for an incremental snapshot of some of a table's rows, through rows in its signalling table. Debezium
 * runs a signal's filter as SQL, so every name and value in it is quoted for the database.
 */
public final class SnapshotSignal {
    /** The width of the column {@code data} in the signalling table as Debezium's manual defines it. */
    private static final int MAX_DATA = 2048;

    private static final String INSERT = "INSERT INTO %s (id, type, data) VALUES (%s, 'execute-snapshot', %s)";

    private final List<String> givenKey;
    private final boolean tableGiven;
    private final Set<Map<String, JsonValue.Scalar>> keys = new LinkedHashSet<>();
    private @Nullable String table;

    /** Starts a signal without keys. The table and the key's columns are those of the listed records, unless given. */
    public SnapshotSignal(@Nullable String table, List<String> key) {
        this.table = table;
        givenKey = key;
        tableGiven = table != null;
    }

    /** Adds a record's key, and returns false if it had been added already. */
    public boolean add(ListedRecord listed) {
        if (!tableGiven) {
            if (!(listed.position() instanceof Position.InTable row)
                    || row.table().equals("query")) {
                throw new UsageException(
                        "The listed records do not name their table; give it with --table SCHEMA.TABLE");
            }
            if (table != null && !table.equals(row.table())) {
                throw new UsageException("The listed records are from both " + table + " and " + row.table()
                        + "; replay one table at a time");
            }
            table = row.table();
        }
        List<String> columns = givenKey.isEmpty() ? listed.keyColumns() : givenKey;
        if (columns.isEmpty()) {
            throw new UsageException("The listed records do not name their key; give its columns with --key");
        }
        Map<String, JsonValue.Scalar> key = new LinkedHashMap<>();
        for (String column : columns) {
            String name = listed.values().containsKey(column)
                    ? column
                    : listed.values().keySet().stream()
                            .filter(column::equalsIgnoreCase)
                            .findAny()
                            .orElse(column);
            if (!(listed.values().get(name) instanceof JsonValue.Scalar value) || value.text() == null) {
                throw new UsageException("The listed record at " + listed.position() + " has no value in " + column
                        + Spelling.hint(column, listed.values().keySet()));
            }
            if (Digest.isDigest(value.text())) {
                throw new UsageException(
                        "The key " + column + " is masked in the list; measure again without its mask");
            }
            key.put(name, value);
        }
        return keys.add(key);
    }

    public int size() {
        return keys.size();
    }

    public String table() {
        return String.valueOf(table);
    }

    /** Returns the statements that send the signals, in standard SQL. */
    public List<String> statements(String signalTable) {
        SqlQuoting sql = SqlQuoting.STANDARD;
        if (SqlQuoting.parts(table()).size() < 2) {
            throw new UsageException("Debezium needs the schema of " + table + "; give it with --table SCHEMA.TABLE");
        }
        return signals(table(), sql).stream()
                .map(data ->
                        INSERT.formatted(
                                        sql.table(signalTable),
                                        sql.text(UUID.randomUUID().toString()),
                                        sql.text(data)) + ";")
                .toList();
    }

    /** Inserts the signals in one transaction. */
    public void send(Address.Database database, String signalTable) {
        JdbcLogin login = new JdbcLogin(database, Map.of());
        try (Connection connection = login.connect()) {
            SqlQuoting sql = SqlQuoting.of(connection);
            String schema = Objects.requireNonNullElse(connection.getSchema(), connection.getCatalog());
            connection.setAutoCommit(false);
            try (PreparedStatement insert =
                    connection.prepareStatement(INSERT.formatted(sql.table(signalTable), "?", "?"))) {
                for (String data :
                        signals(SqlQuoting.parts(table()).size() < 2 ? schema + "." + table : table(), sql)) {
                    insert.setString(1, UUID.randomUUID().toString());
                    insert.setString(2, data);
                    insert.executeUpdate();
                }
            }
            connection.commit();
        } catch (SQLException e) {
            // Omit the cause, whose message may quote the password.
            throw new RunException("Cannot write to " + signalTable + " at " + database + ": " + login.reason(e));
        }
    }

    /** Returns the {@code data} of as many signals as the keys need. */
    private List<String> signals(String collection, SqlQuoting sql) {
        List<String> signals = new ArrayList<>();
        List<String> conditions = new ArrayList<>();
        for (Map<String, JsonValue.Scalar> key : keys) {
            conditions.add(key.entrySet().stream()
                    .map(column -> sql.identifier(column.getKey()) + "=" + literal(column.getValue(), sql))
                    .collect(joining(" AND ")));
            if (conditions.size() > 1 && data(collection, conditions).length() > MAX_DATA) {
                List<String> full = conditions.subList(0, conditions.size() - 1);
                signals.add(data(collection, full));
                full.clear();
            }
        }
        if (!conditions.isEmpty()) {
            signals.add(data(collection, conditions));
        }
        return signals;
    }

    private static String literal(JsonValue.Scalar value, SqlQuoting sql) {
        String text = requireNonNull(value.text());
        return value.token() == JsonToken.VALUE_STRING ? sql.text(text) : text;
    }

    private static String data(String collection, List<String> conditions) {
        return Json.text(json -> {
            json.writeStartObject();
            json.writeStringField("type", "incremental");
            json.writeArrayFieldStart("data-collections");
            json.writeString(collection);
            json.writeEndArray();
            json.writeArrayFieldStart("additional-conditions");
            json.writeStartObject();
            json.writeStringField("data-collection", collection);
            json.writeStringField("filter", "(" + String.join(" OR ", conditions) + ")");
            json.writeEndObject();
            json.writeEndArray();
            json.writeEndObject();
        });
    }
}
