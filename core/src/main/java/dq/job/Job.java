package dq.job;

import static java.util.Objects.requireNonNull;

import dq.config.Thresholds;
import dq.connector.SourceConfig;
import dq.engine.Projection;
import dq.measure.MeasureConfig;
import dq.result.BadRecord;
import dq.result.MetricSeries;
import dq.result.Result;
import dq.result.StoredResult;
import dq.sink.ResultEnvelope;
import dq.sink.SinkConfig;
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
        List<SourceConfig> sources,
        List<MeasureConfig> checks,
        @Nullable StreamConfig stream,
        List<SinkConfig> sinks,
        MonitoringConfig monitoring) {
    /** What to load of each source, by its name. */
    public Map<String, Projection> projections() {
        Map<String, Projection> projections = new LinkedHashMap<>();
        sources.forEach(source -> projections.put(source.name(), new Projection()));
        sources.forEach(source -> source.select(requireNonNull(projections.get(source.name()))));
        checks.forEach(check -> check.select(name -> requireNonNull(projections.get(name))));
        if (monitoring.wholeRecords() > 0) {
            projections.values().forEach(projection -> projection.add(Projection.Extra.RECORDS));
        }
        return projections;
    }

    /** The name under which a source's malformed records are kept. */
    public static String malformedName(SourceConfig source) {
        return source.name() + "." + BadRecord.MALFORMED;
    }

    /** Every name under which it can keep bad records. */
    public List<String> badRecordNames() {
        return Stream.concat(
                        checks.stream().map(MeasureConfig::name),
                        sources.stream().map(Job::malformedName))
                .toList();
    }

    public Job with(MonitoringConfig other) {
        return new Job(name, sources, checks, stream, sinks, other);
    }

    /** Those of every source and measure. */
    public Stream<Thresholds> thresholds() {
        return Stream.concat(
                sources.stream().map(SourceConfig::thresholds), checks.stream().map(MeasureConfig::thresholds));
    }

    /** Those of the source or measure that a metric belongs to, if the job still has it. */
    public Optional<Thresholds> thresholdsOf(MetricSeries series) {
        return series.kind() == MetricSeries.Kind.SOURCE
                ? sources.stream()
                        .filter(source -> source.name().equals(series.owner()))
                        .map(SourceConfig::thresholds)
                        .findAny()
                : checks.stream()
                        .filter(check -> check.name().equals(series.owner()))
                        .map(MeasureConfig::thresholds)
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
    public List<SinkConfig> keepers() {
        return Stream.concat(
                        Stream.ofNullable(monitoring.history()).map(plan -> SinkConfig.ofResults(plan::open)),
                        sinks.stream())
                .toList();
    }

    /** The alerts of a batch run. */
    public List<SinkConfig> alertSinks() {
        return monitoring.alerts().stream()
                .map(alert -> SinkConfig.ofResults(alert::forRuns))
                .toList();
    }

    /** One of its results, ready to send. */
    public ResultEnvelope parcel(Result result, SortedMap<String, Path> badRecords) {
        return ResultEnvelope.of(
                result,
                monitoring.isKept() ? StoredResult.detailsOf(result, Integer.MAX_VALUE) : StoredResult.NO_DETAILS,
                badRecords);
    }
}
