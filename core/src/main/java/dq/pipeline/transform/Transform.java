package dq.pipeline.transform;

import dq.UsageException;
import dq.io.Address;
import dq.kafka.ReadLimit;
import dq.pipeline.Framing;
import dq.pipeline.PipelineContext;
import dq.pipeline.RecordType;
import dq.pipeline.tail.TailOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A transform, which copies records from one address to another and may inject faults into them.
 *
 * @param deadLetters where unreadable records are written, unchanged
 * @param format how the input is split into records: as JSON, or as plain lines of text
 * @param group the consumer group that remembers how far a topic has been read
 * @param delay how long each record is held back
 * @param follow the options for tailing the input file; null if the input is not tailed
 * @param commitEvery the interval between commits when the output is a table
 */
public record Transform(
        Address from,
        Address to,
        @Nullable Address deadLetters,
        Framing format,
        FaultInjector faults,
        String group,
        ReadLimit readLimit,
        Duration delay,
        @Nullable TailOptions follow,
        Duration commitEvery) {
    public static final Duration DEFAULT_COMMIT_INTERVAL = Duration.ofSeconds(5);

    public Transform {
        refuseSame(from, to, "--to");
        if (deadLetters != null) {
            refuseSame(from, deadLetters, "--dead-letter");
            if (deadLetters.isSameAs(to)) {
                throw new UsageException("--dead-letter and --to are both " + to + "; choose another address for one");
            }
        }
    }

    /** Returns a transform that changes nothing. */
    public static Transform copy(
            Address from, Address to, @Nullable Address deadLetters, String group, ReadLimit limit) {
        return new Transform(
                from,
                to,
                deadLetters,
                Framing.TEXT,
                new FaultInjector(RecordType.LINES, null, 0, 0, 0, null, null),
                group,
                limit,
                Duration.ZERO,
                null,
                DEFAULT_COMMIT_INTERVAL);
    }

    private static void refuseSame(Address given, Address other, String flag) {
        // Standard input may be redirected from the same file that is being written.
        Address from = (given instanceof Address.StandardStream) ? new Address.File(Path.of("/dev/stdin")) : given;
        boolean device =
                from instanceof Address.File file && Files.exists(file.path()) && !Files.isRegularFile(file.path());
        if (!device && from.isSameAs(other)) {
            throw new UsageException("--from and " + flag + " are both " + other + "; write to another address");
        }
    }

    /** Runs until the input ends or a stop is requested. Blocks. */
    public TransformCounts run(PipelineContext pipelineContext) {
        try (TransformRoute route = new TransformRoute(this, pipelineContext)) {
            route.open();
            return new TransformLoop(this, route, pipelineContext).run();
        }
    }

    /** Says what happens to unreadable records, in words that complete a message's "such records". */
    public String fateOfUnreadable() {
        return deadLetters == null ? "are counted and left out, and --dead-letter keeps them" : "go to " + deadLetters;
    }
}
