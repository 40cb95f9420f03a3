package dq.iceberg;

import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.pipeline.TableTarget;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/** Appends to one Iceberg table. Each commit is one snapshot, which also stores the input's position. */
final class Appender implements TableTarget.Writer {
    private static final String WRITE = "write";

    private final TableFolder folder;
    private final @Nullable StoredPosition stored;
    private final List<DataFile> adopted = new ArrayList<>();
    private @Nullable Table table;
    private @Nullable JsonRows rows;
    private @Nullable DataFileWriter files;

    Appender(TableFolder folder, @Nullable String input) {
        this.folder = folder;
        stored = input == null ? null : new StoredPosition(input);
        try {
            table = folder.find().orElse(null);
            if (table != null && stored != null) {
                stored.load(table);
            }
        } catch (RuntimeException e) {
            throw folder.failure(WRITE, e);
        }
    }

    @Override
    public Optional<String> storedPosition() {
        return stored == null ? Optional.empty() : stored.known();
    }

    @Override
    public boolean exists() {
        return table != null;
    }

    @Override
    public TableTarget.Layout prepare(List<TableTarget.Column> columns) {
        try {
            Table opened =
                    table != null ? table : columns.isEmpty() ? folder.load() : folder.create(Schemas.of(columns));
            table = opened;
            rows = new JsonRows(opened.schema());
            return Schemas.layout(opened.schema());
        } catch (RuntimeException e) {
            throw folder.failure(WRITE, e);
        }
    }

    @Override
    public void write(byte[] json) {
        Record row = requireNonNull(rows).read(json);
        try {
            if (files == null) {
                files = new DataFileWriter(requireNonNull(table));
            }
            files.add(row);
        } catch (RuntimeException e) {
            throw folder.failure(WRITE, e);
        }
    }

    @Override
    public List<String> handOver() {
        try {
            List<DataFile> written = files == null ? List.of() : files.finish();
            files = null;
            PartitionSpec spec = requireNonNull(table).spec();
            return written.stream()
                    .map(file -> ContentFileParser.toJson(file, spec))
                    .toList();
        } catch (RuntimeException e) {
            throw folder.failure(WRITE, e);
        }
    }

    @Override
    public void adopt(List<String> described) {
        Map<Integer, PartitionSpec> specs = requireNonNull(table).specs();
        described.forEach(text ->
                adopted.add((DataFile) JsonUtil.parse(text, json -> ContentFileParser.fromJson(json, specs))));
    }

    @Override
    public void commit(@Nullable String storedPosition) {
        try {
            List<DataFile> written = new ArrayList<>(adopted);
            adopted.clear();
            if (files != null) {
                written.addAll(files.finish());
            }
            folder.exclusively(() -> append(written, storedPosition));
        } catch (RuntimeException e) {
            throw folder.failure(WRITE, e);
        }
    }

    private void append(List<DataFile> written, @Nullable String storedPosition) {
        // Reload the table, because the metadata version that this writer last saw may have been deleted.
        Table latest = folder.load();
        if (!latest.uuid().equals(requireNonNull(table).uuid())) {
            throw new RunException(folder + " was replaced by another table during this run; run it again");
        }
        if (stored != null && stored.movedIn(latest)) {
            throw overtaken();
        }
        Transaction transaction = latest.newTransaction();
        AppendFiles append = transaction.newAppend();
        written.forEach(append::appendFile);
        // A commit that throws may still have succeeded, so from here on the files must not be deleted.
        files = null;
        if (stored == null || storedPosition == null) {
            append.commit();
            transaction.commitTransaction();
            return;
        }
        try {
            stored.commit(transaction, append, storedPosition);
        } catch (ValidationException e) {
            throw stored.movedIn(folder.load()) ? overtaken() : e;
        }
    }

    private RunException overtaken() {
        return new RunException(
                "Another transform with this --group and --from has written " + folder
                        + ", or the table was rolled back. Nothing is lost or doubled; the next run goes on from the table's last commit");
    }

    @Override
    public void close() {
        if (files != null) {
            files.discard();
        }
    }
}
