package dq.iceberg;

import dq.cli.Shell;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;

/** Makes and reads tables in a shell's folder with Iceberg's own library, and none of the plugin's code. */
final class IcebergTables {
    private static final HadoopTables TABLES = new HadoopTables(new Configuration());

    private IcebergTables() {}

    static Table create(Shell shell, String name, Schema schema, PartitionSpec spec, Map<String, String> properties) {
        return TABLES.create(
                schema, spec, properties, shell.folder.resolve(name).toString());
    }

    static Table load(Shell shell, String name) {
        return TABLES.load(shell.folder.resolve(name).toString());
    }

    /** How many rows have been committed; none if there is no table yet. */
    static long count(Shell shell, String name) {
        if (!TABLES.exists(shell.folder.resolve(name).toString())) {
            return 0;
        }
        var snapshot = load(shell, name).currentSnapshot();
        return snapshot == null ? 0 : Long.parseLong(snapshot.summary().get("total-records"));
    }

    static List<Object> column(Shell shell, String name, String column) throws IOException {
        List<Object> values = new ArrayList<>();
        try (CloseableIterable<Record> rows =
                IcebergGenerics.read(load(shell, name)).build()) {
            rows.forEach(row -> values.add(row.getField(column)));
        }
        return values;
    }

    static Record row(Schema schema, Object... values) {
        Record row = GenericRecord.create(schema);
        for (int i = 0; i < values.length; i++) {
            row.set(i, values[i]);
        }
        return row;
    }

    static EncryptedOutputFile newFile(Table table) {
        return OutputFileFactory.builderFor(table, 0, 0).build().newOutputFile();
    }

    /** Commits rows of one partition as one file. */
    static DataFile append(Table table, Record... rows) throws IOException {
        PartitionKey partition = new PartitionKey(table.spec(), table.schema());
        partition.partition(new InternalRecordWrapper(table.schema().asStruct()).wrap(rows[0]));
        DataWriter<Record> writer = new GenericFileWriterFactory.Builder(table)
                .build()
                .newDataWriter(newFile(table), table.spec(), partition);
        try (writer) {
            writer.write(List.of(rows));
        }
        table.newAppend().appendFile(writer.toDataFile()).commit();
        return writer.toDataFile();
    }
}
