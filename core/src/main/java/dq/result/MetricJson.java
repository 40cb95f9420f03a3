package dq.result;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dq.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Converts between JSON and metrics. A number keeps its digits, so that 1.0 does not become 1. */
public final class MetricJson {
    private MetricJson() {}

    /** Parses a JSON object that dq wrote, and throws {@link UncheckedIOException} if the text is not an object. */
    public static Metrics read(String object) {
        try (JsonParser json = Json.FACTORY.createParser(object)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw new IOException("no JSON object");
            }
            return (Metrics) read(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Metric read(JsonParser json) throws IOException {
        return switch (json.currentToken()) {
            case START_OBJECT -> {
                Metrics members = new Metrics();
                for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                    json.nextToken();
                    members.put(name, read(json));
                }
                yield members;
            }
            case START_ARRAY -> {
                List<Metric> items = new ArrayList<>();
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    items.add(read(json));
                }
                yield new Metric.Series(items);
            }
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(json.getText());
            case VALUE_TRUE, VALUE_FALSE -> new Metric.Flag(json.getBooleanValue());
            case VALUE_STRING -> Metric.of(json.getText());
            default -> Metric.UNDEFINED;
        };
    }

    private static Metric number(String text) {
        try {
            return Metric.of(new BigDecimal(text));
        } catch (NumberFormatException hugeExponent) {
            return Metric.of(text);
        }
    }

    public static String text(Metric metric) {
        return Json.text(json -> write(json, metric));
    }

    private static void write(JsonGenerator json, Metric metric) throws IOException {
        if (metric instanceof Metrics members) {
            json.writeStartObject();
            for (Map.Entry<String, Metric> member : members.entries().entrySet()) {
                json.writeFieldName(member.getKey());
                write(json, member.getValue());
            }
            json.writeEndObject();
        } else if (metric instanceof Metric.Series series) {
            json.writeStartArray();
            for (Metric item : series.items()) {
                write(json, item);
            }
            json.writeEndArray();
        } else if (metric instanceof Metric.Amount amount) {
            json.writeNumber(amount.value());
        } else if (metric instanceof Metric.Flag flag) {
            json.writeBoolean(flag.value());
        } else {
            json.writeString(metric instanceof Metric.Text text ? text.value() : null);
        }
    }
}
