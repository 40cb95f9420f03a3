package dq.spark.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dq.RunException;
import dq.ScratchFolder;
import dq.engine.Projection;
import dq.engine.Table;
import dq.engine.duckdb.DuckDb;
import dq.load.MalformedRecord;
import dq.load.ReadSummary;
import dq.load.SourceLoader;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one split into temporary files and iterates over the result as {@link SplitMessage}s. The files are deleted
 * after the last message or on close.
 */
public final class SplitOutput implements Iterator<SplitMessage>, AutoCloseable {
    record Cell(String column, EncodedRowBatch.Kind kind) {}

    private static final int BLOCK_BYTES = 1 << 20;

    private final SplitTask splitTask;
    private final ScratchFolder scratch = ScratchFolder.create();
    private final List<Closeable> files = new ArrayList<>();
    private DataInputStream rejects = new DataInputStream(InputStream.nullInputStream());
    private InputStream rows = InputStream.nullInputStream();
    private long rejectsLeft;
    private long rowsLeft;
    private @Nullable SplitMessage summary;

    private SplitOutput(SplitTask splitTask) {
        this.splitTask = splitTask;
    }

    static SplitOutput of(SplitTask splitTask, long memory) {
        SplitOutput splitOutput = new SplitOutput(splitTask);
        try {
            splitOutput.read(memory);
            return splitOutput;
        } catch (IOException e) {
            splitOutput.close();
            throw RunException.of("use a worker's temporary folder", e);
        } catch (RuntimeException e) {
            splitOutput.close();
            throw e;
        }
    }

    private void read(long memory) throws IOException {
        Path rejected = scratch.newPath("rejects");
        Path blob = scratch.newPath("rows");
        List<String> warnings = new ArrayList<>();
        try (DuckDb database = new DuckDb(scratch, OptionalLong.of(memory));
                ScratchFolder spooled = scratch.child();
                DataOutputStream out =
                        new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(rejected)))) {
            // Keep DuckDB to one thread, because the executor's other cores are reading their own splits.
            database.expectRows(0);
            List<Cell> cells = new ArrayList<>(fixedCells(splitTask.columns()));
            ReadSummary read = SourceLoader.export(
                    splitTask.request(warnings::add),
                    splitTask.split(),
                    database,
                    spooled,
                    malformedRecord -> keep(out, malformedRecord),
                    export -> {
                        // The fields are in name order, so a task that runs twice produces the same batches.
                        export.fields()
                                .tree()
                                .forEach(field -> Optional.ofNullable(field.column())
                                        .ifPresent(column -> cells.add(
                                                new Cell(column, EncodedRowBatch.Kind.of(field.repeated())))));
                        String row = cells.stream()
                                .map(cell -> EncodedRowBatch.cell(cell.column(), cell.kind()))
                                .collect(joining(", "));
                        rowsLeft = database.execute(
                                "COPY (SELECT encode(strlen(r) || ':' || r) FROM (SELECT concat(%s) AS r FROM (%s))) TO %s (FORMAT blob)"
                                        .formatted(
                                                row,
                                                export.query(),
                                                database.dialect().literal(blob.toString())));
                        return rowsLeft;
                    });
            summary = new SplitMessage.Summary(
                    splitTask.number(),
                    read,
                    cells.stream().map(Cell::column).toList(),
                    warnings,
                    new SplitMessage.Fingerprint(rowsLeft, read.malformed(), checksum(blob)));
        }
        rejects = new DataInputStream(open(rejected));
        rows = open(blob);
    }

    private static long checksum(Path file) throws IOException {
        try (CheckedInputStream in = new CheckedInputStream(Files.newInputStream(file), new CRC32C())) {
            in.transferTo(OutputStream.nullOutputStream());
            return in.getChecksum().getValue();
        }
    }

    /** Returns the cells that every row starts with. */
    static List<Cell> fixedCells(Projection columns) {
        List<Cell> cells = new ArrayList<>(List.of(new Cell(Table.ID, EncodedRowBatch.Kind.BIGINT)));
        if (columns.has(Projection.Extra.RECORDS)) {
            cells.add(new Cell(Table.RECORD, EncodedRowBatch.Kind.TEXT));
        }
        if (columns.has(Projection.Extra.TIMES)) {
            cells.add(new Cell(Table.TIME, EncodedRowBatch.Kind.BIGINT));
        }
        if (columns.has(Projection.Extra.FIELD_NAMES)) {
            cells.add(new Cell(Table.NAMES, EncodedRowBatch.Kind.LIST));
        }
        return cells;
    }

    /** Saves a malformed record if the job writes bad records. Otherwise the samples in the summary are enough. */
    private void keep(DataOutputStream out, MalformedRecord malformedRecord) {
        if (splitTask.columns().has(Projection.Extra.RECORDS)) {
            rejectsLeft++;
            try {
                out.writeLong(malformedRecord.id());
                for (String each : List.of(malformedRecord.text(), malformedRecord.cause())) {
                    byte[] bytes = each.getBytes(UTF_8);
                    out.writeInt(bytes.length);
                    out.write(bytes);
                }
            } catch (IOException e) {
                throw RunException.of("use a worker's temporary folder", e);
            }
        }
    }

    private InputStream open(Path file) throws IOException {
        InputStream in = new BufferedInputStream(Files.newInputStream(file), 1 << 16);
        files.add(in);
        return in;
    }

    @Override
    public boolean hasNext() {
        return summary != null;
    }

    @Override
    public SplitMessage next() {
        try {
            if (rejectsLeft > 0) {
                rejectsLeft--;
                return new SplitMessage.Malformed(
                        splitTask.number(), new MalformedRecord(rejects.readLong(), text(), text()));
            }
            if (rowsLeft > 0) {
                return encodedRowBatch();
            }
        } catch (IOException e) {
            throw RunException.of("use a worker's temporary folder", e);
        }
        SplitMessage last = Optional.ofNullable(summary).orElseThrow();
        close();
        return last;
    }

    private String text() throws IOException {
        return new String(rejects.readNBytes(rejects.readInt()), UTF_8);
    }

    private EncodedRowBatch encodedRowBatch() throws IOException {
        byte[] bytes = new byte[1 << 12];
        int size = 0;
        for (; rowsLeft > 0 && size < BLOCK_BYTES; rowsLeft--) {
            int length = 0;
            for (int digit = rows.read(); digit >= '0' && digit <= '9'; digit = rows.read()) {
                length = 10 * length + digit - '0';
            }
            bytes = size + length <= bytes.length ? bytes : Arrays.copyOf(bytes, 2 * (size + length));
            if (length == 0 || rows.readNBytes(bytes, size, length) < length) {
                throw new EOFException("a file in it is cut short");
            }
            size += length;
        }
        return new EncodedRowBatch(splitTask.number(), Arrays.copyOf(bytes, size));
    }

    @Override
    public void close() {
        summary = null;
        try (scratch) {
            for (Closeable file : files) {
                file.close();
            }
        } catch (IOException e) {
            throw RunException.of("use a worker's temporary folder", e);
        }
    }
}
