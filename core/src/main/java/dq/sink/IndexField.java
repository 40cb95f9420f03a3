package dq.sink;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dq.Json;
import dq.result.Metric;
import dq.result.MetricJson;
import dq.result.Metrics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A field in the Elasticsearch mapping of a result. No object is dynamic: fields that users name, or whose type varies,
 * are stored but not indexed, so the server never guesses a type that a later result would break.
 */
record IndexField(String name, Type type, List<IndexField> children) {
    enum Type {
        KEYWORD,
        TEXT,
        DATE,
        COUNT,
        FRACTION,
        OBJECT,
        LIST
    }

    private static final String COUNTS = "total bad matched changed missing miss extra orphans nullKeys complete"
            + " incomplete distinct unique nonUnique duplicate conforming nonConforming slow age valid invalid";

    /** Returns the top-level fields of a result, given its JSON. */
    static List<IndexField> of(String result) {
        List<IndexField> verdict = join(leaves(Type.KEYWORD, "status"), leaves(Type.TEXT, "reasons"));
        List<IndexField> counts = join(verdict, leaves(Type.COUNT, "rows malformed tombstones late"));
        List<String> names = sourceNames(result);
        List<IndexField> sources = names.stream()
                // A dot turns a name into a path, so "orders.late" would collide with a count of "orders".
                .filter(name -> !name.isBlank() && !name.contains("."))
                .filter(name -> names.stream().noneMatch(other -> other.startsWith(name + ".")))
                .map(name -> new IndexField(name, Type.OBJECT, counts))
                .toList();
        IndexField metrics = new IndexField(
                "metrics", Type.OBJECT, join(leaves(Type.COUNT, COUNTS), leaves(Type.FRACTION, "matchedFraction")));
        List<IndexField> measure =
                join(join(leaves(Type.KEYWORD, "name type source owner tags"), verdict), List.of(metrics));
        return join(
                leaves(Type.KEYWORD, "id job status owner tags"),
                List.of(
                        new IndexField("time", Type.DATE, List.of()),
                        new IndexField("window", Type.OBJECT, leaves(Type.DATE, "start end")),
                        new IndexField("sources", Type.OBJECT, sources),
                        new IndexField("measures", Type.LIST, measure),
                        new IndexField("warnings", Type.TEXT, List.of()),
                        new IndexField("version", Type.COUNT, List.of())));
    }

    private static List<IndexField> leaves(Type type, String names) {
        return Stream.of(names.split(" ", -1))
                .map(name -> new IndexField(name, type, List.of()))
                .toList();
    }

    private static List<IndexField> join(List<IndexField> first, List<IndexField> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static List<String> sourceNames(String result) {
        List<String> names = new ArrayList<>();
        try (JsonParser json = Json.FACTORY.createParser(result)) {
            json.nextToken();
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                if (json.nextToken() == JsonToken.START_OBJECT && field.equals("sources")) {
                    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                        names.add(name);
                        json.nextToken();
                        json.skipChildren();
                    }
                } else {
                    json.skipChildren();
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return names;
    }

    /**
     * Returns the result in a form that the index accepts. A query's column may be named like a count but hold an
     * object, which {@code ignore_malformed} does not cover. Such a column's name is prefixed with an underscore.
     */
    static String indexable(String result) {
        Metrics parsed = MetricJson.read(result);
        List<String> numbers = List.of((COUNTS + " matchedFraction").split(" ", -1));
        boolean renamed = false;
        for (Metrics measure : parsed.series("measures")) {
            Metrics metrics = new Metrics();
            for (Map.Entry<String, Metric> column :
                    measure.nested("metrics").entries().entrySet()) {
                String name = column.getKey();
                // A dot in a name also creates an object.
                boolean clashes = numbers.contains(name.split("\\.", -1)[0])
                        && (name.contains(".")
                                || column.getValue() instanceof Metrics
                                || column.getValue() instanceof Metric.Series);
                metrics.put(clashes ? "_" + name : name, column.getValue());
                renamed |= clashes;
            }
            measure.put("metrics", metrics);
        }
        return renamed ? MetricJson.text(parsed) : result;
    }

    /** Returns this field as a plain object with only the given children. */
    IndexField with(List<IndexField> some) {
        return new IndexField(name, Type.OBJECT, some);
    }

    /** Writes a mapping's {@code properties} key. */
    static void write(JsonGenerator json, List<IndexField> fields) throws IOException {
        json.writeObjectFieldStart("properties");
        for (IndexField field : fields) {
            json.writeObjectFieldStart(field.name);
            field.writeDefinition(json);
            json.writeEndObject();
        }
        json.writeEndObject();
    }

    private void writeDefinition(JsonGenerator json) throws IOException {
        json.writeStringField(
                "type",
                switch (type) {
                    case KEYWORD -> "keyword";
                    case TEXT -> "text";
                    case DATE -> "date";
                    case COUNT -> "long";
                    case FRACTION -> "double";
                    case OBJECT -> "object";
                    case LIST -> "nested";
                });
        if (type == Type.COUNT || type == Type.FRACTION) {
            // A query's column may be named like a count but hold anything. Such a value is ignored, not coerced.
            json.writeBooleanField("coerce", false);
            json.writeBooleanField("ignore_malformed", true);
        }
        if (type == Type.LIST) {
            // A nested query can tie a count to its measure, and this lets a plain query find the count too.
            json.writeBooleanField("include_in_parent", true);
        }
        if (type == Type.OBJECT || type == Type.LIST) {
            json.writeBooleanField("dynamic", false);
            write(json, children);
        }
    }
}
