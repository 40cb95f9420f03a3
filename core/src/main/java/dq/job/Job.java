package dq.job;

import static java.util.Objects.requireNonNull;

import dq.engine.Selection;
import dq.measure.Check;
import dq.result.BadRecord;
import dq.result.Result;
import dq.result.StoredResult;
import dq.result.Track;
import dq.rule.Thresholds;
import dq.sink.Parcel;
import dq.sink.SinkPlan;
import dq.source.Source;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What to read and what to measure. Immutable, and free of the mistakes that can be found without reading data. */
public record Job(
        String name,
        List<Source> sources,
        List<Check> checks,
        @Nullable StreamPlan stream,
        List<SinkPlan> sinks,
        Watch watch) {
    /** What to load of each source, by its name. */
    public Map<String, Selection> selections() {
        Map<String, Selection> selections = new LinkedHashMap<>();
        sources.forEach(source -> selections.put(source.name(), new Selection()));
        sources.forEach(source -> source.select(requireNonNull(selections.get(source.name()))));
        checks.forEach(check -> check.select(name -> requireNonNull(selections.get(name))));
        if (watch.wholeRecords() > 0) {
            selections.values().forEach(selection -> selection.add(Selection.Extra.RECORDS));
        }
        return selections;
    }

    /** The name under which a source's malformed records are kept. */
    public static String malformedName(Source source) {
        return source.name() + "." + BadRecord.MALFORMED;
    }

    /** Every name under which it can keep bad records. */
    public List<String> badRecordNames() {
        return Stream.concat(checks.stream().map(Check::name), sources.stream().map(Job::malformedName))
                .toList();
    }

    public Job with(Watch other) {
        return new Job(name, sources, checks, stream, sinks, other);
    }

    /** Those of every source and measure. */
    public Stream<Thresholds> thresholds() {
        return Stream.concat(
                sources.stream().map(Source::thresholds), checks.stream().map(Check::thresholds));
    }

    /** Those of the source or measure that a metric belongs to, if the job still has it. */
    public Optional<Thresholds> thresholdsOf(Track track) {
        return track.kind() == Track.Kind.SOURCE
                ? sources.stream()
                        .filter(source -> source.name().equals(track.owner()))
                        .map(Source::thresholds)
                        .findAny()
                : checks.stream()
                        .filter(check -> check.name().equals(track.owner()))
                        .map(Check::thresholds)
                        .findAny();
    }

    /** A warning for each rule that could not fail, whatever the data. */
    public List<String> warnings() {
        return Stream.concat(
                        thresholds().flatMap(thresholds -> thresholds.warnings().stream()),
                        checks.stream().flatMap(check -> check.warning().stream()))
                .toList();
    }

    /** All that keep its results: the history, then the sinks. */
    public List<SinkPlan> keepers() {
        return Stream.concat(
                        Stream.ofNullable(watch.history()).map(plan -> SinkPlan.ofResults(plan::open)), sinks.stream())
                .toList();
    }

    /** The alerts of a batch run. */
    public List<SinkPlan> alertSinks() {
        return watch.alerts().stream()
                .map(alert -> SinkPlan.ofResults(alert::forRuns))
                .toList();
    }

    /** One of its results, ready to send. */
    public Parcel parcel(Result result, SortedMap<String, Path> badRecords) {
        return Parcel.of(
                result,
                watch.isKept() ? StoredResult.detailsOf(result, Integer.MAX_VALUE) : StoredResult.NO_DETAILS,
                badRecords);
    }
}
