package dq.stream;

import static java.util.Objects.requireNonNull;

import dq.ScratchFolder;
import dq.connector.SourceConfig;
import dq.engine.Projection;
import dq.job.Job;
import dq.job.StreamConfig;
import dq.measure.MeasureConfig;
import dq.measure.accuracy.PairedRows;
import dq.result.Window;
import dq.run.Backend;
import dq.run.RunOptions;
import dq.spi.ScanRequest;
import dq.stream.buffer.UnwindowedRecords;
import dq.stream.window.TopicState;
import dq.stream.window.WindowAssigner;
import dq.stream.window.WindowReadiness;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The objects that all parts of a running stream share, and the settings derived from its rule file. */
public record StreamContext(
        Job job,
        StreamConfig plan,
        WindowAssigner assigner,
        Map<String, Projection> projections,
        RunOptions options,
        ScratchFolder scratch) {
    static StreamContext of(Job job, RunOptions options, ScratchFolder scratch) {
        StreamConfig plan = requireNonNull(job.stream());
        Map<String, Projection> projections = job.projections();
        for (SourceConfig source : job.sources()) {
            Projection projection = requireNonNull(projections.get(source.name()));
            // Only the margin (the rows from outside a window) is filtered by time, so only a margin needs times.
            if (source.isWindowed()
                    && (hasMargin(projection) || !projection.lookback().isZero())) {
                projection.add(Projection.Extra.TIMES);
            }
            job.expectTypes(source, projection);
            job.selectForCauses(source, projection);
            if (options.keepsBadRecords(job)) {
                projection.add(Projection.Extra.RECORDS);
            }
        }
        return new StreamContext(job, plan, WindowAssigner.of(plan), projections, options, scratch);
    }

    StreamContext with(ScratchFolder folder) {
        return new StreamContext(job, plan, assigner, projections, options, folder);
    }

    private static boolean hasMargin(Projection projection) {
        return projection.has(Projection.Extra.COUNTERPARTS) || projection.has(Projection.Extra.UNMEASURED);
    }

    /** Returns the time up to which a window needs the source's later records. */
    long marginEnd(SourceConfig source, WindowReadiness.Due due) {
        return !hasMargin(selection(source))
                ? due.window().endExclusive()
                : isReadAhead(source) ? due.reach() + assigner.earliness() : assigner.deadline(due.window());
    }

    /** Returns the sources whose backlog goes on beyond the later rows that the window sees. */
    Set<String> partlyRead(WindowReadiness.Due due) {
        return job.sources().stream()
                .filter(source ->
                        due.reach() != WindowReadiness.Due.WHOLE && source.isWindowed() && isReadAhead(source))
                .map(SourceConfig::name)
                .collect(Collectors.toSet());
    }

    /** Returns how many milliseconds after a late record's arrival its copy may still come. */
    long lateMillis() {
        return assigner.grace() + (plan.waitFor() == null ? 0 : plan.maxWait().toMillis());
    }

    /**
     * Under {@code wait-for}, a target record may be any amount later than the window. The source is then read as far as the
     * target, since such a record may be the copy of a later source record.
     */
    private boolean isReadAhead(SourceConfig source) {
        return isOutput(source)
                || (plan.waitFor() != null
                        && job.checks().stream()
                                .anyMatch(check -> check.source().equals(source.name())
                                        && check.pairingOwner()
                                                .filter(claimants()::contains)
                                                .isPresent()));
    }

    Projection selection(SourceConfig source) {
        return requireNonNull(projections.get(source.name()));
    }

    /** Returns a scan request for a windowed source. Such a source has no since or until, so any time will do. */
    public ScanRequest request(SourceConfig source, Backend backend, Consumer<String> warnings) {
        return source.request(selection(source), options.readContext(), Instant.EPOCH, backend.splitBytes(), warnings);
    }

    /** Returns the accuracy measures whose target is a topic. */
    List<PairedRows.Owner> claimants() {
        return job.checks().stream()
                .flatMap(check -> check.pairingOwner().stream())
                .filter(owner -> job.sources().stream()
                        .anyMatch(source -> source.isWindowed() && source.name().equals(owner.target())))
                .toList();
    }

    private boolean isOutput(SourceConfig source) {
        return plan.waitFor() != null
                && claimants().stream().anyMatch(owner -> owner.target().equals(source.name()));
    }

    /**
     * Creates the state of one topic. Under {@code wait-for}, the pipeline's inputs are the sources of the accuracy
     * measures. A job without an accuracy measure treats every topic as an input.
     */
    TopicState newTopicState(SourceConfig source) {
        List<MeasureConfig> accuracy = job.checks().stream()
                .filter(check -> check.pairingOwner().isPresent())
                .toList();
        Set<TopicState.Role> roles = EnumSet.noneOf(TopicState.Role.class);
        if (plan.waitFor() != null
                && (accuracy.isEmpty()
                        || accuracy.stream().anyMatch(check -> check.source().equals(source.name())))) {
            roles.add(TopicState.Role.INPUT);
        }
        if (isOutput(source)) {
            roles.add(TopicState.Role.OUTPUT);
        }
        if (isReadAhead(source)) {
            roles.add(TopicState.Role.READ_AHEAD);
        }
        return new TopicState(
                source.name(),
                roles,
                Math.max(selection(source).lookback().toMillis(), isOutput(source) ? assigner.earliness() : 0));
    }

    /** Returns the range of times in which a record of this source can match a record in the window. */
    Window counterparts(SourceConfig source, WindowReadiness.Due due) {
        Window window = due.window();
        return isOutput(source)
                ? new Window(window.start() - assigner.earliness(), due.reach())
                : new Window(window.start(), assigner.deadline(window));
    }

    UnwindowedRecords newUnwindowed(SourceConfig source) {
        return new UnwindowedRecords(source, scratch, options.keepsBadRecords(job), job.mask());
    }

    public String remedy() {
        return "Remove " + plan.checkpoint() + " to start again.";
    }
}
