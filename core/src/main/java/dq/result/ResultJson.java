package dq.result;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dq.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a result as one line of JSON. The fields are a public interface: add new fields, but never change any. */
public final class ResultJson {
    private static final int FORMAT_VERSION = 1;

    private ResultJson() {}

    public static String of(Result result) {
        return Json.text(content(result));
    }

    /** Writes the result and a line break, without ever holding its text, which is large if it has many groups. */
    public static void writeLine(Result result, OutputStream out) throws IOException {
        JsonGenerator json = Json.FACTORY.createGenerator(new OutputStreamWriter(out, UTF_8));
        content(result).writeTo(json);
        json.writeRaw('\n');
        json.flush();
    }

    private static Json.Content content(Result result) {
        return json -> {
            json.writeStartObject();
            json.writeStringField("id", result.id());
            json.writeStringField("job", result.job());
            json.writeStringField("time", result.time().toString());
            json.writeStringField("status", result.status().label());
            if (result.partial()) {
                json.writeBooleanField("partial", true);
            }
            writeFields(json, result.labels().json());
            write(json, "window", result.window());
            write(json, "slice", result.slice());
            json.writeObjectFieldStart("sources");
            for (SourceResult source : result.sources()) {
                write(json, source);
            }
            json.writeEndObject();
            json.writeArrayFieldStart("measures");
            for (MeasureResult measure : result.measures()) {
                write(json, measure);
            }
            json.writeEndArray();
            if (!result.warnings().isEmpty()) {
                writeStrings(json, "warnings", result.warnings());
            }
            json.writeNumberField("version", FORMAT_VERSION);
            json.writeEndObject();
        };
    }

    private static void write(JsonGenerator json, String name, @Nullable Window span) throws IOException {
        if (span != null) {
            json.writeObjectFieldStart(name);
            json.writeStringField("start", Instant.ofEpochMilli(span.start()).toString());
            json.writeStringField(
                    "end", Instant.ofEpochMilli(span.endExclusive()).toString());
            json.writeEndObject();
        }
    }

    private static void write(JsonGenerator json, SourceResult source) throws IOException {
        json.writeObjectFieldStart(source.name());
        writeFields(json, source.counts().metrics());
        if (!source.offsets().isEmpty()) {
            json.writeObjectFieldStart("offsets");
            for (Map.Entry<String, OffsetRange> range : source.offsets().entrySet()) {
                json.writeFieldName(range.getKey());
                json.writeArray(
                        new long[] {range.getValue().start(), range.getValue().endExclusive()}, 0, 2);
            }
            json.writeEndObject();
        }
        write(json, source.verdict());
        json.writeEndObject();
    }

    private static void write(JsonGenerator json, MeasureResult measure) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", measure.name());
        json.writeStringField("type", measure.type());
        if (!measure.source().isEmpty()) {
            json.writeStringField("source", measure.source());
        }
        writeFields(json, measure.labels().json());
        write(json, measure.verdict());
        json.writeFieldName("metrics");
        write(json, measure.metrics());
        if (!measure.causes().isEmpty()) {
            json.writeFieldName("causes");
            write(
                    json,
                    new Metric.Series(
                            measure.causes().stream().<Metric>map(Cause::json).toList()));
        }
        if (!measure.groups().isEmpty()) {
            json.writeArrayFieldStart("groups");
            for (MeasureResult.Group group : measure.groups()) {
                json.writeStartObject();
                json.writeFieldName("by");
                write(json, group.by());
                write(json, group.verdict());
                json.writeFieldName("metrics");
                write(json, group.metrics());
                json.writeEndObject();
            }
            json.writeEndArray();
        }
        json.writeEndObject();
    }

    private static void write(JsonGenerator json, Verdict verdict) throws IOException {
        json.writeStringField("status", verdict.status().label());
        writeStrings(json, "reasons", verdict.reasons());
        if (!verdict.expected().isEmpty()) {
            Metrics ranges = new Metrics();
            verdict.expected()
                    .forEach((metric, range) -> ranges.put(
                            metric,
                            new Metrics().put("low", Metric.of(range.low())).put("high", Metric.of(range.high()))));
            json.writeFieldName("expected");
            write(json, ranges);
        }
    }

    private static void write(JsonGenerator json, Metric metric) throws IOException {
        if (metric instanceof Metric.Amount amount) {
            json.writeNumber(amount.toString());
        } else if (metric instanceof Metric.Text text) {
            json.writeString(text.value());
        } else if (metric instanceof Metric.Flag flag) {
            json.writeBoolean(flag.value());
        } else if (metric instanceof Metric.Series series) {
            json.writeStartArray();
            for (Metric item : series.items()) {
                write(json, item);
            }
            json.writeEndArray();
        } else if (metric instanceof Metrics metrics) {
            json.writeStartObject();
            writeFields(json, metrics);
            json.writeEndObject();
        } else {
            json.writeNull();
        }
    }

    private static void writeFields(JsonGenerator json, Metrics metrics) throws IOException {
        for (Map.Entry<String, Metric> entry : metrics.entries().entrySet()) {
            json.writeFieldName(entry.getKey());
            write(json, entry.getValue());
        }
    }

    static void writeStrings(JsonGenerator json, String name, List<String> values) throws IOException {
        json.writeFieldName(name);
        json.writeArray(values.toArray(String[]::new), 0, values.size());
    }
}
