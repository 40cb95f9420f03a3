package dq.delta;

import static java.util.stream.Collectors.toMap;

import dq.value.StoredType;
import io.delta.kernel.data.ArrayValue;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.MapValue;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts Delta's types and values to those that a {@link RowWriter} takes. */
final class DeltaValues {
    private DeltaValues() {}

    static StoredType storedType(DataType type) {
        if (type instanceof StructType struct) {
            return StoredType.struct(struct.fields().stream()
                    .collect(toMap(StructField::getName, field -> storedType(field.getDataType()))));
        } else if (type instanceof ArrayType array) {
            return new StoredType.ListOf(storedType(array.getElementType()));
        } else if (type instanceof MapType map) {
            return StoredType.map(storedType(map.getValueType()));
        }
        return type instanceof ByteType || type instanceof ShortType
                ? StoredType.Scalar.NUMBER
                : StoredType.named(type.toString());
    }

    /** Takes the table's type, because under column mapping the vector's own type has the files' names for members. */
    static @Nullable Object at(ColumnVector column, DataType type, int row) {
        if (column.isNullAt(row)) {
            return null;
        }
        if (type instanceof StructType struct) {
            Map<String, @Nullable Object> members = new LinkedHashMap<>();
            for (int i = 0; i < struct.length(); i++) {
                members.put(
                        struct.at(i).getName(),
                        at(column.getChild(i), struct.at(i).getDataType(), row));
            }
            return members;
        } else if (type instanceof ArrayType list) {
            ArrayValue array = column.getArray(row);
            ColumnVector elements = array.getElements();
            return IntStream.range(0, array.getSize())
                    .mapToObj(i -> at(elements, list.getElementType(), i))
                    .toList();
        } else if (type instanceof MapType entries) {
            MapValue map = column.getMap(row);
            Map<@Nullable Object, @Nullable Object> members = new LinkedHashMap<>();
            for (int i = 0; i < map.getSize(); i++) {
                members.put(at(map.getKeys(), entries.getKeyType(), i), at(map.getValues(), entries.getValueType(), i));
            }
            return members;
        }
        return type instanceof DecimalType ? column.getDecimal(row) : scalar(column, row);
    }

    private static Object scalar(ColumnVector column, int row) {
        DataType type = column.getDataType();
        return switch (type instanceof StringType ? "string" : type.toString()) {
            case "string" -> column.getString(row);
            case "boolean" -> column.getBoolean(row);
            case "byte" -> column.getByte(row);
            case "short" -> column.getShort(row);
            case "integer" -> column.getInt(row);
            case "long" -> column.getLong(row);
            case "float" -> column.getFloat(row);
            case "double" -> column.getDouble(row);
            case "binary" -> column.getBinary(row);
            case "date" -> LocalDate.ofEpochDay(column.getInt(row));
            case "timestamp" -> Instant.EPOCH.plus(column.getLong(row), ChronoUnit.MICROS);
            case "timestamp_ntz" -> LocalDate.EPOCH.atStartOfDay().plus(column.getLong(row), ChronoUnit.MICROS);
            default ->
                throw new UnsupportedOperationException(
                        "a column of the type " + type + " cannot be read; name the other columns in the rules");
        };
    }
}
