package dq.hive;

import dq.Plugins;
import dq.RunException;
import dq.UsageException;
import dq.config.Location;
import dq.config.Section;
import dq.io.Address;
import dq.spi.Connector;
import dq.spi.DataSource;
import dq.spi.ScanRequest;
import dq.spi.Split;
import dq.value.ColumnType;
import dq.value.StoredColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** Reads {@code hive://HOST:PORT/DATABASE.TABLE}. It is public only for the service loader. */
public final class HiveConnector implements Connector {
    @Override
    public String name() {
        return "hive";
    }

    @Override
    public DataSource configure(Address address, Section keys, Options options) {
        Map<String, String> properties = keys.texts("properties");
        return request -> splits((Address.ConnectorAddress) address, properties, options, request);
    }

    private static List<Split> splits(
            Address.ConnectorAddress address, Map<String, String> properties, Options options, ScanRequest request) {
        address.requireTable("DATABASE");
        if (!properties.isEmpty() || address.login().isPresent()) {
            throw new UsageException(address + ": the metastore takes no login and no properties");
        }
        Table table;
        Map<PartitionName, Partition> partitions = Map.of();
        List<String> textKeys = List.of();
        // Close the connection before reading the files, which may take longer than the server's idle timeout.
        try (Metastore metastore = new Metastore(address)) {
            table = metastore.table();
            if (isIceberg(table)) {
                return icebergSplits(table, options, request);
            }
            requirePlain(table, address);
            if (!table.getPartitionKeys().isEmpty()) {
                List<String> keys = table.getPartitionKeys().stream()
                        .map(FieldSchema::getName)
                        .toList();
                List<PartitionName> names = metastore.partitionNames(table);
                List<List<@Nullable Object>> values =
                        names.stream().map(PartitionName::values).toList();
                textKeys = ScanRequest.PartitionFilter.textKeys(keys, values);
                partitions = metastore.partitions(request.partitions().keep(keys, values).stream()
                        .mapToObj(names::get)
                        .toList());
            }
        }
        List<Split> splits = new ArrayList<>(List.of(declaring(table, textKeys)));
        if (table.getPartitionKeys().isEmpty()) {
            splits.addAll(new StorageFolder(address, table, table.getSd()).splits(Map.of(), request));
        }
        partitions.forEach((name, partition) ->
                splits.addAll(new StorageFolder(address, table, partition.getSd()).splits(name.texts(), request)));
        return splits;
    }

    /** Returns a split with no rows that declares the columns, so a column is known even if no file has it yet. */
    private static Split declaring(Table table, List<String> textKeys) {
        List<StoredColumn> columns = Stream.concat(table.getSd().getCols().stream(), table.getPartitionKeys().stream())
                .map(StorageFolder::column)
                .toList();
        return (request, rows) -> {
            rows.declare(columns);
            textKeys.forEach(key -> rows.assumeType(key, ColumnType.Simple.STRING));
        };
    }

    private static boolean isIceberg(Table table) {
        return "iceberg".equalsIgnoreCase(table.getParameters().get("table_type"))
                && table.getParameters().containsKey("metadata_location");
    }

    /** Delegates to the Iceberg plugin. The metastore holds only the location of the table's current metadata file. */
    private static List<Split> icebergSplits(Table table, Options options, ScanRequest request) {
        String path = "iceberg:" + table.getParameters().get("metadata_location");
        return Plugins.find(Connector.class, "iceberg")
                .configure(
                        new Address.ConnectorAddress("iceberg", path, options.base()),
                        Section.empty(new Location(path, 0)),
                        options)
                .splits(request);
    }

    private static void requirePlain(Table table, Address.ConnectorAddress address) {
        String kind = "VIRTUAL_VIEW".equals(table.getTableType())
                ? "a view"
                : Boolean.parseBoolean(table.getParameters().get("transactional"))
                        ? "transactional, so its files hold changes and not its rows"
                        : table.getParameters().containsKey("storage_handler") ? "kept by a storage handler" : null;
        if (kind != null) {
            throw new RunException("Cannot read " + address + ": it is " + kind + ". " + StorageFolder.REMEDY);
        }
    }
}
