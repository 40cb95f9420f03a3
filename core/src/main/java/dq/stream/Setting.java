package dq.stream;

import static java.util.Objects.requireNonNull;

import dq.Scratch;
import dq.engine.Selection;
import dq.job.Job;
import dq.job.StreamPlan;
import dq.measure.Check;
import dq.measure.Claims;
import dq.result.Window;
import dq.run.Backend;
import dq.run.RunOptions;
import dq.source.Source;
import dq.spi.ScanRequest;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** What every part of a running stream shares, and what follows from its rule file. */
record Setting(
        Job job, StreamPlan plan, Grid grid, Map<String, Selection> selections, RunOptions options, Scratch scratch) {
    static Setting of(Job job, RunOptions options, Scratch scratch) {
        StreamPlan plan = requireNonNull(job.stream());
        Map<String, Selection> selections = job.selections();
        for (Source source : job.sources()) {
            Selection selection = requireNonNull(selections.get(source.name()));
            // Only a margin is cut by time.
            if (source.isWindowed()
                    && (selection.has(Selection.Extra.COUNTERPARTS)
                            || !selection.lookback().isZero())) {
                selection.add(Selection.Extra.TIMES);
            }
            if (options.keepsBadRecords(job)) {
                selection.add(Selection.Extra.RECORDS);
            }
        }
        return new Setting(job, plan, Grid.of(plan), selections, options, scratch);
    }

    Selection selection(Source source) {
        return requireNonNull(selections.get(source.name()));
    }

    /** Describes a read of some of a windowed source's records. Such a source has no since or until, so any time will do. */
    ScanRequest request(Source source, Backend backend, Consumer<String> warnings) {
        return source.request(selection(source), options.inputs(), Instant.EPOCH, backend.splitBytes(), warnings);
    }

    /** The accuracy measures whose target is a topic. */
    List<Claims.Owner> claimants() {
        return job.checks().stream()
                .flatMap(check -> check.claimant().stream())
                .filter(owner -> job.sources().stream()
                        .anyMatch(source -> source.isWindowed() && source.name().equals(owner.target())))
                .toList();
    }

    private boolean isOutput(Source source) {
        return plan.waitFor() != null
                && claimants().stream().anyMatch(owner -> owner.target().equals(source.name()));
    }

    /** The pipeline's inputs are the sources of accuracy; a job without accuracy waits on every topic. */
    Lane newLane(Source source) {
        List<Check> accuracy = job.checks().stream()
                .filter(check -> check.claimant().isPresent())
                .toList();
        Set<Lane.Role> roles = EnumSet.noneOf(Lane.Role.class);
        if (plan.waitFor() != null
                && (accuracy.isEmpty()
                        || accuracy.stream().anyMatch(check -> check.source().equals(source.name())))) {
            roles.add(Lane.Role.INPUT);
        }
        if (isOutput(source)) {
            roles.add(Lane.Role.OUTPUT);
        }
        return new Lane(
                source.name(),
                roles,
                Math.max(selection(source).lookback().toMillis(), isOutput(source) ? earliness() : 0));
    }

    /** How much earlier than its window a counterpart can be under {@code wait-for}. Without a bound, no target record could ever be let go. */
    private long earliness() {
        return Math.max(grid.size(), grid.grace());
    }

    /** The times that a record of this source may carry, to answer for one in the window. */
    Window counterparts(Source source, Window window) {
        return isOutput(source)
                ? new Window(window.start() - earliness(), Long.MAX_VALUE)
                : new Window(window.start(), grid.deadline(window));
    }

    Strays newStrays(Source source) {
        return new Strays(source, scratch, options.keepsBadRecords(job));
    }

    String remedy() {
        return "Remove " + plan.checkpoint() + " to start again.";
    }
}
