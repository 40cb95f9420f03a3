package dq.griffin.rule;

import dq.Spelling;
import dq.Words;
import dq.griffin.config.GriffinKeys;
import dq.result.Metric;
import dq.result.Metrics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The outputs that the {@code out} key of a rule or measure asks for. */
final class OutputSpecs {
    /** How a table's rows become entries of {@code value} in the metrics document. */
    enum Flatten {
        DEFAULT,
        ENTRIES,
        ARRAY,
        MAP;

        Metrics of(String name, List<Metrics> rows) {
            Metrics first = rows.isEmpty() ? new Metrics() : rows.get(0);
            if (this == ARRAY || (this == DEFAULT && rows.size() > 1)) {
                return new Metrics().put(name, new Metric.Series(List.copyOf(rows)));
            }
            return this == MAP ? new Metrics().put(name, first) : first;
        }
    }

    private final Map<String, GriffinKeys> byType = new HashMap<>();
    final Flatten flatten;

    OutputSpecs(GriffinKeys owner) {
        // Before Griffin 0.4 each output was a key of the rule.
        for (String type : List.of("metric", "record")) {
            owner.get(type).ifPresent(value -> byType.put(type, owner.adopt(value)));
        }
        for (GriffinKeys output : owner.each("out")) {
            output.require("type")
                    .flatMap(value -> value.as(OutputSpecs::type))
                    .ifPresent(type -> byType.putIfAbsent(type, output));
            output.accept("name", "flatten");
        }
        flatten = Optional.ofNullable(byType.get("metric"))
                .filter(metric -> metric.text("flatten", "collect.type").isPresent())
                .flatMap(metric -> metric.get("flatten", "collect.type"))
                .flatMap(value -> value.as(OutputSpecs::flatten))
                .orElse(Flatten.DEFAULT);
    }

    private static String type(String name) {
        return switch (GriffinKeys.kind(name)) {
            case "metric" -> "metric";
            case "record", "records" -> "record";
            case "dscupdate" -> "dsc-update";
            default ->
                throw new IllegalArgumentException(
                        "unknown output type " + Words.quoted(name) + Spelling.hint(name, List.of("metric", "record")));
        };
    }

    private static Flatten flatten(String name) {
        return GriffinKeys.kind(name).equals("list") ? Flatten.ARRAY : Spelling.choice("flatten", name, Flatten.class);
    }

    boolean has(String type) {
        return byType.containsKey(type);
    }

    String name(String type, String byDefault) {
        return Optional.ofNullable(byType.get(type))
                .flatMap(output -> output.text("name"))
                .orElse(byDefault);
    }
}
