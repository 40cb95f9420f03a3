package dq.format.registry;

import dq.RunException;
import dq.format.avro.AvroValues;
import dq.value.MalformedRecordException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Fetches and parses each schema once, since the schema of an id never changes. Not thread-safe. */
final class SchemaCache {
    /** How long an unknown id is not asked for again. Without a pause, each of its records would cost a request. */
    private static final Duration UNKNOWN_FOR = Duration.ofSeconds(1);

    /** Decodes the keys or values of one schema. */
    interface Reader {
        @Nullable
        Object read(RegistryApi.Frame frame) throws MalformedRecordException;
    }

    /**
     * A parsed schema.
     *
     * @param plainJson whether a payload is JSON that needs no decoding
     */
    record Entry(String type, Reader reader, boolean plainJson) {}

    private final RegistryApi api;
    private final InstantSource clock;
    private final Map<RegistryApi.SchemaId, Entry> entries = new HashMap<>();
    private final Map<RegistryApi.SchemaId, Instant> unknownUntil = new HashMap<>();

    SchemaCache(RegistryApi api, InstantSource clock) {
        this.api = api;
        this.clock = clock;
    }

    Entry get(RegistryApi.SchemaId id) throws MalformedRecordException {
        Entry entry = entries.get(id);
        if (entry != null) {
            return entry;
        }
        Instant now = clock.instant();
        unknownUntil.values().removeIf(until -> !now.isBefore(until));
        if (!unknownUntil.containsKey(id)) {
            Optional<Entry> found = api.fetch(id).map(schema -> parse(id, schema));
            if (found.isPresent()) {
                entries.put(id, found.get());
                return found.get();
            }
            unknownUntil.put(id, clock.instant().plus(UNKNOWN_FOR));
        }
        throw new MalformedRecordException("the registry has no schema with the id " + id.value()
                + (id.kind().equals("ids") && id.value().equals("0")
                        ? "; an id of 8 bytes needs " + ApicurioApi.ADDRESS
                        : ""));
    }

    private static Entry parse(RegistryApi.SchemaId id, RegistryApi.Definition schema) {
        try {
            return switch (schema.type()) {
                case "AVRO" -> new Entry(schema.type(), avro(schema), false);
                case "PROTOBUF" -> new Entry(schema.type(), new FramedProtobuf(schema), false);
                case "JSON" -> {
                    FramedJson json = new FramedJson(schema);
                    yield new Entry(schema.type(), json, !json.hasEncodedValues());
                }
                default -> throw new IllegalArgumentException("dq does not know that type");
            };
        } catch (AvroRuntimeException | IllegalArgumentException e) {
            throw new RunException("Cannot read the registry's schema " + id.value() + " as " + schema.type() + ": "
                    + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
    }

    private static Reader avro(RegistryApi.Definition schema) {
        Schema.Parser parser = new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
        schema.references().values().stream().distinct().forEach(parser::parse);
        Schema writer = parser.parse(schema.text());
        return schema.rawBytes() && writer.getType() == Schema.Type.BYTES
                ? frame -> AvroValues.logical(writer, frame.remainingPayload())
                : frame -> AvroValues.whole(writer, frame.remainingPayload());
    }
}
