package dq.pipeline.transform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dq.Words;
import dq.io.Address;
import dq.pipeline.PipelineRecord;
import dq.pipeline.RecordOutput;
import dq.pipeline.TableTarget;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Applies the faults to each record, writes it to the output or dead letters, and counts it. Not thread-safe. */
public final class RecordProcessor {
    private final Transform transform;
    private final RecordOutput output;
    private final @Nullable RecordOutput deadLetters;
    private final TransformCounts transformCounts;
    private final Consumer<String> warnings;

    public RecordProcessor(
            Transform transform,
            RecordOutput output,
            @Nullable RecordOutput deadLetters,
            TransformCounts transformCounts,
            Consumer<String> warnings) {
        this.transform = transform;
        this.output = output;
        this.deadLetters = deadLetters;
        this.transformCounts = transformCounts;
        this.warnings = warnings;
    }

    public void pass(PipelineRecord message) {
        if (message.value == null) {
            // A tombstone is passed only to a topic, because a file cannot express that a key was deleted.
            boolean passed = transform.to() instanceof Address.Topic;
            transformCounts.addTombstone(passed ? 1 : 0);
            if (passed) {
                output.write(message);
            }
            return;
        }
        FaultInjector.Outcome outcome = transform.faults().apply(message);
        try {
            for (int copy = 0; copy < outcome.copies(); copy++) {
                output.write(outcome.message());
            }
        } catch (TableTarget.RejectedRowException e) {
            outcome = new FaultInjector.Outcome(
                    FaultInjector.Action.UNREADABLE, message, 0, String.valueOf(e.getMessage()));
        }
        transformCounts.add(outcome);
        if (outcome.action() == FaultInjector.Action.UNREADABLE) {
            reject(message, outcome.cause());
        }
    }

    private void reject(PipelineRecord message, String cause) {
        if (deadLetters != null) {
            deadLetters.write(message.withCause(cause));
        }
        if (transformCounts.count(FaultInjector.Action.UNREADABLE) == 1) {
            warnings.accept(Words.shortened(new String(requireNonNull(message.value), UTF_8)) + " is " + cause
                    + "; such records "
                    + transform.fateOfUnreadable());
        }
    }
}
