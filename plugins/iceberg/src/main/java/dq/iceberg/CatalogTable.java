package dq.iceberg;

import dq.RunException;
import dq.Secrets;
import dq.Spelling;
import dq.UsageException;
import dq.Words;
import dq.io.Address;
import dq.spi.Split;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.util.SerializationUtil;
import org.jspecify.annotations.Nullable;

/** A table found by name in a catalog, which a source's {@code properties} configure with Iceberg's own keys. */
final class CatalogTable {
    /** Without these, the REST client waits minutes for a silent server and the JDBC catalog creates its tables. */
    private static final Map<String, String> DEFAULTS = Map.of(
            "rest.client.connection-timeout-ms", "5000",
            "rest.client.socket-timeout-ms", "20000",
            "rest.client.max-retries", "1",
            "rest-metrics-reporting-enabled", "false",
            "jdbc.init-catalog-tables", "false");

    private static final Pattern SECRET_KEY = Pattern.compile("(?i)pass|secret|token$|credential|authorization");
    private static final Pattern SECRET_IN_URI = Pattern.compile("(?i)(?:pass\\w*|token)=([^&;]+)|//[^:/]*:([^@]+)@");

    private final Address.ConnectorAddress address;
    private final Map<String, String> properties = new HashMap<>(DEFAULTS);

    CatalogTable(Address.ConnectorAddress address, Map<String, String> given) {
        this.address = address;
        properties.putAll(given);
        String type = Spelling.fold(properties.getOrDefault(CatalogUtil.ICEBERG_CATALOG_TYPE, ""));
        if (!type.matches("hadoop|rest|jdbc") && !properties.containsKey(CatalogProperties.CATALOG_IMPL)) {
            throw new UsageException(address + ": properties describe a catalog, so they need a type (rest, jdbc or"
                    + " hadoop) or a catalog-impl. A table in Hive's metastore is hive://HOST:PORT/DATABASE.TABLE");
        }
        if (type.equals("hadoop")) {
            properties.computeIfPresent(
                    CatalogProperties.WAREHOUSE_LOCATION,
                    (key, path) -> path.matches("(?s)\\w+:/.*")
                            ? path
                            : address.base().resolve(path).toAbsolutePath().toString());
        }
    }

    List<Split> splits(@Nullable Long snapshot) {
        try {
            // A JDBC catalog keeps each table under the catalog's name.
            Catalog catalog = CatalogUtil.buildIcebergCatalog(
                    properties.getOrDefault("name", "default"), properties, TableFolder.settings());
            Closeable closing = catalog instanceof Closeable closeable ? closeable : () -> {};
            try (closing) {
                // Closing the catalog also closes the table's FileIO, so the splits get a copy of it.
                return SerializationUtil.deserializeFromBytes(SerializationUtil.serializeToBytes(SnapshotScan.splits(
                        catalog.loadTable(TableIdentifier.parse(address.text().substring("iceberg:".length()))),
                        snapshot)));
            }
        } catch (RunException | UsageException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            String place = properties.getOrDefault(
                    CatalogProperties.URI,
                    properties.getOrDefault(CatalogProperties.WAREHOUSE_LOCATION, "its catalog"));
            // Leave out the cause, because --verbose would print its message with the secrets unmasked.
            throw new RunException(withoutSecrets("Cannot read " + address + " at " + place + ": " + Words.reason(e)));
        }
    }

    private String withoutSecrets(String message) {
        List<String> secrets = new ArrayList<>();
        properties.forEach((key, value) -> {
            if (SECRET_KEY.matcher(key).find()) {
                // An OAuth credential has the form ID:SECRET.
                secrets.addAll(List.of(value, value.substring(value.indexOf(':') + 1)));
            }
            SECRET_IN_URI
                    .matcher(value)
                    .results()
                    .forEach(found -> secrets.add(Objects.requireNonNullElse(found.group(1), found.group(2))));
        });
        return Secrets.maskWords(secrets, message);
    }
}
