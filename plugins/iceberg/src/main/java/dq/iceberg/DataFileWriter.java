package dq.iceberg;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.FanoutDataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.util.PropertyUtil;
import org.slf4j.LoggerFactory;

/** Writes the data files of one commit, in the table's own file format and partitioning. */
final class DataFileWriter {
    private final Table table;
    private final FanoutDataWriter<Record> writer;
    private final PartitionKey partition;
    private final InternalRecordWrapper wrapper;

    DataFileWriter(Table table) {
        this.table = table;
        writer = new FanoutDataWriter<>(
                new GenericFileWriterFactory.Builder(table).build(),
                OutputFileFactory.builderFor(table, 0, 0).build(),
                table.io(),
                PropertyUtil.propertyAsLong(
                        table.properties(),
                        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
                        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT));
        partition = new PartitionKey(table.spec(), table.schema());
        wrapper = new InternalRecordWrapper(table.schema().asStruct());
    }

    void add(Record row) {
        partition.partition(wrapper.wrap(row));
        writer.write(row, table.spec(), table.spec().isUnpartitioned() ? null : partition);
    }

    List<DataFile> finish() {
        try {
            writer.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return writer.result().dataFiles();
    }

    /** Deletes the uncommitted files. No snapshot refers to them, so a file left behind only wastes space. */
    void discard() {
        try {
            finish().forEach(file -> table.io().deleteFile(file.location()));
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(DataFileWriter.class).warn("Cannot remove uncommitted files", e);
        }
    }
}
