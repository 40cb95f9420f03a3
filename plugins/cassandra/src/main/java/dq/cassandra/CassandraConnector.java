package dq.cassandra;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.auth.AuthenticationException;
import com.datastax.oss.driver.api.core.cql.ColumnDefinition;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.type.ContainerType;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import dq.RunException;
import dq.Words;
import dq.config.Section;
import dq.io.Address;
import dq.spi.Connector;
import dq.spi.DataSource;
import dq.spi.RowWriter;
import dq.value.StoredColumn;
import dq.value.StoredType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code cassandra://HOST:PORT/KEYSPACE.TABLE} in one paged scan. It is public only for the service loader. */
public final class CassandraConnector implements Connector {
    @Override
    public String name() {
        return "cassandra";
    }

    @Override
    public DataSource.Unsplit configure(Address address, Section keys, Options options) {
        Map<String, String> properties = keys.texts("properties");
        return (request, rows) -> read((Address.ConnectorAddress) address, properties, rows);
    }

    private static void read(Address.ConnectorAddress address, Map<String, String> properties, RowWriter rows) {
        address.requireTable("KEYSPACE");
        CassandraSession contact = new CassandraSession(address, properties);
        try (CqlSession session = contact.open()) {
            String table = name(address, UnaryOperator.identity());
            List<ColumnDefinition> columns;
            try {
                columns = columns(session, table);
            } catch (InvalidQueryException notAsSpelled) {
                // CQL converts unquoted names to lower case.
                table = name(address, part -> part.toLowerCase(Locale.ROOT));
                columns = columns(session, table);
            }
            copy(session, table, columns, rows);
        } catch (DriverException e) {
            // Leave out the cause, because --verbose would print its message with the password unmasked.
            throw new RunException("Cannot read " + address + ": " + contact.withoutPassword(reason(e)));
        }
    }

    private static String name(Address.ConnectorAddress address, UnaryOperator<String> spelling) {
        return Stream.of(address.database(), address.table())
                .map(part -> CqlIdentifier.fromInternal(spelling.apply(part)).asCql(false))
                .collect(joining("."));
    }

    private static List<ColumnDefinition> columns(CqlSession session, String table) {
        List<ColumnDefinition> columns = new ArrayList<>();
        session.prepare("SELECT * FROM " + table).getResultSetDefinitions().forEach(columns::add);
        return columns;
    }

    private static StoredType storedType(DataType type) {
        if (type instanceof UserDefinedType struct) {
            Map<String, StoredType> members = new HashMap<>();
            for (int i = 0; i < struct.getFieldNames().size(); i++) {
                members.put(
                        struct.getFieldNames().get(i).asInternal(),
                        storedType(struct.getFieldTypes().get(i)));
            }
            return StoredType.struct(members);
        } else if (type instanceof ContainerType list) {
            return new StoredType.ListOf(storedType(list.getElementType()));
        }
        return type instanceof MapType map
                ? StoredType.map(storedType(map.getValueType()))
                : StoredType.named(type.asCql(false, true));
    }

    private static void copy(CqlSession session, String table, List<ColumnDefinition> columns, RowWriter rows) {
        List<Integer> needed = rows.declare(columns.stream()
                .map(column -> new StoredColumn(column.getName().asInternal(), storedType(column.getType())))
                .toList());
        // Always select a key column, so that every row is returned whichever other columns are needed.
        String selected = Stream.concat(needed.stream(), Stream.of(0))
                .map(place -> columns.get(place).getName().asCql(false))
                .collect(joining(", "));
        @Nullable Object[] values = new Object[needed.size()];
        for (Row row : session.execute("SELECT " + selected + " FROM " + table)) {
            for (int i = 0; i < values.length; i++) {
                values[i] = CassandraValues.at(row, i);
            }
            rows.row(values);
        }
    }

    private static String reason(DriverException failure) {
        if (!(failure instanceof AllNodesFailedException nodes)
                || nodes.getAllErrors().isEmpty()) {
            return Words.reason(failure);
        }
        Throwable first = nodes.getAllErrors().values().iterator().next().get(0);
        if (first instanceof AuthenticationException) {
            return Words.reason(first) + "; check the user and password under the source's properties";
        }
        return first instanceof com.datastax.oss.driver.api.core.servererrors.CoordinatorException
                ? Words.reason(first) + "; the source's properties can lower the consistency"
                : "Cassandra does not answer. Check that it is up, that the port is its CQL port, and whether it needs ssl: true";
    }
}
