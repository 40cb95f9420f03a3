package dq.format.avro;

import dq.format.debezium.LogicalTypes;
import dq.value.MalformedRecordException;
import dq.value.StoredType;
import dq.value.ValueText;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.SystemLimitException;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Reads Avro data as the plain values that {@link dq.value.JsonRowEncoder} writes, using only the writer's schema.
 * Avro's generic reader would load the classes that a schema names, and knows none of Debezium's types.
 */
public final class AvroValues {
    private static final int MAX_DEPTH = 500;

    static {
        // Bytes that are not Avro can decode as huge lengths, for which the library would allocate memory at once.
        for (String limit : List.of(
                SystemLimitException.MAX_BYTES_LENGTH_PROPERTY,
                SystemLimitException.MAX_STRING_LENGTH_PROPERTY,
                SystemLimitException.MAX_COLLECTION_LENGTH_PROPERTY)) {
            System.getProperties().putIfAbsent(limit, Integer.toString(32 << 20));
        }
    }

    private AvroValues() {}

    /** Returns the column names: a record's fields, or the single column {@code value} for any other schema. */
    public static List<String> columns(Schema schema) {
        return schema.getType() == Schema.Type.RECORD
                ? schema.getFields().stream().map(Schema.Field::name).toList()
                : List.of("value");
    }

    /** Returns the type of one of the {@link #columns}. */
    public static StoredType storedType(Schema schema, String column) {
        return storedType(
                schema.getType() == Schema.Type.RECORD ? schema.getField(column).schema() : schema, new HashSet<>());
    }

    /** Converts a schema to a stored type. Records can be recursive, so enclosing records are not entered again. */
    private static StoredType storedType(Schema schema, Set<String> enclosing) {
        String logical = logicalType(schema);
        Optional<StoredType> decoded = logical == null ? Optional.empty() : LogicalTypes.storedType(logical);
        return decoded.orElseGet(() -> switch (schema.getType()) {
            case UNION -> {
                List<StoredType> branches = schema.getTypes().stream()
                        .filter(branch -> branch.getType() != Schema.Type.NULL)
                        .map(branch -> storedType(branch, enclosing))
                        .distinct()
                        .toList();
                yield branches.size() == 1 ? branches.get(0) : StoredType.Scalar.UNKNOWN;
            }
            case ARRAY -> new StoredType.ListOf(storedType(schema.getElementType(), enclosing));
            case MAP -> StoredType.map(storedType(schema.getValueType(), enclosing));
            case RECORD -> {
                Map<String, StoredType> members = new HashMap<>();
                if (enclosing.add(schema.getFullName())) {
                    schema.getFields()
                            .forEach(field -> members.put(field.name(), storedType(field.schema(), enclosing)));
                    enclosing.remove(schema.getFullName());
                }
                yield StoredType.struct(members);
            }
            default -> StoredType.named(schema.getType().getName());
        });
    }

    /** Reads one row, with a value for each of the {@link #columns}. */
    public static @Nullable Object[] row(Schema schema, Decoder in) throws IOException {
        if (schema.getType() != Schema.Type.RECORD) {
            return new @Nullable Object[] {read(schema, in, 0)};
        }
        @Nullable Object[] values = new Object[schema.getFields().size()];
        for (Schema.Field field : schema.getFields()) {
            values[field.pos()] = read(field.schema(), in, 1);
        }
        return values;
    }

    /** Decodes the bytes, which must be exactly one value. */
    public static @Nullable Object whole(Schema schema, byte[] bytes) throws MalformedRecordException {
        try {
            BinaryDecoder in = DecoderFactory.get().binaryDecoder(bytes, null);
            Object value = read(schema, in, 0);
            if (!in.isEnd()) {
                throw new MalformedRecordException("not Avro of its schema: there is more after the record");
            }
            return value;
        } catch (IOException | AvroRuntimeException | IndexOutOfBoundsException | UnsupportedOperationException e) {
            throw new MalformedRecordException("not Avro of its schema");
        }
    }

    private static @Nullable Object read(Schema schema, Decoder in, int depth) throws IOException {
        if (depth > MAX_DEPTH) {
            throw new IOException("a record is nested more than " + MAX_DEPTH + " deep");
        }
        Object stored = switch (schema.getType()) {
            case NULL -> null;
            case BOOLEAN -> in.readBoolean();
            case INT -> in.readInt();
            case LONG -> in.readLong();
            case FLOAT -> in.readFloat();
            case DOUBLE -> in.readDouble();
            case STRING -> ValueText.of(in.readBytes(null));
            case BYTES -> bytes(in.readBytes(null));
            case FIXED -> fixed(schema, in);
            case ENUM -> schema.getEnumSymbols().get(in.readEnum());
            case UNION -> read(schema.getTypes().get(in.readIndex()), in, depth);
            case ARRAY -> array(schema, in, depth + 1);
            case MAP -> map(schema, in, depth + 1);
            case RECORD -> record(schema, in, depth + 1);
        };
        return logical(schema, stored);
    }

    /** Converts a stored value to the logical type of its schema, if that has one. */
    public static @Nullable Object logical(Schema schema, @Nullable Object stored) {
        String type = logicalType(schema);
        if (stored == null || type == null) {
            return stored;
        }
        return LogicalTypes.decode(type, schema.getObjectProp("scale") instanceof Integer scale ? scale : 0, stored);
    }

    private static @Nullable String logicalType(Schema schema) {
        if (!schema.hasProps()) {
            return null;
        }
        String own = schema.getProp("logicalType");
        return own != null ? own : schema.getProp("connect.name");
    }

    private static byte[] bytes(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        return bytes;
    }

    private static byte[] fixed(Schema schema, Decoder in) throws IOException {
        byte[] bytes = new byte[schema.getFixedSize()];
        in.readFixed(bytes);
        return bytes;
    }

    private static Object array(Schema schema, Decoder in, int depth) throws IOException {
        List<@Nullable Object> elements = new ArrayList<>();
        for (long block = in.readArrayStart(); block > 0; block = in.arrayNext()) {
            for (long i = 0; i < block; i++) {
                elements.add(read(schema.getElementType(), in, depth));
            }
        }
        return elements;
    }

    private static Object map(Schema schema, Decoder in, int depth) throws IOException {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (long block = in.readMapStart(); block > 0; block = in.mapNext()) {
            for (long i = 0; i < block; i++) {
                members.put(ValueText.of(in.readBytes(null)), read(schema.getValueType(), in, depth));
            }
        }
        return members;
    }

    private static Object record(Schema schema, Decoder in, int depth) throws IOException {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (Schema.Field field : schema.getFields()) {
            members.put(field.name(), read(field.schema(), in, depth));
        }
        return members;
    }
}
