package dq.iceberg;

import dq.Words;
import dq.config.Key;
import dq.config.Section;
import dq.io.Address;
import dq.spi.Connector;
import dq.spi.DataSource;
import dq.spi.Split;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads {@code iceberg:PATH}, or {@code iceberg:NAME} in a catalog. It is public only for the service loader. */
public final class IcebergConnector implements Connector {
    @Override
    public String name() {
        return "iceberg";
    }

    @Override
    public DataSource configure(Address address, Section keys, Options options) {
        Address.ConnectorAddress table = (Address.ConnectorAddress) address;
        Map<String, String> properties = keys.texts("properties");
        Long snapshot = keys.get("snapshot")
                .flatMap(value -> value.as(IcebergConnector::snapshotId))
                .orElse(null);
        return request ->
                properties.isEmpty() ? inFolder(table, snapshot) : new CatalogTable(table, properties).splits(snapshot);
    }

    @Override
    public List<Key> keys() {
        return List.of(
                Key.text("snapshot", "The id of the snapshot to read. Default: the current one."), Key.PROPERTIES);
    }

    private static long snapshotId(String text) {
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(
                    "snapshot is a snapshot's id, which is a whole number, not " + Words.quoted(text), e);
        }
    }

    private static List<Split> inFolder(Address.ConnectorAddress address, @Nullable Long snapshot) {
        TableFolder folder = new TableFolder(address);
        try {
            return SnapshotScan.splits(folder.load(), snapshot);
        } catch (IOException | RuntimeException e) {
            throw folder.failure("read", e);
        }
    }
}
