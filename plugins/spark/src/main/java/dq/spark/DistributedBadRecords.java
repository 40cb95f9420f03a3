package dq.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.engine.BadRowsQuery;
import dq.engine.Row;
import dq.io.Address;
import dq.io.FolderStore;
import dq.job.Job;
import dq.result.BadRecord;
import dq.run.RemoteBadRecords;
import dq.run.RunOptions;
import dq.sink.BadRecordFiles;
import dq.sink.SinkConfig;
import dq.spark.read.DistributedEngine;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Has Spark's executors write bad records in parallel, as part files in a hidden folder of the sink. When the run has
 * its result, the sink joins the parts of each name into one file.
 */
public final class DistributedBadRecords implements RemoteBadRecords {
    private final DistributedEngine workers;
    private final Address.Remote sink;
    private final String folder = ".dq-" + UUID.randomUUID();
    private final Map<String, List<String>> parts = new ConcurrentHashMap<>();

    private DistributedBadRecords(DistributedEngine workers, Address.Remote sink) {
        this.workers = workers;
        this.sink = sink;
    }

    /** Returns null unless the job's bad records go to only one place, a remote folder that executors can reach. */
    public static @Nullable DistributedBadRecords of(Job job, RunOptions options, DistributedEngine workers) {
        List<SinkConfig> takers =
                job.sinks().stream().filter(SinkConfig::takesBadRecords).toList();
        return options.badRecords() == null
                        && takers.size() == 1
                        && takers.get(0).address() instanceof Address.Remote sink
                ? new DistributedBadRecords(workers, sink)
                : null;
    }

    @Override
    public SinkConfig completing(SinkConfig plan) {
        return plan.takesBadRecords() ? SinkConfig.ofParts(sink, parts) : plan;
    }

    @Override
    public Writer open(String name) {
        discard(name);
        return new Distributor(BadRecordFiles.fileName(name));
    }

    @Override
    public void discard(String name) {
        parts.remove(BadRecordFiles.fileName(name));
    }

    private final class Distributor implements Writer, BadRowsQuery.Delegating {
        private final String file;

        Distributor(String file) {
            this.file = file;
        }

        @Override
        public void addAll(BadRowsQuery rows) {
            List<String> written = workers.mapPartitions(rows.sql(), new PartWriter(sink.uri(), folder, rows.reader()));
            if (!written.isEmpty()) {
                parts.put(file, written);
            }
        }

        @Override
        public void accept(BadRecord record) {
            throw new IllegalStateException("records that workers write come as a query");
        }

        @Override
        public void close() {
            // The executors have already closed their part files.
        }
    }

    /** Writes one part file. Each attempt uses a new name, because an abandoned attempt may still be writing. */
    private record PartWriter(String sink, String folder, BadRowsQuery.Reader reader)
            implements DistributedEngine.PartitionTask {
        @Override
        public String take(Iterator<Row> rows) {
            String part = folder + "/" + UUID.randomUUID();
            try (FolderStore store = FolderStore.open(Address.parse(sink, Path.of("")))) {
                store.write(part, out -> {
                    while (rows.hasNext()) {
                        out.write((reader.read(rows.next()).toJson() + "\n").getBytes(UTF_8));
                    }
                });
            }
            return part;
        }
    }

    /** Deletes the part files that were not joined into a result. */
    @Override
    public void close() {
        try (FolderStore store = FolderStore.open(sink)) {
            store.delete(folder);
        }
    }
}
