package dq.io.hdfs;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.RunException;
import dq.io.Address;
import dq.io.FolderStore;
import dq.io.FolderStoreContract;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class HdfsFolderStoreTest extends FolderStoreContract {

    @RegisterExtension
    final MiniHdfs hdfs = new MiniHdfs();

    @TempDir
    Path site;

    @Override
    protected String address() {
        return hdfs.address();
    }

    /** No lease lapses unless a test says so. */
    @BeforeEach
    void keepLeases() {
        lapseLeasesAfter(Duration.ofHours(1));
    }

    private static void lapseLeasesAfter(Duration softLimit) {
        MiniHdfs.cluster()
                .setLeasePeriod(softLimit.toMillis(), Duration.ofHours(2).toMillis());
    }

    private FolderStore openWith(String address, Map<String, String> settings) throws IOException {
        Files.writeString(
                site.resolve("hdfs-site.xml"),
                settings.entrySet().stream()
                        .map(entry -> "<property><name>%s</name><value>%s</value></property>"
                                .formatted(entry.getKey(), entry.getValue()))
                        .collect(joining("", "<configuration>", "</configuration>")));
        return HdfsFolderStore.open(new Address.Remote(address), site.toString());
    }

    private static String closedPort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return "127.0.0.1:" + socket.getLocalPort();
        }
    }

    @Override
    protected void afterKill() {
        lapseLeasesAfter(Duration.ofSeconds(3));
    }

    @Test
    void aHolderWhoseLeaseLapsedLearnsSoAndLeavesItsSuccessorAlone() throws IOException {
        try (FolderStore rival = open(address())) {
            FolderStore.Lock lost = store.tryLock().orElseThrow();
            lapseLeasesAfter(Duration.ofMillis(-1));
            try (FolderStore.Lock taken = rival.tryLock().orElseThrow()) {
                keepLeases();
                assertThatThrownBy(lost::confirm).hasMessageStartingWith("This job lost its lock on " + address());
                assertThatThrownBy(lost::confirm).isInstanceOf(RunException.class);
                lost.close();
                taken.confirm();
            }
        }
    }

    @Test
    void findsTheLiveNameNodeOfTheDefaultNameService() throws IOException {
        write("file", "");
        Map<String, String> settings = Map.of(
                "fs.defaultFS", "hdfs://lake",
                "dfs.nameservices", "lake",
                "dfs.ha.namenodes.lake", "down,up",
                "dfs.namenode.rpc-address.lake.down", closedPort(),
                "dfs.namenode.rpc-address.lake.up", hdfs.nameNode(),
                "dfs.client.failover.proxy.provider.lake",
                        "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider");
        try (FolderStore named = openWith("hdfs://lake" + hdfs.path(), settings);
                FolderStore unnamed = openWith("hdfs://" + hdfs.path() + "/", settings)) {
            assertThat(named.list("")).containsExactly("file");
            assertThat(unnamed.list("")).containsExactly("file");
        }
    }

    @Test
    void anAddressWithoutAHostNeedsADefault() {
        assertThatThrownBy(() -> openWith("hdfs:///results", Map.of()))
                .isInstanceOf(RunException.class)
                .hasMessageContaining("names no host")
                .hasMessageContaining("HADOOP_CONF_DIR");
    }

    @Test
    void saysThatTheNameNodeIsDown() throws IOException {
        String address = "hdfs://" + closedPort() + "/results";
        try (FolderStore down = openWith(address, Map.of("ipc.client.connect.max.retries", "0"))) {
            assertThatThrownBy(() -> down.list("job"))
                    .isInstanceOf(RunException.class)
                    .hasMessageStartingWith("Cannot read " + address + "/job: HDFS does not answer.");
        }
    }

    @Test
    void theSiteOverridesDqsRetries() throws IOException {
        openWith(address(), Map.of("dfs.client.failover.max.attempts", "40")).close();
        assertThat(HadoopSettings.read(site.toString()).get("dfs.client.failover.max.attempts"))
                .isEqualTo("40");
        assertThat(HadoopSettings.read(null).get("dfs.client.failover.max.attempts"))
                .isEqualTo("8");
    }
}
