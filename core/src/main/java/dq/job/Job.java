package dq.job;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dq.Spelling;
import dq.UsageException;
import dq.alert.BatchAlerter;
import dq.config.Thresholds;
import dq.connector.SourceConfig;
import dq.engine.Projection;
import dq.engine.SourceTraits;
import dq.engine.Table;
import dq.io.Address;
import dq.measure.Comparison;
import dq.measure.MeasureConfig;
import dq.result.BadRecord;
import dq.result.Labels;
import dq.result.MetricSeries;
import dq.result.Result;
import dq.result.Status;
import dq.result.StoredResult;
import dq.result.Verdict;
import dq.result.Window;
import dq.result.mask.Mask;
import dq.schedule.Schedule;
import dq.sink.ResultEnvelope;
import dq.sink.SinkConfig;
import dq.value.StoredColumn;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The sources to read and the measures to run. It is immutable, and validated as far as possible without data.
 *
 * @param explain whether to find the causes of bad records
 * @param notes warnings that every result carries, such as the rules of a data contract that cannot run
 * @param declaredMask the columns under {@code mask}. Outputs need {@link #mask}, which has those derived from them too
 * @param partial whether {@code --select} has left out some of the measures
 */
public record Job(
        String name,
        List<SourceConfig> sources,
        List<MeasureConfig> checks,
        @Nullable StreamConfig stream,
        List<SinkConfig> sinks,
        MonitoringConfig monitoring,
        boolean explain,
        Labels labels,
        List<String> notes,
        boolean partial,
        Mask declaredMask) {
    /** Returns the mask of the declared columns, of what {@code prepare} makes of them, and of their other names. */
    public Mask mask() {
        Mask prepared = declaredMask;
        for (SourceConfig source : sources) {
            prepared = source.transforms().widen(prepared);
        }
        Mask own = prepared;
        List<String> renamed = checks.stream()
                .flatMap(check -> check.comparison().stream())
                .flatMap(other -> other.renames().entrySet().stream())
                .filter(rename -> own.reaches(rename.getKey().name())
                        || own.reaches(rename.getValue().name()))
                .flatMap(rename ->
                        Stream.of(rename.getKey().name(), rename.getValue().name()))
                .toList();
        Mask others = new Mask(renamed, own::digest);
        return own.of(path -> own.covers(path) || others.covers(path));
    }

    /** Returns a warning or an error with the values that it quotes masked. */
    public String masked(String message) {
        if (declaredMask.isEmpty() || warnings().contains(message)) {
            return message;
        }
        return declaredMask.message(
                message,
                Stream.concat(
                                declaredMask.columns().stream(),
                                projections().values().stream().flatMap(projection -> projection.paths().stream()))
                        .map(Spelling::fold)
                        .collect(toSet()));
    }

    /** Returns the result with its warnings and errors masked. Its measures have masked the rest. */
    public Result masked(Result result) {
        return declaredMask.isEmpty()
                ? result
                : result.with(
                        result.sources(),
                        result.measures().stream()
                                .map(measure -> measure.verdict().status() != Status.ERROR
                                        ? measure
                                        : measure.judged(
                                                new Verdict(
                                                        Status.ERROR,
                                                        measure.verdict().reasons().stream()
                                                                .map(this::masked)
                                                                .toList()),
                                                measure.groups(),
                                                measure.summary()))
                                .toList(),
                        result.warnings().stream().map(this::masked).toList());
    }

    /**
     * Warns of a masked name that no table has, and refuses one that looks misspelled, since it would hide nothing.
     */
    public void checkMask(Collection<Table> tables, Consumer<String> warnings) {
        List<String> names =
                tables.stream().flatMap(table -> table.names().stream()).toList();
        for (String column : declaredMask.columns()) {
            String root = Comparison.firstStep(column);
            if (!names.isEmpty()
                    && !column.matches("\\*|_.*")
                    && names.stream()
                            .map(Spelling::fold)
                            .noneMatch(
                                    name -> name.equals(Spelling.fold(column)) || name.equals(Spelling.fold(root)))) {
                Spelling.nearest(root, names.stream().map(String::strip).toList())
                        .filter(near -> !declaredMask.covers(near))
                        .ifPresent(near -> {
                            throw new UsageException("mask has " + column + ", but the column is called " + near
                                    + "; correct it, or mask both");
                        });
                warnings.accept("mask has " + column
                        + ", which is no top-level column of any source, so it hides only nested fields of that name");
            }
        }
    }
    /** Returns a result of this job that has measured nothing yet. */
    public Result emptyResult(Instant time, @Nullable Window window) {
        return Result.empty(name, time, window, monitoring.slice(), labels).ofSomeMeasures(partial);
    }

    /** Returns the result of a run that could not finish. It has no sources, and one measure that gives the cause. */
    public Result unfinished(Instant time, String cause) {
        return emptyResult(time, null).failedBy(cause);
    }

    /** Returns this job with only some of its measures, and only the sources that those read. */
    public Job only(List<MeasureConfig> kept) {
        Set<String> read =
                kept.stream().flatMap(check -> check.sources().stream()).collect(toSet());
        return kept.size() == checks.size()
                ? this
                : new Job(
                        name,
                        sources.stream()
                                .filter(source -> read.contains(source.name()))
                                .toList(),
                        kept,
                        stream,
                        sinks,
                        monitoring,
                        explain,
                        labels,
                        notes,
                        true,
                        mask());
    }

    /** Returns this job with each {@code primary-key} looked up in its database. A run must start with this. */
    public Job withPrimaryKeys() {
        List<MeasureConfig> keyed = checks.stream()
                .map(check -> check.usesPrimaryKey() ? check.withKey(() -> primaryKey(check)) : check)
                .toList();
        return new Job(name, sources, keyed, stream, sinks, monitoring, explain, labels, notes, partial, declaredMask);
    }

    /** Returns the primary key of the measure's source, or else that of its target in the source's names. */
    private List<String> primaryKey(MeasureConfig check) {
        List<String> own = source(check.source()).primaryKey();
        List<String> key = !own.isEmpty()
                ? own
                : check.comparison().stream()
                        .flatMap(other -> source(other.target()).primaryKey().stream()
                                .map(column -> other.inSource(column).orElse(column)))
                        .toList();
        if (key.isEmpty()) {
            throw new UsageException(check.location()
                    .says(check.name() + " has primary-key, but " + check.source()
                            + " is no database table with a primary key; name the key's columns instead"));
        }
        return key;
    }
    /** Returns what must be loaded from each source, by source name. */
    public Map<String, Projection> projections() {
        Map<String, Projection> projections = new LinkedHashMap<>();
        sources.forEach(source -> projections.put(source.name(), new Projection()));
        sources.forEach(source -> source.select(requireNonNull(projections.get(source.name()))));
        checks.forEach(check -> check.select(name -> requireNonNull(projections.get(name))));
        projections.forEach((name, projection) -> {
            if (checks.stream().allMatch(check -> check.acceptsEmpty(name))) {
                projection.add(Projection.Extra.MAY_BE_MISSING);
            }
        });
        if (monitoring.wholeRecords() > 0) {
            projections.values().forEach(projection -> projection.add(Projection.Extra.RECORDS));
        }
        return projections;
    }

    /**
     * Gives a change topic the column types of the tables that it is compared with, so that events without a schema can be
     * decoded. This asks their servers, and must come before the topic is read.
     */
    public void expectTypes(SourceConfig topic, Projection projection) {
        SourceTraits traits = topic.traits(false);
        if (!traits.changeEvents() || traits.prepared()) {
            return;
        }
        Map<String, List<StoredColumn>> tables = new HashMap<>();
        for (MeasureConfig check : checks) {
            check.comparison().ifPresent(comparison -> {
                boolean isTarget = comparison.target().equals(topic.name());
                if (isTarget || check.source().equals(topic.name())) {
                    tables.computeIfAbsent(
                                    isTarget ? check.source() : comparison.target(),
                                    name -> source(name).columns())
                            .forEach(column -> (isTarget
                                            ? comparison.inTarget(column.name())
                                            : comparison.inSource(column.name()))
                                    .ifPresent(name ->
                                            projection.expect(new StoredColumn(name, column.type(), column.scale()))));
                }
            });
        }
    }

    public SourceConfig source(String name) {
        return sources.stream()
                .filter(source -> source.name().equals(name))
                .findAny()
                .orElseThrow();
    }

    /** Returns where the job reads and writes, as far as that may need a plugin. */
    public Stream<Address> addresses() {
        return Stream.of(
                        sources.stream().map(SourceConfig::address),
                        sinks.stream().flatMap(sink -> Stream.ofNullable(sink.address())),
                        Stream.ofNullable(stream).map(StreamConfig::checkpoint),
                        Stream.ofNullable(monitoring.schedule()).flatMap(Schedule::addresses))
                .flatMap(addresses -> addresses);
    }

    /** Returns the name under which a source's malformed records are stored. */
    public static String malformedName(SourceConfig source) {
        return source.name() + "." + BadRecord.MALFORMED;
    }

    /** Returns every name under which the job can store bad records. */
    public List<String> badRecordNames() {
        return Stream.concat(
                        checks.stream().map(MeasureConfig::name),
                        sources.stream().map(Job::malformedName))
                .toList();
    }

    public Job with(MonitoringConfig other) {
        return new Job(name, sources, checks, stream, sinks, other, explain, labels, notes, partial, declaredMask);
    }

    public Job withSinks(List<SinkConfig> others) {
        return new Job(
                name, sources, checks, stream, others, monitoring, explain, labels, notes, partial, declaredMask);
    }

    public Job withoutStream() {
        return new Job(name, sources, checks, null, sinks, monitoring, explain, labels, notes, partial, declaredMask);
    }

    public Job explained() {
        return new Job(name, sources, checks, stream, sinks, monitoring, true, labels, notes, partial, declaredMask);
    }

    /** Adds what the search for causes reads, which is any column of a source. */
    public void selectForCauses(SourceConfig source, Projection projection) {
        if (explain) {
            projection.add(Projection.Extra.ALL_COLUMNS);
        }
        if (explain && source.traits(false).topic()) {
            projection.add(Projection.Extra.TIMES);
            projection.add(Projection.Extra.HEADERS);
        }
    }

    /** Returns the thresholds of every source and measure. */
    public Stream<Thresholds> thresholds() {
        return Stream.concat(
                sources.stream().map(SourceConfig::thresholds), checks.stream().map(MeasureConfig::thresholds));
    }

    /** Returns the thresholds of the source or measure that a metric belongs to, if the job still has that owner. */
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

    /** Returns a warning for each rule that cannot fail, whatever the data. */
    public List<String> warnings() {
        return Stream.of(
                        notes.stream(),
                        thresholds().flatMap(thresholds -> thresholds.warnings().stream()),
                        checks.stream().flatMap(check -> check.warning().stream()))
                .flatMap(warnings -> warnings)
                .distinct()
                .toList();
    }

    /** Returns the outputs that store the job's results: the history first, then the sinks. */
    public List<SinkConfig> resultSinks() {
        return Stream.concat(
                        Stream.ofNullable(monitoring.history()).map(plan -> SinkConfig.ofResults(plan::open)),
                        sinks.stream())
                .toList();
    }

    /** Returns the alerts of a batch run, each wrapped as a sink. */
    public List<SinkConfig> alertSinks() {
        return monitoring.alerts().stream()
                .map(alert -> SinkConfig.ofResults(() -> new BatchAlerter(alert, monitoring.history())))
                .toList();
    }

    /** Wraps a result of this job and its bad-record files in an envelope for the sinks. */
    public ResultEnvelope envelope(Result result, SortedMap<String, Path> badRecords) {
        return ResultEnvelope.of(
                result,
                monitoring.isKept() ? StoredResult.detailsOf(result, Integer.MAX_VALUE) : StoredResult.NO_DETAILS,
                badRecords);
    }
}
