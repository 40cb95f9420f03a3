package dq.result;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one run, or one window, found.
 *
 * @param slice the time range that a scheduled run measured
 * @param partial whether {@code --select} left some of the job's measures out
 * @param warnings what a reader should know about how the data was read; they do not change the status
 */
public record Result(
        String job,
        Instant time,
        @Nullable Window window,
        @Nullable Window slice,
        List<SourceResult> sources,
        List<MeasureResult> measures,
        List<String> warnings,
        Labels labels,
        boolean partial) {

    /** Returns a result that has measured nothing yet. */
    public static Result empty(
            String job, Instant time, @Nullable Window window, @Nullable Window slice, Labels labels) {
        return new Result(job, time, window, slice, List.of(), List.of(), List.of(), labels, false);
    }

    public Result ofSomeMeasures(boolean some) {
        return new Result(job, time, window, slice, sources, measures, warnings, labels, some);
    }

    /** Returns this result with the measures that it left out taken from an earlier one. */
    public Result completedBy(Result earlier) {
        return with(
                        sources,
                        Stream.concat(
                                        measures.stream(),
                                        earlier.measures.stream()
                                                .filter(other -> !other.source().isEmpty()
                                                        && measure(other.name()).isEmpty()))
                                .toList(),
                        warnings)
                .ofSomeMeasures(earlier.partial);
    }

    /** Returns this result with other findings. */
    public Result with(List<SourceResult> read, List<MeasureResult> measured, Collection<String> notes) {
        return new Result(job, time, window, slice, read, measured, List.copyOf(notes), labels, partial);
    }

    /** Returns this result with one more measure, which stands for a failure and belongs to the job's owner. */
    public Result with(MeasureResult more) {
        List<MeasureResult> all = new ArrayList<>(measures);
        all.add(more.labelled(more.source(), Labels.NONE.within(labels)));
        return with(sources, all, warnings);
    }

    /** Returns this result with only some of its measures. */
    public Result only(Predicate<MeasureResult> kept) {
        return with(sources, measures.stream().filter(kept).toList(), warnings);
    }

    /**
     * Returns this result with an error added, for a run that failed after measuring, as when a sink is down. Lines of
     * the cause that a measure already reports are not repeated.
     */
    public Result failedBy(String cause) {
        List<String> told = measures.stream()
                .flatMap(measure -> measure.verdict().reasons().stream())
                .flatMap(String::lines)
                .toList();
        String untold = cause.lines().filter(line -> !told.contains(line)).collect(joining("\n"));
        return untold.isEmpty() && !told.isEmpty() ? this : with(MeasureResult.error("run", "run", untold));
    }

    /** Returns whether at least one measure finished without an error. */
    public boolean hasAnswers() {
        return measures.stream().anyMatch(measure -> measure.verdict().status() != Status.ERROR);
    }

    /** Returns the time range that was measured: the stream's window or the scheduled run's slice. */
    public Optional<Window> span() {
        return Optional.ofNullable(window == null ? slice : window);
    }

    /** Returns the start of the window or slice, or else the time of the run, in epoch milliseconds. */
    public long epoch() {
        return span().map(Window::start).orElse(time.toEpochMilli());
    }

    public String id() {
        return job + "-" + epoch();
    }

    /** Returns the worst status of any source or measure. */
    public Status status() {
        return Stream.concat(
                        sources.stream().map(SourceResult::verdict),
                        measures.stream().map(MeasureResult::verdict))
                .map(Verdict::status)
                .reduce(Status.PASS, Status::worse);
    }

    public Optional<MeasureResult> measure(String name) {
        return measures.stream().filter(measure -> measure.name().equals(name)).findFirst();
    }

    public Optional<SourceResult> source(String name) {
        return sources.stream().filter(source -> source.name().equals(name)).findFirst();
    }
}
