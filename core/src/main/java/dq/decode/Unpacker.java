package dq.decode;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import dq.RunException;
import dq.UsageException;
import dq.value.ValueText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Takes off a record's framing, Avro encoding and envelope. A missing schema file or a registry that is down is a
 * {@link RunException}, not the record's fault. For one thread.
 */
public final class Unpacker {
    /** What a record says of its key. */
    public enum Effect {
        ADDS,
        /** An envelope says that there was a row before. */
        REPLACES,
        DELETES,
        /** The table was truncated. */
        DELETES_ALL
    }

    /** The row is a JSON object, and null if the record deletes. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Change(Effect effect, byte @Nullable [] row) {}

    private final Packing packing;
    private final @Nullable Schema schema;
    private final @Nullable Registry registry;
    private final Values values = new Values();

    public Unpacker(Packing packing) {
        this.packing = packing;
        schema = packing.schema() == null ? null : readSchema(packing.schema());
        Packing.Framing framing = packing.registry();
        registry = framing == null ? null : new Registry(framing.address(), framing.access());
    }

    private static Schema readSchema(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return new Schema.Parser().setValidateDefaults(false).parse(in);
        } catch (AvroRuntimeException | JsonProcessingException e) {
            throw new UsageException(file + " is no Avro schema: "
                    + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        } catch (IOException e) {
            throw RunException.of("read the schema " + file, e);
        }
    }

    public Change unpack(byte[] value) throws Unreadable {
        Schema writer = registry == null ? schema : framedBy(registry.entryOf(value));
        int start = registry == null ? 0 : Registry.FRAME;
        if (writer == null && packing.envelope() == null) {
            return new Change(Effect.ADDS, Arrays.copyOfRange(value, start, value.length));
        }
        Object decoded = writer == null ? ConnectJson.read(value, start) : avro(writer, value, start);
        if (packing.envelope() != null) {
            return change(decoded);
        }
        return new Change(
                Effect.ADDS,
                decoded instanceof Map<?, ?> row
                        ? values.object(row)
                        : values.object(List.of("value"), new @Nullable Object[] {decoded}));
    }

    private @Nullable Schema framedBy(Registry.Entry entry) throws Unreadable {
        if (!entry.type().equals(packing.avro() ? "AVRO" : "JSON")) {
            throw new Unreadable("its schema's type is " + entry.type() + ", and the source's format is "
                    + (packing.avro() ? "avro" : "json"));
        }
        return entry.avro();
    }

    private @Nullable Object avro(Schema writer, byte[] value, int start) throws Unreadable {
        try {
            return AvroValues.whole(writer, value, start);
        } catch (Unreadable e) {
            boolean framed = registry == null && value.length > Registry.FRAME && value[0] == 0 && value[1] == 0;
            throw framed
                    ? new Unreadable(e.getMessage() + "; if it is framed, give the registry key in place of schema")
                    : e;
        }
    }

    private Change change(@Nullable Object event) throws Unreadable {
        if (event == null) {
            return new Change(Effect.DELETES, null);
        }
        if (!(event instanceof Map<?, ?> members && (members.containsKey("after") || members.containsKey("op")))) {
            throw new Unreadable("not a Debezium change event: it has neither op nor after");
        }
        String op = String.valueOf(members.get("op"));
        if (op.equals("d") || op.equals("t")) {
            return new Change(op.equals("d") ? Effect.DELETES : Effect.DELETES_ALL, null);
        }
        Effect effect = op.equals("u") ? Effect.REPLACES : Effect.ADDS;
        if (members.get("after") instanceof Map<?, ?> row) {
            return new Change(effect, values.object(row));
        }
        // MongoDB's connector gives the document as text.
        Object after = members.get("after");
        if (after instanceof JsonText || after instanceof String) {
            return new Change(
                    effect, (after instanceof JsonText document ? document.text() : after.toString()).getBytes(UTF_8));
        }
        throw new Unreadable("a change event that is no delete, and has no row in after");
    }

    /** A key as text. */
    public String key(byte[] key) throws Unreadable {
        return ValueText.of(identity(key));
    }

    /** Bytes that are equal for equal keys. One that is framed, or has Kafka Connect's schema around it, is the same under any schema. */
    public byte[] identity(byte[] key) throws Unreadable {
        Object decoded = key;
        if (registry != null && requireNonNull(packing.registry()).keys()) {
            try {
                Schema writer = registry.entryOf(key).avro();
                decoded = writer == null
                        ? ConnectJson.read(key, Registry.FRAME)
                        : AvroValues.whole(writer, key, Registry.FRAME);
            } catch (Unreadable e) {
                throw new Unreadable("its key: " + e.getMessage());
            }
        } else if (packing.envelope() != null && new String(key, ISO_8859_1).matches("(?s)\\{\\s*\"schema\".*")) {
            decoded = ConnectJson.read(key, 0);
        }
        return decoded instanceof byte[] bytes
                ? bytes
                : decoded instanceof Map<?, ?> members
                        ? values.object(members)
                        : ValueText.of(decoded).getBytes(UTF_8);
    }
}
