package dq.delta;

import dq.RunException;
import dq.UsageException;
import dq.Words;
import dq.io.Address;
import dq.io.hdfs.HadoopSettings;
import dq.spi.RowWriter;
import dq.spi.ScanRequest;
import dq.spi.Split;
import dq.value.StoredColumn;
import io.delta.kernel.Scan;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Table;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.defaults.internal.json.JsonUtils;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.data.ScanStateRow;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One version of a table, which is fixed when the read is planned. Its splits share it, also on another machine. */
final class TableVersion implements Serializable {
    private final String path;
    private final long version;

    /** The version as this process has opened it. A log is replayed once, and not for every file. */
    private transient @Nullable Opened opened;

    private record Opened(Engine engine, Snapshot snapshot) {}

    private TableVersion(String path, Opened opened) {
        this.path = path;
        this.opened = opened;
        version = opened.snapshot().getVersion();
    }

    private static Opened open(String path, @Nullable Long version) {
        Engine engine = DefaultEngine.create(HadoopSettings.read(System.getenv("HADOOP_CONF_DIR")));
        Table table = Table.forPath(engine, path);
        return new Opened(
                engine,
                version == null ? table.getLatestSnapshot(engine) : table.getSnapshotAsOfVersion(engine, version));
    }

    /** Returns one split per data file, by path, after a first split that declares the columns even if there are no files. */
    static List<Split> splits(String path, @Nullable Integer version, Address address) {
        try {
            Opened opened = open(path, version == null ? null : Long.valueOf(version));
            TableVersion table = new TableVersion(path, opened);
            SortedMap<String, Split> files = new TreeMap<>();
            try (CloseableIterator<FilteredColumnarBatch> batches =
                    opened.snapshot().getScanBuilder().build().getScanFiles(opened.engine())) {
                while (batches.hasNext()) {
                    for (Row file : batches.next().getRows().toInMemoryList()) {
                        FileStatus status = InternalScanFileUtils.getAddFileStatus(file);
                        files.put(status.getPath(), new DataFile(table, JsonUtils.rowToJson(file), status.getSize()));
                    }
                }
            }
            Split declaring = (request, rows) -> table.declare(rows);
            return Stream.concat(Stream.of(declaring), files.values().stream()).toList();
        } catch (TableNotFoundException e) {
            throw new RunException("There is no table at " + address, e);
        } catch (IOException | RuntimeException e) {
            throw failure(address, e);
        }
    }

    private static RuntimeException failure(Address address, Exception cause) {
        return cause instanceof RunException || cause instanceof UsageException
                ? (RuntimeException) cause
                : new RunException("Cannot read " + address + ": " + Words.reason(cause), cause);
    }

    /** A data file, as the JSON of its entry in the log, which has its partition values and its deletion vector. */
    private record DataFile(TableVersion table, String entry, long bytes) implements Split {
        @Override
        public void read(ScanRequest request, RowWriter rows) {
            try {
                table.copy(JsonUtils.rowFromJson(entry, InternalScanFileUtils.SCAN_FILE_SCHEMA), rows);
            } catch (IOException | RuntimeException e) {
                throw failure(request.address(), e);
            }
        }
    }

    private synchronized Opened opened() {
        opened = opened == null ? open(path, version) : opened;
        return opened;
    }

    /** Declares the table's columns, and returns those that the job needs. */
    private List<StructField> declare(RowWriter rows) {
        List<StructField> all = opened().snapshot().getSchema().fields();
        return rows
                .declare(all.stream()
                        .map(field -> new StoredColumn(field.getName(), DeltaValues.storedType(field.getDataType())))
                        .toList())
                .stream()
                .map(all::get)
                .toList();
    }

    private void copy(Row file, RowWriter rows) throws IOException {
        Engine engine = opened().engine();
        List<StructField> needed = declare(rows);
        Row scan = opened().snapshot()
                .getScanBuilder()
                .withReadSchema(new StructType(needed))
                .build()
                .getScanState(engine);
        CloseableIterator<ColumnarBatch> stored = engine.getParquetHandler()
                .readParquetFiles(
                        Utils.singletonCloseableIterator(InternalScanFileUtils.getAddFileStatus(file)),
                        ScanStateRow.getPhysicalDataReadSchema(scan),
                        Optional.empty())
                .map(FileReadResult::getData);
        @Nullable Object[] values = new Object[needed.size()];
        // Kernel adds the partition values, gives the columns their present names, and marks the deleted rows.
        try (CloseableIterator<FilteredColumnarBatch> batches =
                Scan.transformPhysicalData(engine, scan, file, stored)) {
            while (batches.hasNext()) {
                FilteredColumnarBatch batch = batches.next();
                ColumnVector kept = batch.getSelectionVector().orElse(null);
                for (int row = 0; row < batch.getData().getSize(); row++) {
                    if (kept == null || (!kept.isNullAt(row) && kept.getBoolean(row))) {
                        for (int i = 0; i < values.length; i++) {
                            values[i] = DeltaValues.at(
                                    batch.getData().getColumnVector(i),
                                    needed.get(i).getDataType(),
                                    row);
                        }
                        rows.row(values);
                    }
                }
            }
        }
    }
}
