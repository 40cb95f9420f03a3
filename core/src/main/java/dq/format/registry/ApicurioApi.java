package dq.format.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dq.http.Endpoint;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Apicurio's own REST API and framing. An id is 8 bytes in a header, or else a zero and 4 or 8 bytes at the start of
 * the key or value. Apicurio also serves Confluent's API, but not for global ids.
 */
final class ApicurioApi implements RegistryApi {
    static final String ADDRESS = "Apicurio's own API, whose address ends in /apis/registry/v2 or v3";

    /** Apicurio numbers the versions of all schemas with global ids, and their distinct texts with content ids. */
    enum IdKind {
        GLOBAL,
        CONTENT
    }

    private final RegistryClient client;
    private final boolean version3;
    private final String prefixKind;
    private final String format;

    /**
     * Makes a client of version 2 or 3 of the API.
     *
     * @param ids the kind of id that a value starts with, or null for the default of that version's serializers
     * @param format the source's format, which stands in for the type that Apicurio does not send with a schema
     */
    ApicurioApi(RegistryClient client, boolean version3, @Nullable IdKind ids, String format) {
        this.client = client;
        this.version3 = version3;
        this.format = format;
        prefixKind = (ids == null ? version3 : ids == IdKind.CONTENT) ? "contentId" : "globalId";
    }

    @Override
    public @Nullable Frame frame(String part, byte[] bytes, Headers headers) {
        ByteBuffer payload = ByteBuffer.wrap(bytes);
        for (String kind : List.of("globalId", "contentId")) {
            byte[] header = RegistryApi.header(headers, "apicurio." + part + "." + kind);
            if (header != null && header.length == Long.BYTES) {
                SchemaId id = new SchemaId(
                        part, kind, Long.toString(ByteBuffer.wrap(header).getLong()));
                return new Frame(id, true, payload, payload, messageName(part, headers));
            }
        }
        if (bytes.length <= Integer.BYTES || payload.get() != 0) {
            return null;
        }
        // Ids count up from 1, so 4 zeros are the first half of an id of 8 bytes.
        int id = payload.getInt();
        id = id == 0 && payload.remaining() >= Integer.BYTES ? payload.getInt() : id;
        return new Frame(new SchemaId(part, prefixKind, Integer.toString(id)), false, payload, payload, null);
    }

    private static @Nullable String messageName(String part, Headers headers) {
        byte[] name = RegistryApi.header(
                headers, part.equals("key") ? "apicurio.protobuf.type.key" : "apicurio.protobuf.type");
        return name == null ? null : new String(name, UTF_8);
    }

    @Override
    public Optional<Definition> fetch(SchemaId id) {
        String path = "/ids/" + id.kind() + "s/" + id.value();
        return client.find(
                        path,
                        reply -> RegistryClient.json(reply.body())
                                .path("name")
                                .asText()
                                .matches("(Artifact|Content|Version)NotFoundException"))
                .map(text -> {
                    Map<String, String> references = new LinkedHashMap<>();
                    addReferences(path, references, new HashSet<>());
                    return new Definition(format.toUpperCase(Locale.ROOT), text, references, false);
                });
    }

    private void addReferences(String path, Map<String, String> references, Set<String> seen) {
        for (JsonNode reference : RegistryClient.json(client.get(path + "/references"))) {
            String name = reference.path("name").asText();
            if (seen.add(name)) {
                String version = "/groups/%s/artifacts/%s/versions/%s"
                        .formatted(
                                Endpoint.encoded(reference.path("groupId").asText("default")),
                                Endpoint.encoded(reference.path("artifactId").asText()),
                                Endpoint.encoded(reference.path("version").asText()));
                addReferences(version, references, seen);
                references.put(name, client.get(version3 ? version + "/content" : version));
            }
        }
    }
}
