package dq.mongodb;

import com.mongodb.client.model.Filters;
import com.mongodb.client.model.ReplaceOptions;
import com.mongodb.client.model.UpdateOptions;
import dq.config.Section;
import dq.io.Address;
import dq.result.MetricJson;
import dq.result.Metrics;
import dq.sink.DocumentStore;
import dq.sink.SinkConfig;
import dq.sink.SinkFactory;
import java.nio.file.Path;
import org.bson.BsonDocument;

/** Stores each result as one document under its id, so that resending replaces it. It is public only for the service loader. */
public final class MongoSinkFactory implements SinkFactory, DocumentStore {
    @Override
    public String name() {
        return "mongodb";
    }

    @Override
    public SinkConfig configure(Address address, Section keys, Path base) {
        CollectionAddress collection = new CollectionAddress(address);
        collection.check(keys);
        keys.refuse("does not go with a collection, which holds results only", "bad-records");
        return new SinkConfig(
                false,
                kafka -> envelope -> collection.use(
                        "write to",
                        (database, name) -> database.getCollection(name, BsonDocument.class)
                                .replaceOne(
                                        Filters.eq(envelope.id()),
                                        BsonValues.document(MetricJson.read(envelope.json())),
                                        new ReplaceOptions().upsert(true))),
                address);
    }

    @Override
    public void upsert(Address.ConnectorAddress collection, Metrics key, Metrics fields) {
        new CollectionAddress(collection)
                .use(
                        "write to",
                        (database, name) -> database.getCollection(name)
                                .updateOne(
                                        BsonValues.document(key),
                                        new BsonDocument("$set", BsonValues.document(fields)),
                                        new UpdateOptions().upsert(true)));
    }
}
