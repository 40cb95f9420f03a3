package dq.hive;

import dq.RunException;
import dq.Spelling;
import dq.Words;
import dq.io.Address;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransportException;

/**
 * Looks up one table in a Hive metastore. It makes Thrift calls that exist since Hive 2.3, because Hive's own client
 * uses the calls of its own version. Calls block, and fail with a {@link RunException}.
 */
final class Metastore implements AutoCloseable {
    private static final int PORT = 9083;
    private static final int CONNECT_MILLIS = 5_000;
    private static final int FIRST_ANSWER_MILLIS = 20_000;
    private static final int LISTING_MILLIS = 600_000;
    private static final int PARTITIONS_A_CALL = 300;

    private final Address.ConnectorAddress address;
    private final TSocket socket;
    private final ThriftHiveMetastore.Client client;

    Metastore(Address.ConnectorAddress address) {
        this.address = address;
        socket = connect(address.servers(PORT));
        client = new ThriftHiveMetastore.Client(new TBinaryProtocol(socket));
    }

    private TSocket connect(List<InetSocketAddress> servers) {
        InetSocketAddress server = servers.get(0);
        try {
            TSocket opened = new TSocket(
                    new TConfiguration(),
                    server.getHostString(),
                    server.getPort(),
                    FIRST_ANSWER_MILLIS,
                    CONNECT_MILLIS);
            opened.open();
            return opened;
        } catch (TTransportException e) {
            if (servers.size() == 1) {
                throw failure(e);
            }
            return connect(servers.subList(1, servers.size()));
        }
    }

    Table table() {
        try {
            try {
                return client.get_table_req(new GetTableRequest(address.database(), address.table()))
                        .getTable();
            } catch (NoSuchObjectException e) {
                List<String> databases = client.get_all_databases();
                throw new RunException("There is no table " + address
                        + (databases.contains(Spelling.fold(address.database()))
                                ? Spelling.hint(address.table(), client.get_all_tables(address.database()))
                                : ", nor a database " + Words.quoted(address.database())
                                        + Spelling.hint(address.database(), databases)));
            }
        } catch (TException e) {
            throw failure(e);
        }
    }

    List<PartitionName> partitionNames(Table table) {
        socket.setSocketTimeout(LISTING_MILLIS);
        try {
            return client.get_partition_names(address.database(), address.table(), (short) -1).stream()
                    .sorted()
                    .map(name -> new PartitionName(name, table.getPartitionKeys()))
                    .toList();
        } catch (TException e) {
            throw failure(e);
        }
    }

    Map<PartitionName, Partition> partitions(List<PartitionName> names) {
        Map<List<String>, Partition> found = new HashMap<>();
        try {
            for (int start = 0; start < names.size(); start += PARTITIONS_A_CALL) {
                List<String> some = names.stream()
                        .skip(start)
                        .limit(PARTITIONS_A_CALL)
                        .map(PartitionName::text)
                        .toList();
                client.get_partitions_by_names(address.database(), address.table(), some)
                        .forEach(partition -> found.put(partition.getValues(), partition));
            }
        } catch (TException e) {
            throw failure(e);
        }
        Map<PartitionName, Partition> partitions = new LinkedHashMap<>();
        for (PartitionName name : names) {
            Partition partition = found.get(name.stored());
            if (partition == null) {
                throw new RunException(
                        "Cannot read " + address + ": the metastore no longer has " + name.text() + "; run it again");
            }
            partitions.put(name, partition);
        }
        return partitions;
    }

    private RunException failure(TException failure) {
        return new RunException(
                "Cannot read " + address + ": "
                        + (failure instanceof TTransportException
                                ? "the metastore does not answer (" + Words.reason(failure)
                                        + "). Check that it is up, that"
                                        + " the port is its own and not HiveServer2's, and that it asks for no Kerberos or TLS"
                                : Words.reason(failure)),
                failure);
    }

    @Override
    public void close() {
        socket.close();
    }
}
