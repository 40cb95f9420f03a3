package dq.pipeline.filter;

import dq.RunException;
import dq.ScratchFolder;
import dq.Tasks;
import dq.engine.duckdb.DuckDb;
import dq.pipeline.PipelineRecord;
import dq.pipeline.RecordInput;
import dq.spi.RowWriter;
import dq.spi.ScanRequest;
import dq.spi.Split;
import java.io.IOException;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;

/** Reads a text file or a pipe with its format's own reader, on another thread, so that an idle pipe delays nothing. */
final class FileRows implements RowInput {
    private static final int MAX_WAITING = 1 << 13;

    private final BlockingQueue<RecordedRows.Row> ready = new ArrayBlockingQueue<>(MAX_WAITING);
    private final RecordedRows recorded;
    private final Future<Boolean> reading;

    /** Looks for the file at once, so that a missing one is reported before any output is touched. */
    FileRows(ScanRequest request, Charset encoding, DuckDb database, ScratchFolder scratch) {
        List<Split> splits = request.source().splits(request);
        recorded = new RecordedRows(request, encoding, database, scratch, this::put);
        reading = Tasks.start("read", () -> {
            try {
                for (Split split : splits) {
                    split.read(request, recorded);
                }
                return true;
            } catch (IOException e) {
                throw RunException.of("read " + request.address(), e);
            }
        });
    }

    private void put(RecordedRows.Row row) {
        try {
            ready.put(row);
        } catch (InterruptedException e) {
            throw Tasks.interrupted(e);
        }
    }

    @Override
    public Arrival poll() {
        List<RecordedRows.Row> rows = new ArrayList<>();
        if (ready.isEmpty()) {
            // Letting records gather costs far less than being woken for each.
            Tasks.sleep(Duration.ofMillis(2));
        }
        ready.drainTo(rows);
        return new Arrival(
                new RecordInput.Batch(
                        rows.stream().map(RecordedRows.Row::record).toList(), null),
                writer -> rows.forEach(row -> row.call().accept(writer)));
    }

    @Override
    public void begin(RowWriter rows) {
        recorded.declareTo(rows);
    }

    @Override
    public boolean ended() {
        return reading.isDone() && ready.isEmpty() && Tasks.await(reading);
    }

    @Override
    public Optional<PipelineRecord> header() {
        return recorded.headerLines();
    }

    @Override
    public Optional<PipelineRecord> footer() {
        return recorded.takeLines();
    }

    @Override
    public void close() {
        reading.cancel(true);
    }
}
