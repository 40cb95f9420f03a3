package dq.iceberg;

import dq.RunException;
import dq.UsageException;
import dq.Words;
import dq.io.Address;
import dq.io.hdfs.HadoopSettings;
import dq.io.hdfs.HdfsFailures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.hadoop.HadoopTables;
import org.jspecify.annotations.Nullable;

/** An Iceberg table defined by its folder alone, as in a Hadoop catalog, on any file system. */
final class TableFolder {
    private static final Map<String, String> NEW_TABLE = Map.of(
            TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true", TableProperties.COMMIT_NUM_RETRIES, "20");

    private final Address.ConnectorAddress address;
    private final Configuration settings = settings();
    private final HadoopTables tables = new HadoopTables(settings);
    private final @Nullable Path local;
    private final String location;

    TableFolder(Address.ConnectorAddress address) {
        this.address = address;
        Address place = address.folder();
        local = place instanceof Address.File file
                ? file.path().toAbsolutePath().normalize()
                : null;
        location = local == null ? place.toString().replaceFirst("/+$", "") : "file:" + local;
    }

    static Configuration settings() {
        return HadoopSettings.read(System.getenv("HADOOP_CONF_DIR"));
    }

    Optional<Table> find() {
        // A table that was later registered in a catalog keeps its old metadata, so it would load out of date.
        if (hasMetadataOfACatalog()) {
            throw new RunException(address + " belongs to a catalog, which alone knows its current version."
                    + " Read it by its name, with the catalog's properties; dq does not write such a table");
        }
        try {
            return Optional.of(tables.load(location));
        } catch (NoSuchTableException e) {
            return Optional.empty();
        }
    }

    private boolean hasMetadataOfACatalog() {
        var metadata = new org.apache.hadoop.fs.Path(location, "metadata");
        try {
            var files = metadata.getFileSystem(settings);
            return files.exists(metadata)
                    && Stream.of(files.listStatus(metadata))
                            .map(FileStatus::getPath)
                            .anyMatch(file -> file.getName().matches("\\d{5,}-.*\\.metadata\\.json"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Table load() {
        return find().orElseThrow(() -> new RunException("There is no table at " + address));
    }

    /** Creates the table, or returns the existing one if another writer creates it first. */
    Table create(Schema schema) {
        exclusively(() -> {
            try {
                tables.create(schema, PartitionSpec.unpartitioned(), NEW_TABLE, location);
            } catch (AlreadyExistsException | CommitFailedException e) {
                if (find().isEmpty()) {
                    throw e;
                }
            }
        });
        return load();
    }

    /** Runs a commit, under a lock on local disk. There, unlike on HDFS, its rename could replace another commit. */
    void exclusively(Runnable commit) {
        if (local == null) {
            commit.run();
            return;
        }
        // A file lock belongs to the whole process, so it does not exclude other threads.
        synchronized (TableFolder.class) {
            try (FileChannel lock = FileChannel.open(
                    Files.createDirectories(local).resolve(".dq.lock"),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.WRITE)) {
                lock.lock();
                commit.run();
            } catch (IOException e) {
                throw RunException.of("write " + address, e);
            }
        }
    }

    RuntimeException failure(String verb, Exception failure) {
        if (failure instanceof RunException || failure instanceof UsageException) {
            return (RuntimeException) failure;
        }
        return location.startsWith("hdfs:")
                ? HdfsFailures.of(verb + " " + address, failure)
                : new RunException("Cannot " + verb + " " + address + ": " + Words.reason(failure), failure);
    }

    @Override
    public String toString() {
        return address.toString();
    }
}
