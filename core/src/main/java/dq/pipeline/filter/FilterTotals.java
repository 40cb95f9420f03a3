package dq.pipeline.filter;

import static java.util.stream.Collectors.joining;

import dq.UsageException;
import dq.Words;
import dq.connector.SourceConfig;
import dq.job.Job;
import dq.measure.MeasureConfig;
import dq.result.BadRecord;
import dq.result.MeasureResult;
import dq.result.Metric;
import dq.result.Metrics;
import dq.result.SourceResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds up what a filter has found in all its batches. Not thread-safe. */
public final class FilterTotals {
    /** A measure, or one of its groups. */
    private record Part(String measure, String group) {}

    private final Job job;
    private final SourceConfig source;
    private final Consumer<String> warnings;
    private final Map<Part, Metrics> parts = new LinkedHashMap<>();
    private final Map<String, Long> badByMeasure = new LinkedHashMap<>();
    private Metrics read = new Metrics();
    private long passed;
    private long setAside;

    /** The message for each column that no batch has had, or null before the first batch with a row. */
    private @Nullable Map<String, String> lacking;

    FilterTotals(Job job, SourceConfig source, Consumer<String> warnings) {
        this.job = job;
        this.source = source;
        this.warnings = warnings;
    }

    void add(SourceResult.Counts counts, List<MeasureResult> results, @Nullable Map<String, String> lackingNow) {
        read = sum(read, counts.metrics());
        for (MeasureResult result : results) {
            badByMeasure.merge(result.name(), result.metrics().count("bad"), Long::sum);
            // The sums serve only the conditions that the rule states, and a filter may see groups without end.
            if (checkOf(result.name()).thresholds().given().isEmpty()) {
                continue;
            }
            if (result.groups().isEmpty()) {
                parts.merge(new Part(result.name(), ""), result.metrics(), FilterTotals::sum);
            }
            result.groups()
                    .forEach(group -> parts.merge(
                            new Part(result.name(), " " + group.label()), group.metrics(), FilterTotals::sum));
        }
        if (lackingNow != null && lacking == null) {
            lacking = new LinkedHashMap<>(lackingNow);
            lacking.values().forEach(message -> warnings.accept(message + "; it counts as null"));
        } else if (lackingNow != null && lacking != null) {
            lacking.keySet().retainAll(lackingNow.keySet());
        }
    }

    private MeasureConfig checkOf(String name) {
        return job.checks().stream()
                .filter(check -> check.name().equals(name))
                .findAny()
                .orElseThrow();
    }

    private static Metrics sum(Metrics earlier, Metrics later) {
        Metrics sum = new Metrics();
        earlier.entries().forEach(sum::put);
        later.entries()
                .forEach((name, metric) -> sum.put(
                        name,
                        metric instanceof Metrics nested
                                ? sum(earlier.nested(name), nested)
                                : metric instanceof Metric.Amount
                                        ? Metric.of(earlier.count(name) + later.count(name))
                                        : metric));
        return sum;
    }

    void count(boolean bad) {
        setAside += bad ? 1 : 0;
        passed += bad ? 0 : 1;
    }

    /** Throws if the rules name a column that no record has had, as {@code dq measure} would. */
    void requireColumns() {
        if (lacking != null && !lacking.isEmpty()) {
            throw new UsageException(String.join("\n", lacking.values()));
        }
    }

    /** Returns a line for each {@code fail} condition that the user wrote and that holds for all the records together. */
    public List<String> failures() {
        List<String> failures = new ArrayList<>();
        source.thresholds()
                .statedFailures(read, passed + setAside)
                .forEach(reason -> failures.add(source.name() + ": " + reason));
        parts.forEach((part, metrics) -> checkOf(part.measure())
                .thresholds()
                .statedFailures(metrics, metrics.count("total"))
                .forEach(reason -> failures.add(part.measure() + part.group() + ": " + reason)));
        return failures;
    }

    /** Returns the counts on one line. */
    @Override
    public String toString() {
        String causes = Stream.concat(
                        badByMeasure.entrySet().stream(),
                        Stream.of(Map.entry(BadRecord.MALFORMED, read.count("malformed"))))
                .filter(cause -> cause.getValue() > 0)
                .map(cause -> Words.number(cause.getValue()) + " " + cause.getKey())
                .collect(joining(", "));
        return "%s read · %s passed · %s bad%s"
                .formatted(
                        Words.number(passed + setAside),
                        Words.number(passed),
                        Words.number(setAside),
                        causes.isEmpty() ? "" : " (" + causes + ")");
    }
}
