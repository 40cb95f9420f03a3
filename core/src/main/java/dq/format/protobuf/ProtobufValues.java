package dq.format.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dq.value.MalformedRecordException;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads Protobuf messages as the plain values that {@link dq.value.JsonRowEncoder} writes. */
public final class ProtobufValues {
    private ProtobufValues() {}

    /** Decodes the buffer's remaining bytes, which must be exactly one message of the type. */
    public static @Nullable Object read(Descriptor type, ByteBuffer bytes) throws MalformedRecordException {
        try {
            CodedInputStream in = CodedInputStream.newInstance(bytes);
            Message message = DynamicMessage.parseFrom(type, in);
            in.checkLastTagWas(0);
            // Such bytes would otherwise pass as a row of default values.
            if (!message.getUnknownFields().asMap().isEmpty()
                    && message.getUnknownFields().asMap().keySet().stream()
                            .allMatch(n -> type.findFieldByNumber(n) == null)
                    && message.getAllFields().isEmpty()) {
                throw new IOException("none of its fields is in the schema");
            }
            return message(message);
        } catch (IOException e) {
            String reason = String.valueOf(e.getMessage()).replaceFirst("(?s)\\.(\\s.*)?$", "");
            throw new MalformedRecordException("not a Protobuf " + type.getFullName() + ": " + reason);
        }
    }

    private static @Nullable Object message(Message message) throws IOException {
        Descriptor type = message.getDescriptorForType();
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (FieldDescriptor field : type.getFields()) {
            // The parser sets such a value aside, which would leave the field with its default.
            if (message.getUnknownFields().hasField(field.getNumber())) {
                throw new IOException("the value of " + field.getName() + " is not of the field's type");
            }
            members.put(field.getName(), field(message, field));
        }
        return WellKnownTypes.convert(type.getFullName(), members);
    }

    private static @Nullable Object field(Message message, FieldDescriptor field) throws IOException {
        if (field.isMapField()) {
            // A map's entries are in no fixed order, and the last entry of a key wins.
            Map<String, @Nullable Object> entries = new TreeMap<>();
            FieldDescriptor key = field.getMessageType().findFieldByNumber(1);
            FieldDescriptor value = field.getMessageType().findFieldByNumber(2);
            for (Object item : (List<?>) message.getField(field)) {
                Message entry = (Message) item;
                if (!entry.getUnknownFields().asMap().isEmpty()) {
                    throw new IOException("an entry of " + field.getName() + " is not of the map's type");
                }
                entries.put(String.valueOf(value(key, entry.getField(key))), value(value, entry.getField(value)));
            }
            return entries;
        }
        if (field.isRepeated()) {
            List<@Nullable Object> elements = new ArrayList<>();
            for (Object element : (List<?>) message.getField(field)) {
                elements.add(value(field, element));
            }
            return elements;
        }
        return field.hasPresence() && !message.hasField(field) ? null : value(field, message.getField(field));
    }

    private static @Nullable Object value(FieldDescriptor field, Object stored) throws IOException {
        return switch (field.getType()) {
            case UINT32, FIXED32 -> Integer.toUnsignedLong((Integer) stored);
            case UINT64, FIXED64 -> new BigInteger(Long.toUnsignedString((Long) stored));
            case BYTES -> ((ByteString) stored).toByteArray();
            case ENUM -> constant((EnumValueDescriptor) stored);
            case MESSAGE, GROUP -> message((Message) stored);
            default -> stored;
        };
    }

    /** Returns the name of an enum's constant, or its number if the schema has no such constant. */
    private static @Nullable Object constant(EnumValueDescriptor constant) {
        if (constant.getType().getFullName().equals("google.protobuf.NullValue")) {
            return null;
        }
        return constant.getIndex() < 0 ? Integer.toString(constant.getNumber()) : constant.getName();
    }
}
