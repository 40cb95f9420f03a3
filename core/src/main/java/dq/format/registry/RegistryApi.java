package dq.format.registry;

import dq.value.MalformedRecordException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** A kind of registry: how its serializers name a schema in a record, and how the schema is fetched. */
interface RegistryApi {
    /**
     * Names a schema.
     *
     * @param part {@code key} or {@code value}
     * @param kind the kind of id, as the registry's paths spell it
     */
    record SchemaId(String part, String kind, String value) {}

    /**
     * A key or a value, taken apart.
     *
     * @param messageType where a Protobuf message's type is read from. It is the same buffer as the payload, unless
     *     the type is in a header
     * @param messageName the name of that type, if a header gives it as text
     */
    @SuppressWarnings("ByteBufferBackingArray") // Each buffer wraps a whole array.
    record Frame(
            SchemaId id,
            boolean idInHeader,
            ByteBuffer payload,
            ByteBuffer messageType,
            @Nullable String messageName) {
        byte[] remainingPayload() {
            return Arrays.copyOfRange(payload.array(), payload.position(), payload.limit());
        }
    }

    /**
     * A schema as the registry holds it.
     *
     * @param type {@code AVRO}, {@code JSON} or {@code PROTOBUF}
     * @param references the text of each schema that this one needs, by name. Each comes after those that it needs
     * @param rawBytes whether a value of the Avro schema {@code "bytes"} is written without its length
     */
    record Definition(String type, String text, Map<String, String> references, boolean rawBytes) {}

    /** Takes a record's {@code key} or {@code value} apart, or returns null if it names no schema. */
    @Nullable
    Frame frame(String part, byte[] bytes, Headers headers) throws MalformedRecordException;

    /** Fetches a schema, or returns nothing if the registry does not have the id. */
    Optional<Definition> fetch(SchemaId id);

    /** Returns the value of the last header with this name, or null if there is none. */
    static byte @Nullable [] header(Headers headers, String name) {
        Header header = headers.lastHeader(name);
        return header == null ? null : header.value();
    }
}
