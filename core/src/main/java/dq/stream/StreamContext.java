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
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** What every part of a running stream shares, and what follows from its rule file. */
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
            // Only a margin is cut by time.
            if (source.isWindowed()
                    && (projection.has(Projection.Extra.COUNTERPARTS)
                            || !projection.lookback().isZero())) {
                projection.add(Projection.Extra.TIMES);
            }
            if (options.keepsBadRecords(job)) {
                projection.add(Projection.Extra.RECORDS);
            }
        }
        return new StreamContext(job, plan, WindowAssigner.of(plan), projections, options, scratch);
    }

    Projection selection(SourceConfig source) {
        return requireNonNull(projections.get(source.name()));
    }

    /** Describes a read of some of a windowed source's records. Such a source has no since or until, so any time will do. */
    public ScanRequest request(SourceConfig source, Backend backend, Consumer<String> warnings) {
        return source.request(selection(source), options.readContext(), Instant.EPOCH, backend.splitBytes(), warnings);
    }

    /** The accuracy measures whose target is a topic. */
    List<PairedRows.Owner> claimants() {
        return job.checks().stream()
                .flatMap(check -> check.claimant().stream())
                .filter(owner -> job.sources().stream()
                        .anyMatch(source -> source.isWindowed() && source.name().equals(owner.target())))
                .toList();
    }

    private boolean isOutput(SourceConfig source) {
        return plan.waitFor() != null
                && claimants().stream().anyMatch(owner -> owner.target().equals(source.name()));
    }

    /** The pipeline's inputs are the sources of accuracy; a job without accuracy waits on every topic. */
    TopicState newProcessor(SourceConfig source) {
        List<MeasureConfig> accuracy = job.checks().stream()
                .filter(check -> check.claimant().isPresent())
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
        return new TopicState(
                source.name(),
                roles,
                Math.max(selection(source).lookback().toMillis(), isOutput(source) ? earliness() : 0));
    }

    /** How much earlier than its window a counterpart can be under {@code wait-for}. Without a bound, no target record could ever be let go. */
    private long earliness() {
        return Math.max(assigner.size(), assigner.grace());
    }

    /** The times that a record of this source may carry, to answer for one in the window. */
    Window counterparts(SourceConfig source, Window window) {
        return isOutput(source)
                ? new Window(window.start() - earliness(), Long.MAX_VALUE)
                : new Window(window.start(), assigner.deadline(window));
    }

    UnwindowedRecords newUnwindowed(SourceConfig source) {
        return new UnwindowedRecords(source, scratch, options.keepsBadRecords(job));
    }

    public String remedy() {
        return "Remove " + plan.checkpoint() + " to start again.";
    }
}
