package dq.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.Json;
import dq.RunException;
import dq.ScratchFolder;
import dq.UsageException;
import dq.Words;
import dq.engine.Projection;
import dq.engine.Table;
import dq.engine.duckdb.DuckDb;
import dq.load.json.ParallelDecoder;
import dq.load.json.RecordsInFiles;
import dq.load.parquet.ParquetFileReader;
import dq.load.schema.Field;
import dq.load.schema.Fields;
import dq.load.schema.MetadataColumns;
import dq.load.spool.RowBuffer;
import dq.load.spool.Spool;
import dq.result.OffsetRange;
import dq.spi.FileInfo;
import dq.spi.RowWriter;
import dq.spi.ScanRequest;
import dq.value.ColumnType;
import dq.value.JsonRowEncoder;
import dq.value.StoredColumn;
import dq.value.StoredType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a reader's records to the spool, the temporary Parquet files from which DuckDB loads them. Typed rows pass
 * through the JSON decoder, so that paths and equality mean the same in every source. Not thread-safe.
 */
final class SpoolRowWriter implements RowWriter {
    private static final int CELL_BUFFER = 1 << 18;
    private static final ReadSummary.Schema TYPED = new ReadSummary.Schema(false, "");

    private final ScanRequest request;
    private final SourceSchema schema;
    private final Fields fields;
    private final ReadTotals totals;
    private final DuckDb database;
    private final ScratchFolder scratch;
    private final Spool spool;
    private final @Nullable RecordsInFiles inFiles;
    private final ParquetFileReader parquet;
    private final JsonRowEncoder json = new JsonRowEncoder();
    private final List<Runnable> checks = new ArrayList<>();
    private @Nullable ParallelDecoder decoder;
    private @Nullable RowBuffer cellRows;
    private @Nullable List<String> tableColumns;
    private @Nullable String keptIds;
    private List<String> names = List.of();
    private int[] slots = {};
    private MetadataColumns metadata = MetadataColumns.NONE;
    private long nextId = 1;
    private long timestamp = ParallelDecoder.NO_TIME;

    /**
     * Starts an empty spool.
     *
     * @param spooled holds the spool, and must last as long as the table
     * @param scratch holds files that are needed only until the table is loaded
     */
    SpoolRowWriter(
            ScanRequest request,
            SourceSchema schema,
            ReadTotals totals,
            DuckDb database,
            ScratchFolder spooled,
            ScratchFolder scratch,
            @Nullable RecordsInFiles inFiles) {
        this.inFiles = inFiles;
        this.request = request;
        this.schema = schema;
        this.totals = totals;
        this.database = database;
        this.scratch = scratch;
        fields = schema.fields();
        spool = new Spool(spooled, fields);
        parquet = new ParquetFileReader(database, fields, scratch);
    }

    @Override
    public List<Integer> declare(List<StoredColumn> columns) {
        Map<Integer, Field> needed = declareTyped(columns);
        names = needed.values().stream().map(field -> field.name).toList();
        return List.copyOf(needed.keySet());
    }

    /** Declares typed columns, and returns the fields of the needed ones by column index. */
    private SortedMap<Integer, Field> declareTyped(List<StoredColumn> columns) {
        Map<String, Integer> places = new LinkedHashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            String name = nameInTable(columns.get(i).name());
            if (name != null && places.put(name, i) != null) {
                throw new UsageException(
                        request.name() + " has two columns called " + Words.quoted(name) + "; give one another name");
            }
        }
        Iterator<Field> declared =
                schema.declare(List.copyOf(places.keySet()), TYPED).iterator();
        SortedMap<Integer, Field> needed = new TreeMap<>();
        for (int place : places.values()) {
            Field field = declared.next();
            schema.storeAs(field, columns.get(place).type());
            if (field.isSelected()
                    || (fields.recordSlot != Field.NO_SLOT && !request.columns().has(Projection.Extra.RECORDS_LATER))) {
                needed.put(place, field);
            }
        }
        return needed;
    }

    /**
     * Returns the table's name for a column of a file, or null if the table has dropped the column. Old Hive versions
     * named a file's columns by position, as in {@code _col0}.
     */
    private @Nullable String nameInTable(String stored) {
        List<String> columns = tableColumns;
        return columns == null
                ? stored
                : Stream.concat(
                                columns.stream().filter(stored::equalsIgnoreCase),
                                IntStream.range(0, columns.size())
                                        .filter(i -> stored.equals("_col" + i))
                                        .mapToObj(columns::get))
                        .findFirst()
                        .orElse(null);
    }

    @Override
    public void row(@Nullable Object[] values) {
        byte[] object = json.object(names, values);
        json(object, 0, object.length);
    }

    @Override
    public List<Integer> header(List<String> header, String advice) {
        names = header;
        slots = schema.declare(header, new ReadSummary.Schema(true, advice)).stream()
                .mapToInt(field -> field.slot)
                .toArray();
        return IntStream.range(0, slots.length)
                .filter(i -> slots[i] != Field.NO_SLOT)
                .boxed()
                .toList();
    }

    @Override
    public void cells(@Nullable String[] values, @Nullable String[] asWritten) {
        RowBuffer row = beginCells();
        for (int i = 0; i < slots.length; i++) {
            String value = values[i];
            if (value != null && slots[i] != Field.NO_SLOT) {
                row.put(slots[i], value);
            }
        }
        if (fields.recordSlot != Field.NO_SLOT) {
            row.put(fields.recordSlot, Json.objectOf(names, asWritten));
        }
        commitCells(row);
    }

    @Override
    public Optional<PlainCells> plainCellsIn(Optional<Path> file, Function<byte[], @Nullable String[]> split)
            throws IOException {
        List<String> header = names;
        Function<byte[], String> asJson = line -> Json.objectOf(header, split.apply(line));
        long first = placeOf(file, asJson);
        return Optional.of((line, length, offset, starts, ends) -> {
            RowBuffer row = beginCells();
            int at = row.copy(line, length);
            for (int i = 0; i < slots.length; i++) {
                if (starts[i] >= 0 && slots[i] != Field.NO_SLOT) {
                    row.put(slots[i], at + starts[i], at + ends[i]);
                }
            }
            if (first != RecordsInFiles.NOWHERE) {
                RecordsInFiles.putPointer(row, fields.recordSlot, first + offset, line, 0, length);
            } else if (fields.recordSlot != Field.NO_SLOT) {
                row.put(fields.recordSlot, asJson.apply(Arrays.copyOf(line, length)));
            }
            commitCells(row);
        });
    }

    /** Returns the place of a file's first byte, if whole records are wanted and can be left in the file. */
    private long placeOf(Optional<Path> file, Function<byte[], String> asJson) throws IOException {
        return inFiles == null || file.isEmpty() || fields.recordSlot == Field.NO_SLOT
                ? RecordsInFiles.NOWHERE
                : inFiles.open(file.get(), asJson);
    }

    private RowBuffer beginCells() {
        if (cellRows == null) {
            cellRows = new RowBuffer(fields);
        }
        cellRows.begin();
        return cellRows;
    }

    private void commitCells(RowBuffer row) {
        ParallelDecoder.commit(fields, nextId++, timestamp, metadata, row);
        if (row.size() > CELL_BUFFER) {
            flushCells();
        }
    }

    private void flushCells() {
        if (cellRows != null) {
            spool.write(cellRows);
        }
    }

    @Override
    public void json(byte[] bytes, int start, int end) {
        json(bytes, start, end, RecordsInFiles.NOWHERE);
    }

    @Override
    public FileRecords jsonIn(Optional<Path> file) throws IOException {
        long first = placeOf(file, record -> new String(record, UTF_8));
        return (bytes, start, end, offset) ->
                json(bytes, start, end, first == RecordsInFiles.NOWHERE ? first : first + offset);
    }

    private void json(byte[] bytes, int start, int end, long place) {
        if (decoder == null) {
            decoder = new ParallelDecoder(fields, spool, totals::rejectUndecodable);
        }
        decoder.add(nextId++, timestamp, metadata, place, bytes, start, end);
    }

    @Override
    public void parquet(Path file, Consumer<Set<String>> fetch) throws IOException {
        parquet.add(
                file,
                fetch,
                nextId,
                metadata,
                this::declareTyped,
                line -> json(line.bytes(), line.start(), line.end()));
    }

    @Override
    public void malformed(String text, String cause) {
        long id = nextId++;
        if (decoder == null) {
            totals.reject(id, text, cause);
        } else {
            // Earlier records are still being decoded, and malformed ones must be reported in order.
            decoder.addMalformed(id, text, cause);
        }
    }

    @Override
    public void tombstone() {
        nextId++;
        totals.addTombstone();
    }

    @Override
    public void beginDelete() {
        totals.addDeleteRow();
    }

    @Override
    public void storeAs(String column, StoredType type) {
        schema.storeAs(fields.member(fields.root, column), type);
    }

    @Override
    public void beginFile(FileInfo file) {
        metadata = new MetadataColumns(
                schema.beginFile(file),
                file.partition().values().stream()
                        .<@Nullable String>map(value -> value.isEmpty() ? null : value)
                        .toList());
        tableColumns = file.tableColumns();
        nextId = schema.files().first();
    }

    @Override
    public void identify(long id, long time) {
        nextId = id;
        timestamp = time;
        totals.noteOwnIds();
    }

    @Override
    public void metadata(List<@Nullable String> values) {
        metadata = new MetadataColumns(fields.metadataFields, values);
    }

    @Override
    public void assumeType(String column, ColumnType type) {
        schema.imply(fields.member(fields.root, column), type);
    }

    @Override
    public void offsets(String partition, OffsetRange range) {
        totals.addOffsets(partition, range);
    }

    @Override
    public void keepOnly(String idQuery) {
        keptIds = idQuery;
    }

    @Override
    public void afterLoad(Runnable check) {
        checks.add(check);
    }

    @Override
    public void warn(String message) {
        String file = schema.files().label();
        request.warn(file.isEmpty() ? message : file + ": " + message);
    }

    @Override
    public void countForWarning(String pattern) {
        totals.countForWarning(pattern, 1);
    }

    @Override
    public void warnOfSample(List<String> messages) {
        totals.warnOfSample(messages);
    }

    @Override
    public void progress(long done, long total) {
        request.context().progress().advance(request.name(), done, total);
    }

    @Override
    public ScratchFolder scratch() {
        return scratch;
    }

    @Override
    public DuckDb database() {
        return database;
    }

    /** Finishes writing, and passes a DuckDB query for all the rows to a step that runs it. */
    <T> T finish(Function<String, T> step) {
        flushCells();
        if (decoder != null) {
            decoder.finish();
        }
        List<String> queries = new ArrayList<>(parquet.queries(readsInPlace()));
        if (queries.isEmpty()) {
            schema.copyStatsFrom(spool);
        } else if (spool.rows() == 0) {
            schema.copyStatsFrom(parquet, readsInPlace());
        }
        spool.finish();
        queries.add(0, spool.query(database));
        String all = String.join(" UNION ALL BY NAME ", queries);
        try {
            return step.apply(
                    keptIds == null ? all : "SELECT * FROM (%s) WHERE %s IN (%s)".formatted(all, Table.ID, keptIds));
        } catch (RunException e) {
            throw SourceLoader.failure(request.address(), e);
        } finally {
            checks.forEach(Runnable::run);
        }
    }

    private boolean readsInPlace() {
        return request.columns().has(Projection.Extra.IN_PLACE) && spool.rows() == 0 && parquet.suitsAView();
    }

    /** Returns what must be checked again after the last query. */
    List<Runnable> laterChecks() {
        return readsInPlace() ? List.copyOf(checks) : List.of();
    }

    /** Loads the rows into DuckDB, and returns their relation. */
    String store() {
        return finish(query -> {
            if (spool.canStayInPlace() && isAllSpooled()) {
                return database.adopt(spool.relation(database), spool.files());
            }
            return readsInPlace() ? database.view(query) : database.load(query, spool.files());
        });
    }

    /** Returns the number of rows in the table that {@link #store} created. */
    long rowsIn(String table) {
        return isAllSpooled() ? spool.rows() : database.count(table);
    }

    /** Returns how many rows were read, including any that {@link #keepOnly} left out of the table. */
    long rowsRead(long rowsInTable) {
        return keptIds == null ? rowsInTable : spool.rows();
    }

    private boolean isAllSpooled() {
        return keptIds == null && parquet.isEmpty();
    }
}
