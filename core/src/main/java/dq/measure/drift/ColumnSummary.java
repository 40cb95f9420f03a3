package dq.measure.drift;

import dq.Spelling;
import dq.measure.profile.NestedFields;
import dq.result.Metric;
import dq.result.Metrics;
import dq.result.mask.Digest;
import dq.value.JsonValue;
import java.util.EnumMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * What the history keeps of one column. The first three counts are of all rows, and the rest are of a sample.
 *
 * @param type what most values are: "number", "time", "object", "array" or "text"; "" if all are null
 * @param declared whether a header or a schema lists the column, so that its absence is no matter of chance
 * @param repeats how many values repeat an earlier one
 * @param sampled how many values, nulls aside, were in the sample
 * @param values the count of each value, if there are few that each occur often. So no single row's values are kept
 * @param numbers those that are not 0, so that a column of mostly zeros shows the others too
 * @param lengths the characters of a text, or the elements of an array
 */
record ColumnSummary(
        String type,
        boolean declared,
        long rows,
        long nulls,
        long repeats,
        long sampled,
        long distinct,
        Map<String, Long> values,
        Map<Trait, Long> traits,
        Percentiles numbers,
        Percentiles lengths) {
    private static final int MAX_VALUES = 60;
    private static final int MAX_VALUE_LENGTH = 80;

    /** Summarises the sample's count of each value. The repeats are estimated from it. */
    static ColumnSummary of(
            NestedFields.Shape shape, boolean declared, long rows, long nulls, Map<String, Long> sample) {
        boolean scalar = shape == NestedFields.Shape.SCALAR;
        long sampled = sample.values().stream().mapToLong(count -> count).sum();
        Map<Trait, Long> traits = new EnumMap<>(Trait.class);
        DoubleStream.Builder numbers = DoubleStream.builder();
        DoubleStream.Builder lengths = DoubleStream.builder();
        sample.forEach((value, count) -> {
            for (Trait trait : Trait.values()) {
                if (scalar && trait.test.test(value)) {
                    traits.merge(trait, count, Long::sum);
                    if (trait == Trait.NUMBER && !Trait.ZERO.test.test(value)) {
                        LongStream.range(0, count).forEach(copy -> numbers.add(Double.parseDouble(value)));
                    }
                }
            }
            OptionalInt length = scalar ? OptionalInt.of(value.codePointCount(0, value.length())) : elements(value);
            length.ifPresent(size -> LongStream.range(0, count).forEach(copy -> lengths.add(size)));
        });
        Predicate<Trait> most = trait -> 2 * traits.getOrDefault(trait, 0L) > sampled;
        String type = sampled == 0
                ? ""
                : !scalar
                        ? Spelling.fold(shape.name())
                        : most.test(Trait.NUMBER)
                                ? "number"
                                : most.test(Trait.TIME) || most.test(Trait.DATE) ? "time" : "text";
        boolean few = scalar
                && !type.equals("time")
                && sample.size() <= MAX_VALUES
                && 4L * sample.size() <= sampled
                && sample.keySet().stream().allMatch(value -> value.length() <= MAX_VALUE_LENGTH);
        return new ColumnSummary(
                type,
                declared,
                rows,
                nulls,
                Math.round((rows - nulls) * (1 - sample.size() / (double) Math.max(1, sampled))),
                sampled,
                sample.size(),
                few ? new TreeMap<>(sample) : Map.of(),
                traits,
                Percentiles.of(
                        type.equals("number")
                                ? numbers.build().filter(Double::isFinite).toArray()
                                : new double[0]),
                Percentiles.of(type.matches("text|array") ? lengths.build().toArray() : new double[0]));
    }

    /** Returns an array's length, unless its text was too long to be sampled whole. */
    private static OptionalInt elements(String text) {
        return text.startsWith("[") && JsonValue.parse(text).orElse(null) instanceof JsonValue.Elements array
                ? OptionalInt.of(array.elements().size())
                : OptionalInt.empty();
    }

    /** Returns the summary with digests for its values, and without the percentiles of its numbers, which are values too. */
    ColumnSummary masked(Digest digest) {
        Map<String, Long> digests = new TreeMap<>();
        values.forEach((value, count) -> digests.put(digest.of(value), count));
        return new ColumnSummary(
                type,
                declared,
                rows,
                nulls,
                repeats,
                sampled,
                distinct,
                digests,
                traits,
                Percentiles.of(new double[0]),
                lengths);
    }

    ColumnSummary withRepeats(long exact) {
        return new ColumnSummary(
                type, declared, rows, nulls, exact, sampled, distinct, values, traits, numbers, lengths);
    }

    long present() {
        return rows - nulls;
    }

    long count(Trait trait) {
        return traits.getOrDefault(trait, 0L);
    }

    Metrics json() {
        Metrics counts = new Metrics();
        values.forEach(counts::put);
        Metrics having = new Metrics();
        traits.forEach((trait, count) -> having.put(trait.name(), count));
        return new Metrics()
                .put("type", Metric.of(type))
                .put("declared", new Metric.Flag(declared))
                .put("rows", rows)
                .put("nulls", nulls)
                .put("repeats", repeats)
                .put("sampled", sampled)
                .put("distinct", distinct)
                .put("values", counts)
                .put("traits", having)
                .put("numbers", numbers.json())
                .put("lengths", lengths.json());
    }

    static ColumnSummary read(Metrics json) {
        Map<String, Long> values = new TreeMap<>();
        json.nested("values")
                .entries()
                .keySet()
                .forEach(value -> values.put(value, json.nested("values").count(value)));
        Map<Trait, Long> traits = new EnumMap<>(Trait.class);
        Stream.of(Trait.values())
                .forEach(trait -> traits.put(trait, json.nested("traits").count(trait.name())));
        return new ColumnSummary(
                json.text("type").orElse(""),
                new Metric.Flag(true).equals(json.entries().get("declared")),
                json.count("rows"),
                json.count("nulls"),
                json.count("repeats"),
                json.count("sampled"),
                json.count("distinct"),
                values,
                traits,
                Percentiles.read(json, "numbers"),
                Percentiles.read(json, "lengths"));
    }
}
