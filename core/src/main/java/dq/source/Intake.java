package dq.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.Json;
import dq.Tasks;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/**
 * Takes one source's JSON or text records from the thread that reads them, decodes them on all cores, and spools the
 * rows. A few blocks are in memory at a time; adding waits while the decoders are behind.
 */
final class Intake {
    static final long NO_TIME = -1;

    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final ExecutorService DECODERS = Tasks.pool("decode", CORES);

    private record Decoded(RecordBlock block, RowBuffer rows) {}

    private final Format format;
    private final Fields fields;
    private final Spool spool;
    private final Rejects rejects;
    private final Deque<Future<Decoded>> decoding = new ArrayDeque<>();
    private RecordBlock block = new RecordBlock();
    private Extras extras = Extras.NONE;

    Intake(Format format, Fields fields, Spool spool, Rejects rejects) {
        this.format = format;
        this.fields = fields;
        this.spool = spool;
        this.rejects = rejects;
        if (format == Format.TEXT) {
            fields.declare(List.of("value"));
        }
    }

    /** Gives these values to the records that follow. */
    void attach(Extras values) {
        extras = values;
    }

    void add(long id, long time, byte[] bytes, int start, int end) {
        if (end - start > RecordReader.LONGEST) {
            addTooLong(id, bytes, start);
            return;
        }
        int from = start;
        int to = end;
        if (format == Format.JSON) {
            from += RecordReader.markLength(bytes, from, to);
            while (from < to && RecordReader.isSpace(bytes[from])) {
                from++;
            }
            while (from < to && RecordReader.isSpace(bytes[to - 1])) {
                to--;
            }
        }
        block.add(id, time, extras, bytes, from, to);
        if (block.isFull()) {
            submit();
        }
    }

    /** Adds a record that is known to be malformed, so that it is reported in its place. */
    void addMalformed(long id, byte[] bytes, int start, int end, String cause) {
        block.reject(block.count(), cause);
        add(id, NO_TIME, bytes, start, end);
    }

    void addTooLong(long id, byte[] bytes, int start) {
        addMalformed(id, bytes, start, start + 1024, RecordReader.TOO_LONG);
    }

    /** Adds every record of a file, and counts their ids from that one. */
    void addAll(RecordReader records, long firstId) throws IOException {
        for (long id = firstId; records.next(); id++) {
            if (records.cut()) {
                addTooLong(id, records.bytes(), records.start());
            } else if (records.fault != null) {
                addMalformed(id, records.bytes(), records.start(), records.end(), records.fault);
            } else {
                add(id, NO_TIME, records.bytes(), records.start(), records.end());
            }
        }
    }

    /** Waits until everything that was added is spooled or rejected. */
    void finish() {
        submit();
        while (!decoding.isEmpty()) {
            collect();
        }
    }

    private void submit() {
        RecordBlock full = block;
        block = full.isFull() ? full.next() : new RecordBlock();
        decoding.add(DECODERS.submit(() -> decode(full)));
        if (decoding.size() > Math.min(CORES + 1, 16)) {
            collect();
        }
    }

    private Decoded decode(RecordBlock records) {
        RowBuffer rows = new RowBuffer(fields, records.size());
        records.checkEncoding();
        if (format == Format.JSON) {
            JsonDecoder.decode(fields, records, rows);
        } else {
            decodeText(records, rows);
        }
        return new Decoded(records, rows);
    }

    private void decodeText(RecordBlock records, RowBuffer row) {
        int slot = fields.member(fields.root, "value").slot;
        for (int i = 0; i < records.count(); i++) {
            if (records.fault(i) == null) {
                String text = new String(records.bytes(), records.start(i), records.end(i) - records.start(i), UTF_8);
                row.begin();
                if (slot != Field.NO_SLOT) {
                    row.put(slot, text);
                }
                if (fields.recordSlot != Field.NO_SLOT) {
                    row.put(fields.recordSlot, Json.objectOf(List.of("value"), new String[] {text}));
                }
                commit(fields, records, i, row);
            }
        }
    }

    static void commit(Fields fields, RecordBlock block, int record, RowBuffer row) {
        if (fields.timeSlot != Field.NO_SLOT && block.time(record) != NO_TIME) {
            row.put(fields.timeSlot, block.time(record));
        }
        block.extras(record).fill(row);
        row.commit(block.id(record));
    }

    private void collect() {
        Decoded decoded = Tasks.await(decoding.remove());
        spool.write(decoded.rows());
        RecordBlock records = decoded.block();
        for (int i = 0; i < records.count(); i++) {
            String fault = records.fault(i);
            if (fault != null) {
                rejects.add(records.id(i), records.text(i), fault);
            }
        }
    }
}
