package dq.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.Address;
import dq.engine.BadRows;
import dq.engine.Row;
import dq.job.Job;
import dq.result.BadRecord;
import dq.sink.BadRecordFiles;
import dq.sink.SinkPlan;
import dq.source.Workers;
import dq.store.Store;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Bad records that an engine's workers write side by side, as parts in a hidden folder of the sink that wants them. The
 * sink joins each name's parts into one file once the run has its result.
 */
public final class SpreadRecords implements RemoteBadRecords {
    private final Workers workers;
    private final Address.Remote sink;
    private final String folder = ".dq-" + UUID.randomUUID();
    private final Map<String, List<String>> parts = new ConcurrentHashMap<>();

    private SpreadRecords(Workers workers, Address.Remote sink) {
        this.workers = workers;
        this.sink = sink;
    }

    /** Null unless the one taker of the job's bad records is a folder that workers reach. */
    public static @Nullable SpreadRecords of(Job job, RunOptions options, Workers workers) {
        List<SinkPlan> takers =
                job.sinks().stream().filter(SinkPlan::takesBadRecords).toList();
        return options.badRecords() == null
                        && takers.size() == 1
                        && takers.get(0).folder() instanceof Address.Remote sink
                ? new SpreadRecords(workers, sink)
                : null;
    }

    @Override
    public SinkPlan completing(SinkPlan plan) {
        return plan.takesBadRecords() ? SinkPlan.ofParts(sink, parts) : plan;
    }

    @Override
    public Writer open(String name) {
        discard(name);
        return new Spreader(BadRecordFiles.fileName(name));
    }

    @Override
    public void discard(String name) {
        parts.remove(BadRecordFiles.fileName(name));
    }

    private final class Spreader implements Writer, BadRows.Delegating {
        private final String file;

        Spreader(String file) {
            this.file = file;
        }

        @Override
        public void addAll(BadRows rows) {
            List<String> written = workers.overShares(rows.sql(), new PartWriter(sink.uri(), folder, rows.reader()));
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
            // Each part was closed by its worker.
        }
    }

    /** Each attempt has a name of its own, since a worker that was given up on may still be writing. */
    private record PartWriter(String sink, String folder, BadRows.Reader reader) implements Workers.Share {
        @Override
        public String take(Iterator<Row> rows) {
            String part = folder + "/" + UUID.randomUUID();
            try (Store store = Store.open(Address.parse(sink, Path.of("")))) {
                store.write(part, out -> {
                    while (rows.hasNext()) {
                        out.write((reader.read(rows.next()).toJson() + "\n").getBytes(UTF_8));
                    }
                });
            }
            return part;
        }
    }

    /** Removes the parts that no result took. */
    @Override
    public void close() {
        try (Store store = Store.open(sink)) {
            store.delete(folder);
        }
    }
}
