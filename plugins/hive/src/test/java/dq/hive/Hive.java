package dq.hive;

import dq.Servers;
import dq.cli.ServerProcess;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;

/** A real metastore over Derby, in a JVM of its own. Its tables are external ones of the database "default". */
final class Hive implements AutoCloseable {
    /** A STORED AS clause. */
    record Stored(String input, String serDe, Map<String, String> properties) {
        static final Stored PARQUET = new Stored(
                "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
                "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe",
                Map.of());
        static final Stored ORC = new Stored(
                "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat",
                "org.apache.hadoop.hive.ql.io.orc.OrcSerde",
                Map.of());
        static final Stored COMMAS = text("lazy.LazySimpleSerDe", Map.of("field.delim", ","));

        static Stored text(String serDe, Map<String, String> properties) {
            return new Stored(
                    "org.apache.hadoop.mapred.TextInputFormat", "org.apache.hadoop.hive.serde2." + serDe, properties);
        }
    }

    final int port = Servers.freePort();
    private final ServerProcess process;
    private final ThriftHiveMetastore.Client client;

    Hive(Path folder) throws Exception {
        process = new ServerProcess(
                folder,
                List.of(
                        "-Dmetastore.thrift.bind.host=127.0.0.1",
                        "-Dmetastore.warehouse.dir=" + folder.resolve("warehouse"),
                        "-Djavax.jdo.option.ConnectionURL=jdbc:derby:memory:hive;create=true",
                        "-Ddatanucleus.schema.autoCreateAll=true",
                        "-Dmetastore.schema.verification=false",
                        "-Dmetastore.expression.proxy=org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy",
                        "-Dmetastore.task.threads.always=org.apache.hadoop.hive.metastore.events.EventCleanerTask",
                        "-Dmetastore.housekeeping.threads.on=false",
                        "-Dmetastore.compactor.initiator.on=false",
                        "-Dmetastore.compactor.cleaner.on=false",
                        "-Dmetastore.stats.autogather=false",
                        "org.apache.hadoop.hive.metastore.HiveMetaStore",
                        "-p",
                        String.valueOf(port)),
                port);
        TSocket socket = new TSocket("127.0.0.1", port);
        socket.open();
        client = new ThriftHiveMetastore.Client(new TBinaryProtocol(socket));
    }

    String address(String table) {
        return "hive://127.0.0.1:" + port + "/default." + table;
    }

    /** Columns and keys are spelled "id int; name string". */
    Table create(String name, String columns, String keys, Stored stored, Path folder, Map<String, String> properties)
            throws TException {
        Table table = new Table();
        table.setDbName("default");
        table.setTableName(name);
        table.setTableType("EXTERNAL_TABLE");
        table.setSd(storage(fields(columns), stored, folder));
        table.setPartitionKeys(fields(keys));
        table.setParameters(new HashMap<>(properties));
        table.putToParameters("EXTERNAL", "TRUE");
        client.create_table(table);
        return table;
    }

    void addPartition(Table table, Stored stored, Path folder, String... values) throws TException {
        Partition partition = new Partition();
        partition.setDbName("default");
        partition.setTableName(table.getTableName());
        partition.setValues(List.of(values));
        partition.setSd(storage(table.getSd().getCols(), stored, folder));
        client.add_partition(partition);
    }

    private static StorageDescriptor storage(List<FieldSchema> columns, Stored stored, Path folder) {
        StorageDescriptor storage = new StorageDescriptor();
        storage.setCols(columns);
        storage.setLocation("file:" + folder);
        storage.setInputFormat(stored.input());
        storage.setSerdeInfo(new SerDeInfo(null, stored.serDe(), stored.properties()));
        return storage;
    }

    private static List<FieldSchema> fields(String text) {
        return Stream.of(text.split("; ", -1))
                .filter(field -> !field.isEmpty())
                .map(field -> field.split(" ", 2))
                .map(field -> new FieldSchema(field[0], field[1], ""))
                .toList();
    }

    @Override
    public void close() {
        process.close();
    }
}
