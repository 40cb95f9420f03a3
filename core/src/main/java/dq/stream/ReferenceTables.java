package dq.stream;

import dq.ScratchFolder;
import dq.connector.SourceConfig;
import dq.engine.Table;
import dq.job.Job;
import dq.load.LoadedSource;
import dq.load.SourceLoader;
import dq.result.BadRecordSink;
import dq.result.SourceResult;
import dq.run.Backend;
import dq.sink.BadRecordFiles;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds a stream's reference data: the file and table sources that every window sees in full. A source is loaded again
 * whenever it may have changed. Not thread-safe.
 */
final class ReferenceTables {

    /** A reference source as one window sees it. */
    record Current(Table table, SourceResult result) {}

    private record Held(
            Current loaded, String stored, String stamp, ScratchFolder files, Path malformed, List<String> warnings) {}

    private final StreamContext context;
    private final Backend backend;
    private final Map<String, Held> held = new HashMap<>();

    ReferenceTables(StreamContext context, Backend backend) {
        this.context = context;
        this.backend = backend;
    }

    /** Returns the source's current contents. Its malformed records and warnings are reported again for each window. */
    Current read(SourceConfig source, Instant now, @Nullable BadRecordFiles badRecords, Consumer<String> warnings) {
        String stamp = source.version();
        Held known = held.get(source.name());
        if (known == null || stamp.isEmpty() || !stamp.equals(known.stamp())) {
            if (known != null) {
                backend.engine().drop(known.stored());
                known.files().close();
            }
            known = load(source, stamp, now);
            held.put(source.name(), known);
        }
        known.warnings().forEach(warnings);
        if (badRecords != null && known.loaded().result().counts().malformed() > 0) {
            badRecords.append(Job.malformedName(source), known.malformed());
        }
        return known.loaded();
    }

    private Held load(SourceConfig source, String stamp, Instant now) {
        ScratchFolder files = context.scratch().child();
        Path malformed = files.newPath("jsonl");
        List<String> warnings = new ArrayList<>();
        try (BadRecordSink.Writer rejects = BadRecordFiles.writerOf(malformed)) {
            LoadedSource loaded = backend.load(
                    source,
                    context.selection(source),
                    context.options().readContext(),
                    now,
                    new SourceLoader.Outputs(files, rejects),
                    warnings::add);
            return new Held(
                    new Current(loaded.binder().get(), loaded.result(source.thresholds())),
                    loaded.stored(),
                    stamp,
                    files,
                    malformed,
                    warnings);
        }
    }
}
