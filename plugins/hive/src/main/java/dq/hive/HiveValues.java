package dq.hive;

import java.nio.charset.CharacterCodingException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.common.type.Date;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.common.type.TimestampTZ;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.MapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.UnionObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.StringObjectInspector;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Converts the values of a SerDe, Hive's row deserializer, to plain Java values. */
final class HiveValues {
    private HiveValues() {}

    /** Converts a value. Throws for invalid UTF-8, which Hive would replace, making different strings equal. */
    static @Nullable Object plain(@Nullable Object value, ObjectInspector type) throws CharacterCodingException {
        if (value == null) {
            return null;
        }
        if (type instanceof ListObjectInspector list) {
            List<@Nullable Object> elements = new ArrayList<>();
            for (Object element : list.getList(value)) {
                elements.add(plain(element, list.getListElementObjectInspector()));
            }
            return elements;
        }
        if (type instanceof MapObjectInspector map) {
            Map<@Nullable Object, @Nullable Object> members = new LinkedHashMap<>();
            for (Map.Entry<?, ?> entry : map.getMap(value).entrySet()) {
                members.put(
                        plain(entry.getKey(), map.getMapKeyObjectInspector()),
                        plain(entry.getValue(), map.getMapValueObjectInspector()));
            }
            return members;
        }
        if (type instanceof StructObjectInspector struct) {
            Map<String, @Nullable Object> members = new LinkedHashMap<>();
            for (StructField field : struct.getAllStructFieldRefs()) {
                members.put(
                        field.getFieldName(),
                        plain(struct.getStructFieldData(value, field), field.getFieldObjectInspector()));
            }
            return members;
        }
        if (type instanceof UnionObjectInspector union) {
            return plain(union.getField(value), union.getObjectInspectors().get(union.getTag(value)));
        }
        if (type instanceof StringObjectInspector string) {
            Text text = string.getPrimitiveWritableObject(value);
            return Text.decode(text.getBytes(), 0, text.getLength(), false);
        }
        return primitive(value, (PrimitiveObjectInspector) type);
    }

    private static @Nullable Object primitive(Object stored, PrimitiveObjectInspector type) {
        Object value = type.getPrimitiveJavaObject(stored);
        if (value instanceof HiveDecimal decimal) {
            return decimal.bigDecimalValue().setScale(Math.max(decimal.scale(), type.scale()));
        } else if (value instanceof Timestamp time) {
            return LocalDateTime.ofEpochSecond(time.toEpochSecond(), time.getNanos(), ZoneOffset.UTC);
        } else if (value instanceof TimestampTZ time) {
            return time.getZonedDateTime().toInstant();
        } else if (value instanceof Date date) {
            return LocalDate.ofEpochDay(date.toEpochDay());
        }
        return value instanceof HiveChar padded ? padded.getStrippedValue() : value;
    }
}
