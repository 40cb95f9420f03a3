package dq.io.hdfs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Gives each test a folder of its own on one real HDFS, which lives as long as the tests' JVM. Declare it as
 * {@code @RegisterExtension final MiniHdfs hdfs = new MiniHdfs();}
 */
public final class MiniHdfs implements BeforeEachCallback {
    private static final AtomicInteger TESTS = new AtomicInteger();
    private static MiniDFSCluster cluster;

    private String path;

    @Override
    public void beforeEach(ExtensionContext test) {
        cluster();
        path = "/test" + TESTS.incrementAndGet();
    }

    /** This test's folder, as {@code hdfs://HOST:PORT/PATH}. It does not exist yet. */
    public String address() {
        return "hdfs://" + nameNode() + path;
    }

    public String path() {
        return path;
    }

    public String nameNode() {
        return "127.0.0.1:" + cluster().getNameNodePort();
    }

    /** The text of a file in this test's folder. */
    public String read(String name) throws IOException {
        try (var in = cluster().getFileSystem().open(new org.apache.hadoop.fs.Path(path + "/" + name))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    static synchronized MiniDFSCluster cluster() {
        if (cluster == null) {
            try {
                Path folder =
                        Files.createTempDirectory(Path.of("target"), "hdfs").toAbsolutePath();
                Configuration settings = new HdfsConfiguration();
                cluster = new MiniDFSCluster.Builder(settings, folder.toFile()).build();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return cluster;
    }

    /** Writes a file in this test's folder. */
    public void write(String name, byte[] bytes) throws IOException {
        try (var out = cluster().getFileSystem().create(new org.apache.hadoop.fs.Path(path + "/" + name))) {
            out.write(bytes);
        }
    }
}
