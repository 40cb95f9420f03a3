package dq.pipeline.transform;

import dq.pipeline.PipelineContext;
import dq.pipeline.PipelineRecord;
import dq.pipeline.RecordInput;
import dq.pipeline.SourcePosition;
import dq.pipeline.TableOutput;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Moves records from a route's input to its outputs. Commits several times a second, or at a table's interval. */
final class TransformLoop {
    private static final long COMMIT_NANOS = Duration.ofMillis(200).toNanos();

    /** Reading pauses while the delayed records take up more than this many bytes. */
    private static final long MAX_HELD = 64 << 20;

    private record Held(RecordInput.Batch batch, long due, long size) {}

    private final Transform transform;
    private final TransformRoute route;
    private final PipelineContext pipelineContext;
    private final TransformCounts transformCounts = new TransformCounts();
    private final RecordProcessor processor;
    private final Deque<Held> held = new ArrayDeque<>();
    private long heldSize;
    private @Nullable SourcePosition reached;

    TransformLoop(Transform transform, TransformRoute route, PipelineContext pipelineContext) {
        this.transform = transform;
        this.route = route;
        this.pipelineContext = pipelineContext;
        processor = new RecordProcessor(
                transform, route.output(), route.deadLetters(), transformCounts, pipelineContext.warnings());
    }

    TransformCounts run() {
        long lastCommit = System.nanoTime();
        while (!pipelineContext.stop().requested()
                && !(held.isEmpty() && route.input().ended())) {
            boolean idle = fetch();
            while (!held.isEmpty() && held.element().due() - System.nanoTime() <= 0) {
                release(held.remove());
            }
            if ((idle || System.nanoTime() - lastCommit > COMMIT_NANOS) && !route.defersFlush()) {
                route.commit(reached);
                lastCommit = System.nanoTime();
            }
        }
        if (route.isAllOrNothing() && !(held.isEmpty() && route.input().ended())) {
            pipelineContext
                    .warnings()
                    .accept("stopped before the end of the file, so none of it is in " + transform.to());
            return transformCounts;
        }
        // A pipe cannot be read again, so on a stop its delayed records are written at once.
        held.stream()
                .filter(waiting -> waiting.batch().sourcePosition() == null)
                .forEach(this::release);
        route.commit(reached);
        return transformCounts;
    }

    /** Polls the input for one batch, and returns true if no record arrived. */
    private boolean fetch() {
        if (heldSize > MAX_HELD || route.input().ended()) {
            pipelineContext.stop().sleep(Duration.ofMillis(5));
            return true;
        }
        RecordInput.Batch batch = route.input().poll();
        if (!batch.messages().isEmpty() || batch.sourcePosition() != null) {
            held.add(new Held(batch, System.nanoTime() + transform.delay().toNanos(), batch.size()));
            heldSize += held.getLast().size();
        }
        return batch.messages().isEmpty();
    }

    private void release(Held waiting) {
        List<PipelineRecord> messages = waiting.batch().messages();
        if (route.output() instanceof TableOutput table) {
            table.prepareFor(messages, transform.faults());
        }
        messages.forEach(processor::pass);
        reached = waiting.batch().sourcePosition();
        heldSize -= waiting.size();
    }
}
