package dq.format.avro;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dq.config.Key;
import dq.config.Section;
import dq.format.debezium.ConnectJson;
import dq.http.Endpoint;
import dq.http.HttpCredentials;
import dq.io.Address;
import dq.spi.ValueDecoder;
import dq.value.MalformedRecordException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Decodes framed Kafka values, which start with the id of their schema in a registry with Confluent's REST API. The
 * schema of an id never changes, so each is fetched once. Not thread-safe.
 */
public final class SchemaRegistry implements ValueDecoder {
    public static final Key KEY = Key.of(
            "registry",
            Key.Mapping.orText(Key.join(
                    HttpCredentials.KEYS,
                    Key.text("url", "The address of the registry.").mandatory(),
                    Key.flag("keys", "Whether the Kafka keys are framed too."))),
            "The schema registry of a topic.");

    /** The length of a framed value's prefix: a magic byte of 0, and the schema's id. */
    static final int FRAME = 1 + Integer.BYTES;

    private static final Duration RETRY_TIMEOUT = Duration.ofSeconds(5);
    private static final int SCHEMA_NOT_FOUND = 40403;
    private static final ObjectMapper JSON = new ObjectMapper();

    /** A schema's type as the registry spells it, and the schema itself for Avro, which cannot be read without it. */
    record Entry(String type, @Nullable Schema avro) {}

    private final Endpoint server;
    private final Map<Integer, Optional<Entry>> entries = new HashMap<>();

    private final String format;
    private final boolean framedKeys;

    private SchemaRegistry(URI address, HttpCredentials credentials, String format, boolean framedKeys) {
        this.format = format;
        this.framedKeys = framedKeys;
        server = new Endpoint(address, credentials, "get a schema from the registry at " + address);
    }

    /** Returns the schema whose id a framed value starts with. */
    Entry entryOf(byte[] framed) throws MalformedRecordException {
        if (framed.length < FRAME || framed[0] != 0) {
            throw new MalformedRecordException("not framed for a schema registry, which the registry key says");
        }
        int id = ByteBuffer.wrap(framed).getInt(1);
        return entries.computeIfAbsent(id, this::fetch)
                .orElseThrow(() -> new MalformedRecordException("the registry has no schema with the id " + id));
    }

    /** Parses a source's {@code registry} key, if it has one. The values' schemas must be of the given format. */
    public static Optional<Supplier<ValueDecoder>> configure(Section source, Path base, String format) {
        String form =
                "a registry's address is http://HOST:PORT or https://USER:PASSWORD@HOST:PORT, with %XX for signs in the password";
        return source.get(KEY.name())
                .flatMap(entry -> entry.asSectionWith("url").section(keys -> {
                    Optional<Address.Web> address =
                            keys.require("url").flatMap(value -> value.as(text -> Address.Web.parse(text, form)));
                    if (address.isEmpty()) {
                        keys.ignoreRemainingKeys();
                    }
                    return address.map(web -> {
                        HttpCredentials credentials = HttpCredentials.read(web, keys, base);
                        boolean framedKeys = keys.flag("keys");
                        return () -> new SchemaRegistry(web.server(), credentials, format, framedKeys);
                    });
                }));
    }

    @Override
    public @Nullable Object decode(byte[] value, Headers headers) throws MalformedRecordException {
        return decode(entryOfValue(value), value);
    }

    private static @Nullable Object decode(Entry entry, byte[] framed) throws MalformedRecordException {
        Schema writer = entry.avro();
        return writer == null ? ConnectJson.read(framed, FRAME) : AvroValues.whole(writer, framed, FRAME);
    }

    @Override
    public byte @Nullable [] asJson(byte[] value, Headers headers) throws MalformedRecordException {
        return entryOfValue(value).avro() == null ? Arrays.copyOfRange(value, FRAME, value.length) : null;
    }

    @Override
    public @Nullable Object decodeKey(byte[] key, Headers headers) throws MalformedRecordException {
        return framedKeys ? decode(entryOf(key), key) : key;
    }

    private Entry entryOfValue(byte[] value) throws MalformedRecordException {
        Entry entry = entryOf(value);
        if (!entry.type().equalsIgnoreCase(format)) {
            throw new MalformedRecordException(
                    "its schema's type is " + entry.type() + ", and the source's format is " + format);
        }
        return entry;
    }

    private Optional<Entry> fetch(int id) {
        return get("/schemas/ids/" + id).map(found -> {
            String type = found.path("schemaType").asText("AVRO");
            try {
                Schema.Parser parser = new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
                return new Entry(type, type.equals("AVRO") ? parse(found, parser, new HashSet<>()) : null);
            } catch (AvroRuntimeException e) {
                throw server.failure("schema " + id + " is not valid Avro: " + e.getMessage());
            }
        });
    }

    /** Parses a schema after the schemas that it refers to, so that the parser already knows their named types. */
    private Schema parse(JsonNode found, Schema.Parser parser, Set<String> parsed) {
        for (JsonNode reference : found.path("references")) {
            String path = "/subjects/%s/versions/%s"
                    .formatted(
                            Endpoint.encoded(reference.path("subject").asText()),
                            reference.path("version").asInt());
            if (parsed.add(path)) {
                parse(get(path).orElseThrow(() -> server.failure("it lacks " + path)), parser, parsed);
            }
        }
        return parser.parse(found.path("schema").asText());
    }

    private Optional<JsonNode> get(String path) {
        Endpoint.Reply reply = server.sendWithRetries(server.request(path).GET().build(), RETRY_TIMEOUT);
        JsonNode body;
        try {
            body = JSON.readTree(reply.body());
        } catch (JsonProcessingException notJson) {
            body = MissingNode.getInstance();
        }
        if (body.path("error_code").asInt() == SCHEMA_NOT_FOUND) {
            return Optional.empty();
        }
        if (!reply.isSuccess() || !body.path("schema").isTextual()) {
            throw server.failure(
                    "status " + reply.status() + ", " + body.path("message").asText("and no schema in the answer"));
        }
        return Optional.of(body);
    }
}
