package dq.iceberg;

import dq.Address;
import dq.rule.Section;
import dq.spi.Connector;
import dq.spi.DataSource;
import dq.spi.Split;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Options;

/** Reads {@code iceberg:PATH}, and with a catalog's properties {@code iceberg:NAME}. Public only as a service. */
public final class IcebergSource implements Connector {
    @Override
    public String name() {
        return "iceberg";
    }

    @Override
    public DataSource configure(Address address, Section keys, Options options) {
        Address.Plugged table = (Address.Plugged) address;
        Map<String, String> properties = keys.texts("properties");
        return request -> properties.isEmpty() ? inFolder(table) : new CatalogTable(table, properties).splits();
    }

    private static List<Split> inFolder(Address.Plugged address) {
        TableFolder folder = new TableFolder(address);
        try {
            return CurrentRows.splits(folder.load());
        } catch (IOException | RuntimeException e) {
            throw folder.failure("read", e);
        }
    }
}
