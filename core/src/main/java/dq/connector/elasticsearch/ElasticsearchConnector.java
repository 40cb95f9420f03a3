package dq.connector.elasticsearch;

import dq.config.Section;
import dq.io.Address;
import dq.spi.Connector;
import dq.spi.DataSource;
import org.apache.hadoop.fs.Options;

/** Reads the documents of an Elasticsearch or OpenSearch index. */
public final class ElasticsearchConnector implements Connector {
    @Override
    public String name() {
        return "elasticsearch";
    }

    @Override
    public DataSource configure(Address address, Section keys, Options options) {
        return IndexTable.of((Address.Index) address, keys, options.base());
    }
}
