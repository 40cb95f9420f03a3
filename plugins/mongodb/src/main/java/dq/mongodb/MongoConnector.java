package dq.mongodb;

import com.mongodb.client.model.Filters;
import dq.RunException;
import dq.config.Key;
import dq.config.Section;
import dq.io.Address;
import dq.spi.Connector;
import dq.spi.DataSource;
import dq.value.JsonRowEncoder;
import dq.value.StoredType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bson.BSONException;
import org.bson.BsonDocument;
import org.bson.json.JsonParseException;

/** Reads a collection with one cursor. Each document is a row. It is public only for the service loader. */
public final class MongoConnector implements Connector {
    @Override
    public String name() {
        return "mongodb";
    }

    @Override
    public List<Key> keys() {
        return List.of(Key.text("query", "A filter document in JSON, which the server applies."));
    }

    @Override
    public DataSource.Unsplit configure(Address address, Section keys, Options options) {
        CollectionAddress collection = new CollectionAddress(address);
        collection.check(keys);
        BsonDocument filter = keys.get("query")
                .flatMap(value -> value.as(MongoConnector::filter))
                .orElseGet(BsonDocument::new);
        return (request, rows) -> collection.use("read", (database, name) -> {
            JsonRowEncoder json = new JsonRowEncoder();
            Map<String, StoredType> types = new HashMap<>();
            long count = 0;
            for (BsonDocument document :
                    database.getCollection(name, BsonDocument.class).find(filter)) {
                BsonValues.addTypes(document, types);
                byte[] row = json.object(BsonValues.members(document));
                rows.json(row, 0, row.length);
                rows.progress(++count, 0);
            }
            // The server finds no documents in a collection that does not exist, which must not look like an empty one.
            if (count == 0
                    && database.listCollectionNames()
                                    .authorizedCollections(true)
                                    .filter(Filters.eq("name", name))
                                    .first()
                            == null) {
                throw new RunException("There is no collection at " + address);
            }
            types.forEach(rows::storeAs);
        });
    }

    private static BsonDocument filter(String json) {
        try {
            return BsonDocument.parse(json);
        } catch (JsonParseException | BSONException e) {
            throw new IllegalArgumentException(
                    "query is a filter document, such as '{\"status\": \"paid\"}': " + e.getMessage(), e);
        }
    }
}
