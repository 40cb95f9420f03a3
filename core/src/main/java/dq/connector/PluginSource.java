package dq.connector;

import dq.Plugins;
import dq.config.Section;
import dq.engine.Projection;
import dq.io.Address;
import dq.result.Positions;
import dq.spi.Connector;
import dq.spi.DataSource;
import dq.spi.RowWriter;
import dq.spi.ScanRequest;
import dq.spi.Split;
import dq.value.StoredColumn;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A plugin's source that is configured only when it is first read. A rule file can therefore be validated where the
 * plugin is not installed, or in a checkout without building it.
 */
final class PluginSource implements DataSource {
    private final Address.ConnectorAddress address;
    private final Section keys;
    private final Connector.Options options;
    private @Nullable DataSource configured;

    private PluginSource(Address.ConnectorAddress address, Section keys, Connector.Options options) {
        this.address = address;
        this.keys = keys;
        this.options = options;
    }

    /**
     * Creates the source. Every plugin takes {@code properties}. If there are other keys, the plugin is loaded at once
     * where it is available, because only the plugin can validate them.
     */
    static DataSource configure(Address.ConnectorAddress address, Section keys, Connector.Options options) {
        keys.texts("properties");
        Optional<Connector> connector =
                keys.hasUnaskedKeys() ? Plugins.lookUp(Connector.class, address.plugin()) : Optional.empty();
        PluginSource source = new PluginSource(address, keys, options);
        source.configured =
                connector.map(found -> found.configure(address, keys, options)).orElse(null);
        return source;
    }

    /** Returns the configured source. The look-up runs on every call, as it also sets the thread's class loader. */
    private synchronized DataSource loaded() {
        Connector connector = Plugins.find(Connector.class, address.plugin());
        if (configured == null) {
            DataSource source = connector.configure(address, keys, options);
            keys.throwIfAnyProblem();
            configured = source;
        }
        return configured;
    }

    @Override
    public List<Split> splits(ScanRequest request) {
        return loaded().splits(request).stream().<Split>map(Delegated::new).toList();
    }

    /** Wraps a plugin's split, so that its request holds the plugin's own source instead of this lazy wrapper. */
    private record Delegated(Split split) implements Split {
        @Override
        public void read(ScanRequest request, RowWriter rows) throws IOException {
            split.read(request.withSource(((PluginSource) request.source()).loaded()), rows);
        }

        @Override
        public long bytes() {
            return split.bytes();
        }
    }

    @Override
    public List<StoredColumn> metadataColumns(Projection columns) {
        return loaded().metadataColumns(columns);
    }

    @Override
    public List<String> fixedHeader() {
        return loaded().fixedHeader();
    }

    @Override
    public boolean hasTimestamps() {
        return loaded().hasTimestamps();
    }

    @Override
    public Optional<Positions> positions() {
        return loaded().positions();
    }

    @Override
    public String version() {
        return loaded().version();
    }
}
