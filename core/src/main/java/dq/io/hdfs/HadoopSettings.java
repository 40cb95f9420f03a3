package dq.io.hdfs;

import dq.RunException;
import dq.io.Address;
import dq.io.FileSystems;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** Builds the HDFS client's settings. The site's files override dq's defaults, which override Hadoop's. */
public final class HadoopSettings {
    /** Shorter timeouts. By default, the client silently waits up to a quarter of an hour for a name node. */
    private static final Map<String, String> TIMEOUT_SETTINGS = Map.of(
            "ipc.client.connect.timeout", "4000",
            "ipc.client.connect.max.retries.on.timeouts", "4",
            "ipc.client.rpc-timeout.ms", "25000",
            "dfs.client.failover.max.attempts", "8",
            "dfs.client.failover.sleep.max.millis", "4000");

    private HadoopSettings() {}

    /** Reads the site's files from the folder that {@code HADOOP_CONF_DIR} names, if it names one. */
    public static Configuration read(@Nullable String folder) {
        Configuration settings = new HdfsConfiguration();
        if (folder != null && !folder.isEmpty()) {
            if (!Files.isDirectory(Path.of(folder))) {
                throw new RunException("HADOOP_CONF_DIR is " + folder + ", which is no folder");
            }
            for (String name : List.of("core-site.xml", "hdfs-site.xml")) {
                Path file = Path.of(folder, name);
                if (Files.exists(file)) {
                    settings.addResource(new org.apache.hadoop.fs.Path(file.toUri()));
                }
            }
        }
        Map<String, String> defaults = new HashMap<>(TIMEOUT_SETTINGS);
        FileSystems.objectStoreSchemes()
                .forEach(scheme -> defaults.put("fs." + scheme + ".impl", ObjectStoreFileSystem.class.getName()));
        defaults.forEach((name, value) -> {
            String[] origins = settings.getPropertySources(name);
            if (origins == null || origins[origins.length - 1].endsWith("-default.xml")) {
                settings.set(name, value);
            }
        });
        // Without this call, Hadoop looks for the authentication settings only on the class path.
        if (SecurityUtil.getAuthenticationMethod(settings) != UserGroupInformation.AuthenticationMethod.SIMPLE) {
            UserGroupInformation.setConfiguration(settings);
        }
        return settings;
    }

    /** Returns a client for the address's cluster. The caller closes it. */
    static DistributedFileSystem connect(Address.Remote address, @Nullable String settingsFolder) {
        try {
            Configuration settings = read(settingsFolder);

            URI place = new org.apache.hadoop.fs.Path(address.uri()).toUri();
            URI cluster = place.getAuthority() == null ? FileSystem.getDefaultUri(settings) : place;
            if (!"hdfs".equals(cluster.getScheme())) {
                throw new RunException(address + " names no host, and Hadoop's fs.defaultFS is " + cluster
                        + "; write hdfs://HOST:PORT/PATH, or set HADOOP_CONF_DIR");
            }
            // FileSystem.get would share the client, and close it in a shutdown hook during the last checkpoint.
            DistributedFileSystem files = new DistributedFileSystem();
            files.initialize(cluster, settings);
            return files;
        } catch (RunException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            // An unknown host and a broken site file are unchecked exceptions in Hadoop.
            throw HdfsFailures.of("open " + address, e);
        }
    }
}
