package dq.spark;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.NumberOutput;
import dq.Json;
import dq.value.Decimals;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Converts Spark values to the text form that measures read. */
public final class SparkValueTexts {
    private SparkValueTexts() {}

    static dq.engine.Row row(Row row) {
        @Nullable String[] cells = new String[row.length()];
        for (int i = 0; i < cells.length; i++) {
            Object value = row.get(i);
            // An aggregate's double is parsed back as a decimal, so it keeps its exponent notation.
            cells[i] = value == null
                    ? null
                    : value instanceof Double number ? NumberOutput.toString(number, true) : of(value);
        }
        return new dq.engine.Row(cells);
    }

    /** Returns the text that the same value would have if it were read from a source. */
    public static String of(Object value) {
        if (value instanceof Double number) {
            return Double.isFinite(number)
                    ? Decimals.plainFraction(NumberOutput.toString(number, true))
                    : number.toString();
        } else if (value instanceof Float number) {
            return Float.isFinite(number)
                    ? Decimals.plainFraction(NumberOutput.toString(number, true))
                    : number.toString();
        } else if (value instanceof BigDecimal number) {
            return number.toPlainString();
        } else if (value instanceof Instant time) {
            return time.toString().replaceFirst("(\\.[0-9]*[1-9])0+Z", "$1Z");
        } else if (value instanceof LocalDateTime time) {
            return of(time.toInstant(ZoneOffset.UTC));
        } else if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        return value instanceof Row || value instanceof scala.collection.Iterable ? json(value) : value.toString();
    }

    static String json(Object value) {
        return Json.text(json -> write(value, json));
    }

    private static void write(@Nullable Object value, JsonGenerator json) throws IOException {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof Row struct) {
            json.writeStartObject();
            for (int i = 0; i < struct.length(); i++) {
                json.writeFieldName(struct.schema().apply(i).name());
                write(struct.get(i), json);
            }
            json.writeEndObject();
        } else if (value instanceof scala.collection.Map<?, ?> map) {
            json.writeStartObject();
            for (Map.Entry<?, ?> entry : CollectionConverters.asJava(map).entrySet()) {
                json.writeFieldName(of(entry.getKey()));
                write(entry.getValue(), json);
            }
            json.writeEndObject();
        } else if (value instanceof scala.collection.Iterable<?> array) {
            json.writeStartArray();
            for (Object element : CollectionConverters.asJava(array)) {
                write(element, json);
            }
            json.writeEndArray();
        } else if (value instanceof Boolean
                || (value instanceof Number number && Double.isFinite(number.doubleValue()))) {
            json.writeRawValue(of(value));
        } else {
            json.writeString(of(value));
        }
    }
}
