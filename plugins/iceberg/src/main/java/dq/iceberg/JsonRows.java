package dq.iceberg;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dq.Json;
import dq.Words;
import dq.pipeline.TableTarget.RejectedRowException;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Converts JSON objects to a table's rows. It throws {@link RejectedRowException} rather than drop or cut a field. */
final class JsonRows {
    private final Schema schema;
    private byte[] record = {};

    JsonRows(Schema schema) {
        this.schema = schema;
    }

    Record read(byte[] object) {
        record = object;
        try (JsonParser json = Json.FACTORY.createParser(object)) {
            json.nextToken();
            return struct(json, schema.asStruct());
        } catch (IOException e) {
            throw mismatch("it cannot be parsed");
        }
    }

    private Record struct(JsonParser json, Types.StructType type) throws IOException {
        Record row = GenericRecord.create(type);
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            Types.NestedField field = type.field(name);
            json.nextToken();
            if (field != null) {
                row.setField(name, value(json, field));
            } else if (json.currentToken() != JsonToken.VALUE_NULL) {
                throw mismatch("the table has no column " + Words.quoted(name));
            }
        }
        for (Types.NestedField field : type.fields()) {
            if (field.isRequired() && row.getField(field.name()) == null) {
                throw mismatch("the table requires " + field.name());
            }
        }
        return row;
    }

    private @Nullable Object value(JsonParser json, Types.NestedField field) throws IOException {
        if (json.currentToken() == JsonToken.VALUE_NULL) {
            if (field.isRequired()) {
                throw mismatch("the table requires " + field.name());
            }
            return null;
        }
        Type type = field.type();
        try {
            if (type.isStructType() && json.isExpectedStartObjectToken()) {
                return struct(json, type.asStructType());
            }
            if (type.isListType() && json.isExpectedStartArrayToken()) {
                return list(json, type.asListType());
            }
            if (type.isMapType() && json.isExpectedStartObjectToken()) {
                return map(json, type.asMapType());
            }
            return primitive(text(json), type);
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw mismatch(field.name() + " does not fit the type " + type);
        }
    }

    private List<@Nullable Object> list(JsonParser json, Types.ListType type) throws IOException {
        List<@Nullable Object> elements = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            elements.add(value(json, type.fields().get(0)));
        }
        return elements;
    }

    private Map<Object, @Nullable Object> map(JsonParser json, Types.MapType type) throws IOException {
        Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            json.nextToken();
            entries.put(
                    primitive(key, type.keyType()), value(json, type.fields().get(1)));
        }
        return entries;
    }

    /** Returns the current value's text. For an object or array, that is its JSON exactly as in the record. */
    private String text(JsonParser json) throws IOException {
        if (json.currentToken().isScalarValue()) {
            return json.getText();
        }
        int start = (int) json.currentTokenLocation().getByteOffset();
        json.skipChildren();
        int end = (int) json.currentTokenLocation().getByteOffset() + 1;
        return new String(record, start, end - start, StandardCharsets.UTF_8);
    }

    private static Object primitive(String text, Type type) {
        return switch (type.typeId()) {
            case STRING -> text;
            case INTEGER -> number(text).intValueExact();
            case LONG -> number(text).longValueExact();
            case DOUBLE -> fraction(text, number(text).doubleValue());
            case FLOAT -> fraction(text, number(text).floatValue());
            case DECIMAL -> decimal(number(text), (Types.DecimalType) type);
            case BOOLEAN -> {
                require(text.equals("true") || text.equals("false"));
                yield Boolean.valueOf(text);
            }
            case DATE -> {
                LocalDate date = LocalDate.parse(text);
                require(Math.abs(date.getYear()) < 10_000);
                yield date;
            }
            case TIMESTAMP ->
                ((Types.TimestampType) type).shouldAdjustToUTC()
                        ? micros(OffsetDateTime.parse(text).withOffsetSameInstant(ZoneOffset.UTC))
                        : micros(LocalDateTime.parse(text));
            default -> throw new IllegalArgumentException();
        };
    }

    /** Parses a number. Leading zeros mean it is text. The limits keep a value like 1e999999999 from being expanded. */
    private static BigDecimal number(String text) {
        int first = text.startsWith("-") ? 1 : 0;
        require(text.length() < 400
                && !(text.startsWith("0", first)
                        && text.length() > first + 1
                        && Character.isDigit(text.charAt(first + 1))));
        BigDecimal number = new BigDecimal(text);
        require(Math.abs((long) number.scale()) < 400);
        return number;
    }

    /** Checks a floating-point value. A fraction may be rounded, as usual in JSON, but an integer must be exact. */
    private static <N extends Number> N fraction(String text, N rounded) {
        BigDecimal exact = new BigDecimal(text);
        require(Double.isFinite(rounded.doubleValue())
                && (exact.scale() != 0 || exact.compareTo(new BigDecimal(rounded.doubleValue())) == 0));
        return rounded;
    }

    private static BigDecimal decimal(BigDecimal number, Types.DecimalType type) {
        BigDecimal scaled = number.setScale(type.scale());
        require(scaled.precision() <= type.precision());
        return scaled;
    }

    private static <T extends TemporalAccessor> T micros(T time) {
        require(time.get(ChronoField.NANO_OF_SECOND) % 1000 == 0 && Math.abs(time.get(ChronoField.YEAR)) < 10_000);
        return time;
    }

    private static void require(boolean fits) {
        if (!fits) {
            throw new IllegalArgumentException();
        }
    }

    private static RejectedRowException mismatch(String why) {
        return new RejectedRowException("no row of the table: " + why);
    }
}
