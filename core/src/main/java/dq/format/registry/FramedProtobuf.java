package dq.format.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Descriptors.Descriptor;
import dq.format.protobuf.ProtobufSchema;
import dq.format.protobuf.ProtobufValues;
import dq.value.MalformedRecordException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.apache.kafka.common.utils.ByteUtils;
import org.jspecify.annotations.Nullable;

/** Decodes framed Protobuf. A schema may declare many message types, so each record also says which it is of. */
final class FramedProtobuf implements SchemaCache.Reader {
    /** The tag of a first field that is a string. */
    private static final int NAME_TAG = 0x0A;

    private final ProtobufSchema schema;

    FramedProtobuf(RegistryApi.Definition definition) {
        schema = ProtobufSchema.parse(definition.text(), definition.references());
    }

    @Override
    public @Nullable Object read(RegistryApi.Frame frame) throws MalformedRecordException {
        String name = frame.messageName();
        Optional<Descriptor> type = name != null
                ? schema.message(name)
                : byName(frame.messageType()).or(() -> byIndexes(frame.messageType()));
        return ProtobufValues.read(
                type.orElseThrow(() -> new MalformedRecordException(
                        "it names no message type of schema " + frame.id().value())),
                frame.payload());
    }

    /** Reads what Apicurio's serializer writes: a length, and a message whose one field is the type's name. */
    private Optional<Descriptor> byName(ByteBuffer in) {
        int at = in.position();
        int length = in.remaining() < 3 || in.get(at + 1) != NAME_TAG ? 0 : in.get(at + 2);
        if (length <= 0 || in.get(at) != length + 2 || in.remaining() < length + 3) {
            return Optional.empty();
        }
        byte[] name = new byte[length];
        in.get(at + 3, name);
        Optional<Descriptor> type = schema.message(new String(name, UTF_8));
        type.ifPresent(found -> in.position(at + 3 + length));
        return type;
    }

    /**
     * Reads what Confluent's serializer writes: a count, and that many message indexes. The indexes 1 and 0 mean the
     * first type that is nested in the second type. A count of 0 means the first type.
     */
    private Optional<Descriptor> byIndexes(ByteBuffer in) {
        try {
            int count = ByteUtils.readVarint(in);
            Descriptor type = schema.topLevel().get(count == 0 ? 0 : ByteUtils.readVarint(in));
            for (int i = 1; i < count; i++) {
                type = type.getNestedTypes().get(ByteUtils.readVarint(in));
            }
            return count < 0 ? Optional.empty() : Optional.of(type);
        } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException wrong) {
            return Optional.empty();
        }
    }
}
