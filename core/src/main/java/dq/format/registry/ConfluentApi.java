package dq.format.registry;

import com.fasterxml.jackson.databind.JsonNode;
import dq.http.Endpoint;
import dq.value.MalformedRecordException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * The REST API and the framing of Confluent's registry. An id is a zero and 4 bytes, or a one and a GUID of 16 bytes.
 * It is in a header or, if there is no such header, at the start of the key or value.
 */
final class ConfluentApi implements RegistryApi {
    private static final int SCHEMA_NOT_FOUND = 40403;

    private final RegistryClient client;
    private final String topic;

    ConfluentApi(RegistryClient client, String topic) {
        this.client = client;
        this.topic = topic;
    }

    @Override
    public @Nullable Frame frame(String part, byte[] bytes, Headers headers) throws MalformedRecordException {
        String name = part.equals("key") ? "__key_schema_id" : "__value_schema_id";
        byte[] header = RegistryApi.header(headers, name);
        ByteBuffer payload = ByteBuffer.wrap(bytes);
        ByteBuffer in = header == null ? payload : ByteBuffer.wrap(header);
        int magic = in.hasRemaining() ? in.get() : -1;
        if (magic == 0 && in.remaining() >= Integer.BYTES) {
            return new Frame(
                    new SchemaId(part, "ids", Integer.toString(in.getInt())), header != null, payload, in, null);
        } else if (magic == 1 && in.remaining() >= 2 * Long.BYTES) {
            return new Frame(
                    new SchemaId(part, "guids", new UUID(in.getLong(), in.getLong()).toString()),
                    header != null,
                    payload,
                    in,
                    null);
        } else if (header != null) {
            throw new MalformedRecordException("its header " + name + " holds no schema id");
        }
        return null;
    }

    @Override
    public Optional<Definition> fetch(SchemaId id) {
        String path = "/schemas/" + id.kind() + "/" + id.value();
        // Each context of a registry has its own ids, and the registry picks the context that has this subject.
        // An older registry has no route for GUIDs, and unframed bytes can look like one.
        Optional<String> body = id.kind().equals("ids")
                ? client.find(
                        path + "?subject=" + Endpoint.encoded(topic + "-" + id.part()),
                        reply -> RegistryClient.json(reply.body())
                                        .path("error_code")
                                        .asInt()
                                == SCHEMA_NOT_FOUND)
                : client.find(path, reply -> reply.status() == 404);
        return body.map(this::schema).map(found -> {
            Map<String, String> references = new LinkedHashMap<>();
            addReferences(found, references, new HashSet<>());
            return new Definition(
                    found.path("schemaType").asText("AVRO"),
                    found.path("schema").asText(),
                    references,
                    true);
        });
    }

    private void addReferences(JsonNode schema, Map<String, String> references, Set<String> seen) {
        // A subject such as :.eu:orders-value is in the context .eu, and so are its references unless they name
        // another.
        String context = schema.path("subject").asText().replaceFirst("(?s)^(:\\.[^:]+:)?.*", "$1");
        for (JsonNode reference : schema.path("references")) {
            String name = reference.path("name").asText();
            String subject = reference.path("subject").asText();
            if (seen.add(name)) {
                // Old records still need a version that has been soft-deleted.
                JsonNode found = schema(client.get("/subjects/%s/versions/%s?deleted=true"
                        .formatted(
                                Endpoint.encoded(subject.startsWith(":.") ? subject : context + subject),
                                reference.path("version").asInt())));
                addReferences(found, references, seen);
                references.put(name, found.path("schema").asText());
            }
        }
    }

    private JsonNode schema(String body) {
        JsonNode found = RegistryClient.json(body);
        if (!found.path("schema").isTextual()) {
            throw client.failure("there is no schema in the answer");
        }
        return found;
    }
}
