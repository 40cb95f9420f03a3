package dq.sink;

import dq.Json;
import dq.config.Key;
import dq.config.Section;
import dq.http.HttpCredentials;
import dq.http.IndexResponse;
import dq.io.Address;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;

/** Stores each result in Elasticsearch as one document under the result's id, so that resending replaces it. */
final class ElasticsearchSink implements Sink {
    private static final int BAD_REQUEST = 400;
    private static final int UNAUTHORIZED = 401;
    private static final int FORBIDDEN = 403;
    private static final int NOT_FOUND = 404;

    private final IndexClient index;

    /** Whether the server has rejected the mapping or part of it, in which case it is not sent again. */
    private boolean mappingRefused;

    ElasticsearchSink(IndexClient index) {
        this.index = index;
    }

    @Override
    public void send(ResultEnvelope envelope) {
        // Map before every result, or an index that was deleted or rolled over would get guessed types.
        if (!mappingRefused) {
            mappingRefused = !map(IndexField.of(envelope.json()));
        }
        String action = "{\"index\":" + Json.objectOf(List.of("_id"), new String[] {envelope.id()}) + "}";
        IndexResponse answer = index.bulk(action + "\n" + IndexField.indexable(envelope.json()) + "\n");
        if (!answer.isSuccess()) {
            throw index.failure(answer.describe() + remedy(answer));
        }
        if (!answer.ofItem()) {
            throw index.failure("the answer is not that of Elasticsearch's bulk API; check the address");
        }
    }

    private String remedy(IndexResponse refusal) {
        if (refusal.status() == UNAUTHORIZED) {
            return "; check user and password, or api-key";
        }
        return refusal.status() == BAD_REQUEST && mappingRefused
                ? "; the index did not take dq's mapping, so name a new index that this user may create"
                : "";
    }

    /** Maps the fields and returns whether all were accepted. Lacking the permission to map is not an error. */
    private boolean map(List<IndexField> fields) {
        IndexResponse answer = add(fields);
        if (answer.status() == NOT_FOUND || answer.status() == FORBIDDEN) {
            if (create(fields).isSuccess()) {
                return true;
            }
            // Another job may have created the index first.
            answer = add(fields);
        }
        if (answer.status() == BAD_REQUEST) {
            fields.forEach(field -> addWhatFits(field, UnaryOperator.identity()));
        }
        return answer.isSuccess();
    }

    /** Maps as much of a field as possible, part by part, as one conflicting type makes a whole request fail. */
    private void addWhatFits(IndexField field, UnaryOperator<IndexField> inParents) {
        if (add(List.of(inParents.apply(field))).isSuccess()) {
            return;
        }
        if (field.type() == IndexField.Type.FRACTION) {
            // Guessed as a long from a first value of 1, it would index 0.8 as 0. A count marks 0.8 as ignored.
            add(List.of(inParents.apply(new IndexField(field.name(), IndexField.Type.COUNT, List.of()))));
        } else if (!field.children().isEmpty()
                && add(List.of(inParents.apply(field.with(List.of())))).isSuccess()) {
            for (IndexField child : field.children()) {
                addWhatFits(child, part -> inParents.apply(field.with(List.of(part))));
            }
        }
    }

    /** Adds fields to the mapping. It leaves {@code dynamic} unchanged, as the index may hold other documents. */
    private IndexResponse add(List<IndexField> fields) {
        return index.put("/_mapping", Json.text(json -> {
            json.writeStartObject();
            IndexField.write(json, fields);
            json.writeEndObject();
        }));
    }

    private IndexResponse create(List<IndexField> fields) {
        return index.put("", Json.text(json -> {
            json.writeStartObject();
            json.writeObjectFieldStart("mappings");
            json.writeBooleanField("dynamic", false);
            IndexField.write(json, fields);
            json.writeEndObject();
            json.writeEndObject();
        }));
    }

    @Override
    public void close() {
        // Java 17's HTTP client cannot be closed; its threads end once it is unreachable.
    }

    static final class Factory implements SinkFactory {
        @Override
        public String name() {
            return "elasticsearch";
        }

        @Override
        public List<Key> keys() {
            return Key.join(HttpCredentials.KEYS, SinkConfig.RETRY_FOR);
        }

        @Override
        public boolean accepts(Address address) {
            return address instanceof Address.Index;
        }

        @Override
        public SinkConfig configure(Address address, Section keys, Path base) {
            Address.Index index = (Address.Index) address;
            keys.refuse("does not go with an index, which holds results only", "bad-records");
            HttpCredentials credentials = HttpCredentials.read(index.web(), keys, base);
            Duration retryTimeout = SinkConfig.retryTimeout(keys);
            return new SinkConfig(
                    false, kafka -> new ElasticsearchSink(new IndexClient(index, credentials, retryTimeout)));
        }
    }
}
