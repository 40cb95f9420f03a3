package dq.load.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.Cores;
import dq.Tasks;
import dq.io.RecordReader;
import dq.io.Utf8;
import dq.load.schema.Field;
import dq.load.schema.Fields;
import dq.load.schema.MetadataColumns;
import dq.load.spool.RowBuffer;
import dq.load.spool.Spool;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Takes one source's JSON records from the thread that reads them, decodes them on the free cores, and writes the rows to
 * the spool. Only a few blocks of records are in memory at a time, so adding waits while the decoders are behind.
 */
public final class ParallelDecoder {
    public static final long NO_TIME = -1;

    private static final ExecutorService DECODERS = Tasks.pool("decode", Cores.COUNT);

    /** Takes a record that could not be decoded. */
    public interface Rejecter {
        void reject(long id, String text, String cause);
    }

    private final Fields fields;
    private final Spool spool;
    private final Rejecter rejecter;
    private final Deque<Future<JsonDecoder>> decoding = new ArrayDeque<>();
    private RecordBlock block = RecordBlock.empty();

    /** The decoder that the block belongs to, if it has been decoded before. */
    private @Nullable JsonDecoder spare;

    public ParallelDecoder(Fields fields, Spool spool, Rejecter rejecter) {
        this.fields = fields;
        this.spool = spool;
        this.rejecter = rejecter;
    }

    /** Adds a record. Its place is that of its first byte among the {@link RecordsInFiles}. */
    public void add(long id, long time, MetadataColumns metadata, long place, byte[] bytes, int start, int end) {
        if (end - start > RecordReader.MAX_LENGTH) {
            addMalformed(id, Utf8.readable(bytes, start, start + 1024), RecordReader.TOO_LONG);
            return;
        }
        int from = start + RecordReader.markLength(bytes, start, end);
        int to = end;
        while (from < to && RecordReader.isSpace(bytes[from])) {
            from++;
        }
        while (from < to && RecordReader.isSpace(bytes[to - 1])) {
            to--;
        }
        block.add(id, time, metadata, place == RecordsInFiles.NOWHERE ? place : place + from - start, bytes, from, to);
        if (block.isFull()) {
            submit();
        }
    }

    /** Adds a record that is known to be malformed, so that it is reported in order with the others. */
    public void addMalformed(long id, String text, String cause) {
        byte[] bytes = text.getBytes(UTF_8);
        block.reject(block.count(), cause);
        add(
                id,
                NO_TIME,
                MetadataColumns.NONE,
                RecordsInFiles.NOWHERE,
                bytes,
                0,
                Math.min(bytes.length, RecordReader.MAX_LENGTH));
    }

    /** Waits until every added record has been written to the spool or rejected. Nothing can be added afterwards. */
    public void finish() {
        submit();
        block.release();
        while (!decoding.isEmpty()) {
            collect().block.release();
        }
    }

    private void submit() {
        JsonDecoder full = spare == null ? new JsonDecoder(fields, block, new RowBuffer(fields)) : spare;
        FutureTask<JsonDecoder> task = new FutureTask<>(
                () -> {
                    full.block.checkEncoding();
                    full.decode();
                },
                full);
        decoding.add(task);
        if (Cores.allBusy()) {
            // Another thread would have to wait for a core, and the block would leave the cache meanwhile.
            task.run();
            while (decoding.size() > 1) {
                collect().block.release();
            }
            spare = collect();
        } else {
            DECODERS.execute(task);
            spare = decoding.size() > Math.min(Cores.COUNT + 1, 16) ? collect() : null;
        }
        block = spare == null ? RecordBlock.empty() : spare.block;
    }

    /** Adds the timestamp and the metadata columns to the row that is being built, and commits the row. */
    public static void commit(Fields fields, long id, long time, MetadataColumns metadata, RowBuffer row) {
        if (fields.timeSlot != Field.NO_SLOT && time != NO_TIME) {
            row.put(fields.timeSlot, time);
        }
        metadata.fill(row);
        row.commit(id);
    }

    /** Waits for the oldest decoder, and returns it with its block and its rows emptied. */
    private JsonDecoder collect() {
        JsonDecoder decoded = Tasks.await(decoding.remove());
        spool.write(decoded.row);
        RecordBlock records = decoded.block;
        for (int i = 0; i < records.count(); i++) {
            String fault = records.fault(i);
            if (fault != null) {
                rejecter.reject(records.id(i), records.text(i), fault);
            }
        }
        records.reset();
        return decoded;
    }
}
