package dq.iceberg;

import dq.config.Section;
import dq.io.Address;
import dq.spi.Connector;
import dq.spi.DataSource;
import dq.spi.Split;
import java.io.IOException;
import java.util.List;
import java.util.Map;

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
        return request -> properties.isEmpty() ? inFolder(table) : new CatalogTable(table, properties).splits();
    }

    private static List<Split> inFolder(Address.ConnectorAddress address) {
        TableFolder folder = new TableFolder(address);
        try {
            return SnapshotScan.splits(folder.load());
        } catch (IOException | RuntimeException e) {
            throw folder.failure("read", e);
        }
    }
}
