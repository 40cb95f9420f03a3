package dq.run;

import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.ScratchFolder;
import dq.connector.SourceConfig;
import dq.engine.ChangeColumns;
import dq.engine.Projection;
import dq.engine.Reread;
import dq.engine.SourceTraits;
import dq.engine.Table;
import dq.load.LoadedSource;
import dq.load.SourceLoader;
import dq.measure.Rereader;
import dq.result.BadRecord;
import dq.result.OffsetRange;
import dq.sql.Catalog;
import dq.sql.InferredTypes;
import dq.sql.PreparedTable;
import dq.sql.TableView;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Reads a batch's sources again, each in the cheapest way that shows what has changed. Not thread-safe. */
final class SourceRereader implements Rereader {
    /** Loads a source's selected columns. */
    interface Loader {
        LoadedSource load(SourceConfig source, Projection projection, SourceLoader.Outputs outputs);
    }

    /** A source as it was first read. Its version is the one from before that read. */
    private record First(SourceConfig source, Projection projection, String version) {}

    private final Backend backend;
    private final ScratchFolder scratch;
    private final Instant now;
    private final Loader loader;
    private final Map<String, First> sources = new ConcurrentHashMap<>();
    private final Map<String, Map<String, OffsetRange>> offsets = new HashMap<>();
    private final Map<String, Table> wide = new HashMap<>();
    private final DeferredRecords deferred;
    private long ended;

    SourceRereader(Backend backend, ScratchFolder scratch, Instant now, Loader loader, DeferredRecords deferred) {
        this.deferred = deferred;
        this.backend = backend;
        this.scratch = scratch;
        this.now = now;
        this.loader = loader;
    }

    /** Notes a source that can be read again, before its first read. Any thread may call this. */
    void reading(SourceConfig source, Projection projection) {
        sources.put(source.name(), new First(source, projection, source.version()));
    }

    /** Notes how far a source was read. The clock starts with the last call. */
    void read(LoadedSource loaded) {
        offsets.put(loaded.name(), loaded.summary().offsets());
        ended = System.nanoTime();
    }

    @Override
    public Optional<Table> withAllColumns(Table table) {
        First first = sources.get(table.source());
        if (first == null
                || first.projection().has(Projection.Extra.ALL_COLUMNS)
                || TableView.underlying(table) instanceof PreparedTable) {
            return Optional.empty();
        }
        if (!wide.containsKey(table.source())) {
            Projection all = first.projection().forReread(Reread.NONE);
            all.add(Projection.Extra.ALL_COLUMNS);
            Table loaded = loader.load(first.source(), all, new SourceLoader.Outputs(scratch, record -> {}))
                    .binder()
                    .get();
            if (!first.version().equals(first.source().version())) {
                throw new RunException(table.source() + " has changed since it was measured");
            }
            wide.put(table.source(), loaded);
        }
        return Optional.of(requireNonNull(wide.get(table.source())));
    }

    @Override
    public void complete(Consumer<Consumer<BadRecord>> query, Consumer<BadRecord> whole) {
        deferred.complete(query, whole);
    }

    @Override
    public Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - ended);
    }

    @Override
    public void reread(String name, Map<String, Set<String>> keys, Receiver receiver) {
        First first = sources.get(name);
        if (first == null
                || (!first.version().isEmpty()
                        && first.version().equals(first.source().version()))) {
            return;
        }
        SourceTraits traits = first.source().traits(false);
        // What prepare makes of a record is unknown, so such a source is read whole.
        boolean onlyNew = traits.topic() && !traits.prepared();
        Projection projection = first.projection()
                .forReread(traits.prepared() ? Reread.NONE : new Reread(keys, requireNonNull(offsets.get(name))));
        if (onlyNew) {
            projection.add(Projection.Extra.DELETES);
            projection.add(ChangeColumns.OPERATION);
        }
        try (ScratchFolder files = scratch.child();
                Catalog catalog = new Catalog(
                        backend.engine(), backend.translator(now, new InferredTypes(Map.of()), warning -> {}))) {
            LoadedSource loaded =
                    loader.load(first.source(), projection, new SourceLoader.Outputs(files, record -> {}));
            if (onlyNew) {
                receiver.newRecords(loaded.binder().get());
            } else {
                catalog.add(loaded.binder().get(), first.source().transforms(), projection);
                receiver.rows(catalog.table(name));
            }
            backend.engine().drop(loaded.stored());
        }
    }
}
