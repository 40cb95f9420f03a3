package dq.stream.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.ScratchFolder;
import dq.UsageException;
import dq.io.FolderStore;
import dq.sink.ResultEnvelope;
import dq.stream.StreamContext;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A job's checkpoint folder, which is locked while it is open. A result is saved with its progress before it is sent.
 * After a crash, a result is therefore either recomputed, if no sink saw it, or sent again unchanged. Only one thread
 * at a time may use this class.
 */
public final class CheckpointStore implements AutoCloseable {
    private static final String FILE = "checkpoint.json";
    private static final String OUTBOX = "unsent";

    private final FolderStore store;
    private final FolderStore.Lock lock;
    private final StreamContext context;
    private @Nullable Checkpoint current;

    private CheckpointStore(FolderStore store, FolderStore.Lock lock, StreamContext context) {
        this.store = store;
        this.lock = lock;
        this.context = context;
    }

    public static CheckpointStore open(FolderStore store, StreamContext context) {
        return new CheckpointStore(
                store,
                store.tryLock()
                        .orElseThrow(() -> new RunException("Another dq is using the checkpoint " + store
                                + ". Stop it, or give this job a checkpoint of its own.")),
                context);
    }

    /** Reads what an earlier run saved, and checks that it fits the rule file. */
    public Optional<Checkpoint> load() {
        Optional<InputStream> file = store.read(FILE);
        if (file.isEmpty()) {
            return Optional.empty();
        }
        try (InputStream in = file.get()) {
            current = CheckpointJson.read(store + "/" + FILE, new String(in.readAllBytes(), UTF_8), context.remedy());
        } catch (IOException e) {
            throw RunException.of("read " + store + "/" + FILE, e);
        }
        current.conflict(context).ifPresent(conflict -> {
            throw new UsageException("The checkpoint " + store + " does not fit the rule file: " + conflict
                    + ". Undo that change, or name another checkpoint. " + context.remedy());
        });
        return Optional.of(current);
    }

    public Checkpoint current() {
        return requireNonNull(current);
    }

    public void save(Checkpoint checkpoint) {
        lock.confirm();
        store.write(FILE, out -> out.write(CheckpointJson.write(checkpoint).getBytes(UTF_8)));
        current = checkpoint;
    }

    /** Saves the checkpoint together with the result, delivers the result, and then records that it was delivered. */
    public void commit(Checkpoint checkpoint, ResultEnvelope envelope, Consumer<ResultEnvelope> delivery) {
        lock.confirm();
        envelope.badRecords().forEach((name, file) -> store.write(OUTBOX + "/" + name, out -> Files.copy(file, out)));
        save(checkpoint.withUnsent(new Checkpoint.Unsent(
                envelope.epoch(),
                envelope.status(),
                envelope.json(),
                envelope.details(),
                List.copyOf(envelope.badRecords().keySet()))));
        deliver(envelope, delivery);
    }

    /** Delivers the result that the last run saved and may not have sent. */
    public void resend(Consumer<ResultEnvelope> delivery) {
        Checkpoint.Unsent unsent = current().unsent();
        if (unsent == null) {
            return;
        }
        try (ScratchFolder scratch = context.scratch().child()) {
            SortedMap<String, Path> files = new TreeMap<>();
            for (String name : unsent.files()) {
                Path copy = scratch.newPath("jsonl");
                try (InputStream in =
                        store.read(OUTBOX + "/" + name).orElseThrow(() -> new NoSuchFileException(name))) {
                    Files.copy(in, copy);
                } catch (IOException e) {
                    throw RunException.of("read " + store + "/" + OUTBOX + "/" + name, e);
                }
                files.put(name, copy);
            }
            deliver(
                    new ResultEnvelope(
                            current().job(), unsent.epoch(), unsent.status(), unsent.json(), unsent.details(), files),
                    delivery);
        }
    }

    private void deliver(ResultEnvelope envelope, Consumer<ResultEnvelope> delivery) {
        delivery.accept(envelope);
        save(current().withUnsent(null));
        if (!envelope.badRecords().isEmpty()) {
            store.delete(OUTBOX);
        }
    }

    @Override
    public void close() {
        lock.close();
    }
}
