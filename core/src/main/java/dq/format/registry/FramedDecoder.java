package dq.format.registry;

import dq.spi.ValueDecoder;
import dq.value.MalformedRecordException;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Decodes framed Kafka values and keys, each with the schema that it names. Not thread-safe. */
final class FramedDecoder implements ValueDecoder {
    private final SchemaCache schemas;
    private final RegistryApi api;
    private final String format;

    /** What the rule file says about the keys: that all are framed, that none is, or nothing. */
    private final @Nullable Boolean framedKeys;

    /** Whether the first key that looked framed could be decoded, or null until there has been one. */
    private @Nullable Boolean detected;

    FramedDecoder(SchemaCache schemas, RegistryApi api, String format, @Nullable Boolean framedKeys) {
        this.schemas = schemas;
        this.api = api;
        this.format = format;
        this.framedKeys = framedKeys;
    }

    @Override
    public @Nullable Object decode(byte[] value, Headers headers) throws MalformedRecordException {
        RegistryApi.Frame frame = frame("value", value, headers);
        return schemaOfValue(frame).reader().read(frame);
    }

    @Override
    public byte @Nullable [] asJson(byte[] value, Headers headers) throws MalformedRecordException {
        if (!format.equals("json")) {
            return null;
        }
        RegistryApi.Frame frame = frame("value", value, headers);
        return schemaOfValue(frame).plainJson() ? frame.remainingPayload() : null;
    }

    /**
     * Decodes a framed key, so that it is the same under any schema. A plain key, such as a binary number, can look
     * framed too. Unless the rule file says which they are, the first key that looks framed decides for all of them.
     */
    @Override
    public @Nullable Object decodeKey(byte[] key, Headers headers) throws MalformedRecordException {
        if (Boolean.FALSE.equals(framedKeys)) {
            return key;
        }
        RegistryApi.Frame frame = framedKeys == null ? api.frame("key", key, headers) : frame("key", key, headers);
        if (frame == null || (Boolean.FALSE.equals(detected) && !frame.idInHeader())) {
            return key;
        }
        try {
            Object decoded = schemas.get(frame.id()).reader().read(frame);
            detected = true;
            return decoded;
        } catch (MalformedRecordException e) {
            // A header leaves no doubt that the key is framed.
            if (framedKeys != null || frame.idInHeader()) {
                throw e;
            } else if (detected != null) {
                throw new MalformedRecordException(
                        e.getMessage() + "; if the keys are not framed, give the registry keys: false");
            }
            detected = false;
            return key;
        }
    }

    private RegistryApi.Frame frame(String part, byte[] bytes, Headers headers) throws MalformedRecordException {
        RegistryApi.Frame frame = api.frame(part, bytes, headers);
        if (frame == null) {
            throw new MalformedRecordException("not framed for a schema registry, which the registry key says"
                    + (headers.lastHeader("apicurio." + part + ".globalId") == null
                            ? ""
                            : "; its headers need " + ApicurioApi.ADDRESS));
        }
        return frame;
    }

    private SchemaCache.Entry schemaOfValue(RegistryApi.Frame frame) throws MalformedRecordException {
        SchemaCache.Entry entry = schemas.get(frame.id());
        if (!entry.type().equalsIgnoreCase(format)) {
            throw new MalformedRecordException(
                    "its schema's type is " + entry.type() + ", and the source's format is " + format);
        }
        return entry;
    }
}
