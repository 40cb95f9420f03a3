package dq.delta;

import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Section;
import dq.io.Address;
import dq.spi.Connector;
import dq.spi.DataSource;
import java.util.List;

/** Reads {@code delta:PATH}. It is public only for the service loader. */
public final class DeltaConnector implements Connector {
    @Override
    public String name() {
        return "delta";
    }

    @Override
    public List<Key> keys() {
        return List.of(Key.count("version", "The version of the table to read. Default: the latest."));
    }

    @Override
    public DataSource configure(Address address, Section keys, Options options) {
        Integer version = keys.get("version").flatMap(ConfigValue::count).orElse(null);
        return request -> {
            Address folder = ((Address.ConnectorAddress) address).folder();
            String path = folder instanceof Address.File local
                    ? "file:" + local.path().toAbsolutePath().normalize()
                    : folder.toString();
            return TableVersion.splits(path, version, address);
        };
    }
}
