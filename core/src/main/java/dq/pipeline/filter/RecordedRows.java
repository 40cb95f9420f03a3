package dq.pipeline.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.ScratchFolder;
import dq.UsageException;
import dq.engine.duckdb.DuckDb;
import dq.pipeline.PipelineRecord;
import dq.result.OffsetRange;
import dq.spi.FileInfo;
import dq.spi.RowWriter;
import dq.spi.ScanRequest;
import dq.value.ColumnType;
import dq.value.StoredColumn;
import dq.value.StoredType;
import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Records what a text format's reader writes, together with the original bytes, to write it again batch by batch. */
final class RecordedRows implements RowWriter {
    /** A record, and the call that its reader made for it. */
    record Row(PipelineRecord record, Consumer<RowWriter> call) {}

    private final ScanRequest request;
    private final Charset encoding;
    private final DuckDb database;
    private final ScratchFolder scratch;
    private final Consumer<Row> rows;

    /** The calls that come before any record, and that each batch therefore starts with. */
    private final List<Consumer<RowWriter>> declarations = new CopyOnWriteArrayList<>();

    private final List<byte[]> lines = new ArrayList<>();
    private volatile Optional<PipelineRecord> headerLines = Optional.empty();

    RecordedRows(ScanRequest request, Charset encoding, DuckDb database, ScratchFolder scratch, Consumer<Row> rows) {
        this.request = request;
        this.encoding = encoding;
        this.database = database;
        this.scratch = scratch;
        this.rows = rows;
    }

    void declareTo(RowWriter batch) {
        declarations.forEach(call -> call.accept(batch));
    }

    Optional<PipelineRecord> headerLines() {
        return headerLines;
    }

    /** Returns the lines that have been offered since the last record, in the file's own encoding. */
    Optional<PipelineRecord> takeLines() {
        if (lines.isEmpty()) {
            return Optional.empty();
        }
        byte[] bytes = lines.get(0);
        if (lines.size() > 1) {
            ByteArrayOutputStream joined = new ByteArrayOutputStream();
            lines.forEach(joined::writeBytes);
            bytes = joined.toByteArray();
        }
        lines.clear();
        return Optional.of(
                PipelineRecord.ofLine(encoding.equals(UTF_8) ? bytes : new String(bytes, UTF_8).getBytes(encoding)));
    }

    private void add(Consumer<RowWriter> call) {
        rows.accept(new Row(takeLines().orElseThrow(this::notOneTextFile), call));
    }

    private UsageException notOneTextFile() {
        return Filter.notOneTextFile(request.address());
    }

    @Override
    public void verbatim(Supplier<byte[]> bytes) {
        lines.add(bytes.get());
    }

    @Override
    public void beginFile(FileInfo file) {
        if (!file.label().isEmpty()) {
            throw notOneTextFile();
        }
        declarations.add(batch -> batch.beginFile(file));
    }

    @Override
    public List<Integer> header(List<String> names, String advice) {
        declarations.add(batch -> batch.header(names, advice));
        headerLines = takeLines();
        return IntStream.range(0, names.size()).boxed().toList();
    }

    @Override
    public void cells(@Nullable String[] values, @Nullable String[] asWritten) {
        @Nullable String[] kept = values.clone();
        add(batch -> batch.cells(kept, kept));
    }

    @Override
    public void json(byte[] bytes, int start, int end) {
        byte[] kept = Arrays.copyOfRange(bytes, start, end);
        add(batch -> batch.json(kept, 0, kept.length));
    }

    @Override
    public void malformed(String text, String cause) {
        add(batch -> batch.malformed(text, cause));
    }

    @Override
    public void tombstone() {
        add(RowWriter::tombstone);
    }

    @Override
    public void storeAs(String column, StoredType type) {
        declarations.add(batch -> batch.storeAs(column, type));
    }

    @Override
    public void assumeType(String column, ColumnType type) {
        declarations.add(batch -> batch.assumeType(column, type));
    }

    @Override
    public void warn(String message) {
        request.warn(message);
    }

    @Override
    public void warnOfSample(List<String> messages) {
        messages.forEach(request::warn);
    }

    @Override
    public void progress(long done, long total) {}

    @Override
    public ScratchFolder scratch() {
        return scratch;
    }

    @Override
    public DuckDb database() {
        return database;
    }

    // Only the readers of binary files, tables and topics make the remaining calls.

    @Override
    public List<Integer> declare(List<StoredColumn> columns) {
        throw notOneTextFile();
    }

    @Override
    public void row(@Nullable Object[] values) {
        throw notOneTextFile();
    }

    @Override
    public void parquet(Path file, Consumer<Set<String>> fetch) {
        throw notOneTextFile();
    }

    @Override
    public void beginDelete() {
        throw notOneTextFile();
    }

    @Override
    public void identify(long id, long timestamp) {
        throw notOneTextFile();
    }

    @Override
    public void metadata(List<@Nullable String> values) {
        throw notOneTextFile();
    }

    @Override
    public void offsets(String partition, OffsetRange range) {
        throw notOneTextFile();
    }

    @Override
    public void keepOnly(String idQuery) {
        throw notOneTextFile();
    }

    @Override
    public void afterLoad(Runnable check) {
        throw notOneTextFile();
    }

    @Override
    public void countForWarning(String pattern) {
        throw notOneTextFile();
    }
}
