package dq.stream.buffer;

import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.ScratchFolder;
import dq.connector.SourceConfig;
import dq.connector.kafka.KafkaSource;
import dq.connector.kafka.KafkaSplit;
import dq.engine.Engine;
import dq.engine.IdSet;
import dq.load.LoadedSource;
import dq.load.SourceLoader;
import dq.result.BadRecordSink;
import dq.result.Window;
import dq.run.Backend;
import dq.sink.BadRecordFiles;
import dq.spi.ScanRequest;
import dq.spi.Split;
import dq.stream.StreamContext;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A batch of raw records from one pane, held in memory or on disk, or only their ids. The stream loop's thread fills
 * the segment. Once it is full, one thread turns it into a table.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every chunk has an array of its own.
public final class Segment {
    private static final int HEADER = 2 * Long.BYTES + Integer.BYTES;
    private static final int LARGEST_CHUNK = 1 << 18;
    private static final int TOMBSTONE = -1;

    /** Emptied chunks of the largest size. New ones would live just long enough for the garbage collector to copy them. */
    private static final Queue<ByteBuffer> SPARE = new ArrayBlockingQueue<>(128);

    /** The pane's period. */
    public final Window span;

    private final ScratchFolder scratch;
    private final List<ByteBuffer> chunks = new ArrayList<>();
    private final IdSet ids = new IdSet();

    /** The start of the latest run of consecutive ids, which has not yet been added to {@code ids}. */
    private long runStart;

    private long runEnd;
    private ByteBuffer last = ByteBuffer.allocate(0);
    private @Nullable Path file;
    private @Nullable LoadedSource paneTable;
    private @Nullable Path malformed;

    Segment(Window span, ScratchFolder scratch) {
        this.span = span;
        this.scratch = scratch;
    }

    /** Adds a record, and returns how many bytes of memory were newly allocated. */
    int add(long id, long time, byte @Nullable [] value) {
        int needed = HEADER + (value == null ? 0 : value.length);
        int taken = last.remaining() < needed ? addChunk(needed) : 0;
        last.putLong(id).putLong(time).putInt(value == null ? TOMBSTONE : value.length);
        if (value != null) {
            last.put(value);
        }
        return taken;
    }

    private int addChunk(int needed) {
        int size = Math.max(needed, Math.min(LARGEST_CHUNK, Math.max(256, 4 * last.capacity())));
        ByteBuffer spare = size == LARGEST_CHUNK ? SPARE.poll() : null;
        last = spare == null ? ByteBuffer.allocate(size) : spare.clear();
        chunks.add(last);
        return size;
    }

    /** Adds only the id of a record, which stays in its topic until workers fetch it. */
    void addId(long id) {
        if (id != runEnd) {
            endRun();
            runStart = id;
        }
        runEnd = id + 1;
    }

    private void endRun() {
        if (runEnd > runStart) {
            ids.add(runStart, runEnd);
        }
    }

    long memory() {
        return chunks.stream().mapToLong(ByteBuffer::capacity).sum();
    }

    /** Moves the records held in memory to disk. */
    void spill() {
        if (chunks.isEmpty()) {
            return;
        }
        file = file == null ? scratch.newPath("records") : file;
        try (DataOutputStream out =
                new DataOutputStream(new BufferedOutputStream(new FileOutputStream(file.toFile(), true)))) {
            for (ByteBuffer chunk : chunks) {
                out.writeInt(chunk.position());
                out.write(chunk.array(), 0, chunk.position());
            }
        } catch (IOException e) {
            throw RunException.of("write the temporary file " + file + " (TMPDIR names another folder)", e);
        }
        release();
    }

    private void release() {
        chunks.stream().filter(chunk -> chunk.capacity() == LARGEST_CHUNK).forEach(SPARE::offer);
        chunks.clear();
        last = ByteBuffer.allocate(0);
    }

    /** Loads the records into a table, once. If the job keeps bad records, the malformed ones go to a file. */
    public void load(SourceConfig source, StreamContext context, Backend backend, Consumer<String> warnings) {
        if (paneTable != null) {
            return;
        }
        malformed = context.options().keepsBadRecords(context.job()) ? scratch.newPath("jsonl") : null;
        try (BadRecordSink.Writer rejects = malformed == null ? null : BadRecordFiles.writerOf(malformed)) {
            endRun();
            ScanRequest request = context.request(source, backend, warnings);
            List<Split> splits = ids.isEmpty()
                    ? List.of((same, rows) -> replay(source.topic().writer(same.columns(), rows)))
                    : KafkaSplit.of(ids, backend.splitBytes());
            paneTable = backend.load(
                    source,
                    request,
                    splits,
                    new SourceLoader.Outputs(
                            scratch,
                            rejects == null
                                    ? record -> {}
                                    : context.job().mask().before(rejects)));
        }
        release();
        ScratchFolder.removeFile(file);
    }

    private void replay(KafkaSource.Receiver receiver) {
        if (file != null) {
            try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
                for (long left = Files.size(file); left > 0; ) {
                    byte[] chunk = new byte[in.readInt()];
                    in.readFully(chunk);
                    replay(ByteBuffer.wrap(chunk), receiver);
                    left -= Integer.BYTES + chunk.length;
                }
            } catch (IOException e) {
                throw RunException.of("read the temporary file " + file, e);
            }
        }
        chunks.forEach(chunk -> replay(chunk.flip(), receiver));
    }

    private static void replay(ByteBuffer chunk, KafkaSource.Receiver receiver) {
        while (chunk.hasRemaining()) {
            long id = chunk.getLong();
            long time = chunk.getLong();
            int length = chunk.getInt();
            int start = chunk.position();
            chunk.position(start + Math.max(0, length));
            receiver.accept(id, time, length == TOMBSTONE ? null : chunk.array(), start, chunk.position());
        }
    }

    public LoadedSource paneTable() {
        return requireNonNull(paneTable);
    }

    Path malformed() {
        return requireNonNull(malformed);
    }

    public void discard(Engine engine) {
        if (paneTable != null) {
            engine.drop(paneTable.stored());
        }
        ScratchFolder.removeFile(file);
        ScratchFolder.removeFile(malformed);
    }
}
