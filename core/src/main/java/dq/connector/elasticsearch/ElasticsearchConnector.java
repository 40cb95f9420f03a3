package dq.connector.elasticsearch;

import dq.config.Key;
import dq.config.Section;
import dq.http.HttpCredentials;
import dq.io.Address;
import dq.spi.Connector;
import dq.spi.DataSource;
import java.util.List;

/** Reads the documents of an Elasticsearch or OpenSearch index. */
public final class ElasticsearchConnector implements Connector {
    @Override
    public String name() {
        return "elasticsearch";
    }

    @Override
    public List<Key> keys() {
        return Key.join(HttpCredentials.KEYS, Key.text("query", "For an index, a query string."));
    }

    @Override
    public DataSource configure(Address address, Section keys, Options options) {
        return IndexTable.of((Address.Index) address, keys, options.base());
    }
}
