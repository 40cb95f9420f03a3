package dq.result;

import dq.Spelling;
import dq.stats.Range;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A result serialized as two JSON texts, from which the whole result can be restored.
 *
 * @param json the public JSON form of the result
 * @param details a JSON object with the summaries and a few bad records, and what measures keep for later runs
 */
public record StoredResult(String json, String details) {
    public static final String NO_DETAILS = "{}";

    /** Version 2 added each measure's {@code snapshot}, and version 3 each record's key, faults and whole text. */
    private static final int DETAILS_VERSION = 3;

    /** Returns the details JSON of a result, with at most the given number of bad records for each reason. */
    public static String detailsOf(Result result, int maxRecords) {
        Metrics sources = new Metrics();
        result.sources()
                .forEach(source ->
                        sources.put(source.name(), write(source.samples().atMost(maxRecords))));
        Metrics measures = new Metrics();
        for (MeasureResult measure : result.measures()) {
            measures.put(
                    measure.name(),
                    write(measure.samples().atMost(maxRecords))
                            .put("headline", Metric.of(measure.summary().headline()))
                            .put("details", Metric.ofTexts(measure.summary().details()))
                            .put("snapshot", measure.snapshot()));
        }
        return MetricJson.text(
                new Metrics().put("sources", sources).put("measures", measures).put("version", DETAILS_VERSION));
    }

    private static Metrics write(Samples samples) {
        return new Metrics()
                .put("badRecords", samples.total())
                .put("lines", Metric.ofTexts(samples.lines()))
                .put(
                        "records",
                        new Metric.Series(samples.excerpts().stream()
                                .<Metric>map(BadRecordExcerpt::stored)
                                .toList()));
    }

    public Result read() {
        Metrics result = MetricJson.read(json);
        Metrics more = MetricJson.read(details);
        Metrics sources = result.nested("sources");
        return new Result(
                text(result, "job"),
                Instant.parse(text(result, "time")),
                window(result.nested("window")),
                window(result.nested("slice")),
                sources.entries().keySet().stream()
                        .map(name -> source(
                                name,
                                sources.nested(name),
                                more.nested("sources").nested(name)))
                        .toList(),
                result.series("measures").stream()
                        .map(measure -> measure(measure, more.nested("measures").nested(text(measure, "name"))))
                        .toList(),
                result.texts("warnings"),
                Labels.in(result),
                result.entries().containsKey("partial"));
    }

    private static @Nullable Window window(Metrics window) {
        return window.entries().isEmpty()
                ? null
                : new Window(
                        Instant.parse(text(window, "start")).toEpochMilli(),
                        Instant.parse(text(window, "end")).toEpochMilli());
    }

    private static SourceResult source(String name, Metrics source, Metrics more) {
        Map<String, OffsetRange> offsets = new LinkedHashMap<>();
        source.nested("offsets").entries().forEach((partition, range) -> {
            List<Metric> ends = ((Metric.Series) range).items();
            offsets.put(
                    partition,
                    new OffsetRange(
                            Long.parseLong(ends.get(0).toString()),
                            Long.parseLong(ends.get(1).toString())));
        });
        return new SourceResult(
                name,
                new SourceResult.Counts(
                        source.count("rows"),
                        source.count("malformed"),
                        source.count("tombstones"),
                        source.count("late")),
                offsets,
                verdict(source),
                samples(more));
    }

    private static MeasureResult measure(Metrics measure, Metrics more) {
        return new MeasureResult(
                text(measure, "name"),
                text(measure, "type"),
                verdict(measure),
                measure.nested("metrics"),
                measure.series("groups").stream()
                        .map(group ->
                                new MeasureResult.Group(group.nested("by"), verdict(group), group.nested("metrics")))
                        .toList(),
                new Summary(text(more, "headline"), more.texts("details")),
                samples(more),
                measure.series("causes").stream().map(Cause::read).toList(),
                more.nested("snapshot"),
                text(measure, "source"),
                Labels.in(measure));
    }

    private static Verdict verdict(Metrics judged) {
        Metrics ranges = judged.nested("expected");
        Map<String, Range> expected = new TreeMap<>();
        ranges.entries()
                .keySet()
                .forEach(metric -> expected.put(
                        metric,
                        new Range(
                                ranges.nested(metric).amount("low").orElseThrow(),
                                ranges.nested(metric).amount("high").orElseThrow())));
        return new Verdict(
                Spelling.choice("status", text(judged, "status"), Status.class), judged.texts("reasons"), expected);
    }

    private static Samples samples(Metrics more) {
        return new Samples(
                more.texts("lines"),
                more.count("badRecords"),
                more.series("records").stream().map(BadRecordExcerpt::read).toList());
    }

    private static String text(Metrics object, String name) {
        return object.text(name).orElse("");
    }
}
