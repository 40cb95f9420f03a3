package dq.run;

import static java.util.Objects.requireNonNull;

import dq.ScratchFolder;
import dq.connector.SourceConfig;
import dq.engine.Projection;
import dq.engine.Table;
import dq.job.Job;
import dq.load.LoadedSource;
import dq.load.SourceLoader;
import dq.result.BadRecordSink;
import dq.result.SourceResult;
import dq.result.mask.Mask;
import dq.sink.BadRecordFiles;
import dq.spi.ReadContext;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds reference data: the file and table sources that every window, or every batch of a filter, sees in full. A source is loaded again
 * whenever it may have changed. Not thread-safe.
 */
public final class ReferenceTables {

    /** A reference source as one window sees it. */
    public record Current(Table table, SourceResult result) {}

    private record Held(
            Current loaded, String stored, String stamp, ScratchFolder files, Path malformed, List<String> warnings) {}

    private final Map<String, Projection> projections;
    private final ReadContext readContext;
    private final Mask mask;
    private final ScratchFolder scratch;
    private final Backend backend;
    private final Map<String, Held> held = new HashMap<>();

    public ReferenceTables(
            Map<String, Projection> projections,
            ReadContext readContext,
            Mask mask,
            ScratchFolder scratch,
            Backend backend) {
        this.projections = projections;
        this.readContext = readContext;
        this.mask = mask;
        this.scratch = scratch;
        this.backend = backend;
    }

    /** Returns the source's current contents. Its malformed records and warnings are reported again for each window. */
    public Current read(
            SourceConfig source, Instant now, @Nullable BadRecordFiles badRecords, Consumer<String> warnings) {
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
        ScratchFolder files = scratch.child();
        Path malformed = files.newPath("jsonl");
        List<String> warnings = new ArrayList<>();
        try (BadRecordSink.Writer rejects = BadRecordFiles.writerOf(malformed)) {
            LoadedSource loaded = backend.load(
                    source,
                    requireNonNull(projections.get(source.name())),
                    readContext,
                    now,
                    new SourceLoader.Outputs(files, mask.before(rejects)),
                    warnings::add);
            return new Held(
                    new Current(loaded.binder().get(), loaded.result(source.thresholds(), mask)),
                    loaded.stored(),
                    stamp,
                    files,
                    malformed,
                    warnings);
        }
    }
}
