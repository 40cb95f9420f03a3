package dq.load;

import dq.Cores;
import dq.RunException;
import dq.ScratchFolder;
import dq.Words;
import dq.engine.Column;
import dq.engine.Engine;
import dq.engine.Table;
import dq.engine.duckdb.DuckDb;
import dq.io.Address;
import dq.load.json.RecordsInFiles;
import dq.load.schema.Field;
import dq.load.schema.FieldSnapshot;
import dq.result.BadRecord;
import dq.result.Positions;
import dq.spi.ScanRequest;
import dq.spi.Split;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns one source into a table of the engine. It either runs the readers itself, through {@link #load}, or merges the
 * summaries of reads that were done elsewhere, through {@link #merge}. Not thread-safe.
 */
public final class SourceLoader {
    /**
     * The destinations of a load.
     *
     * @param scratch holds the spool (the temporary files with the rows), so it must last as long as the table
     * @param malformed receives every malformed record
     * @param inFiles keeps the files that whole records are left in, or is null if the table must hold the records
     */
    public record Outputs(
            ScratchFolder scratch,
            Consumer<BadRecord> malformed,
            @Nullable RecordsInFiles inFiles) {
        public Outputs(ScratchFolder scratch, Consumer<BadRecord> malformed) {
            this(scratch, malformed, null);
        }
    }

    /**
     * Describes how a merged read maps onto the whole source.
     *
     * @param shift the number to add to the read's row ids
     * @param fields what the read saw of each field, keyed by the corresponding field of the whole source
     */
    public record Merged(long shift, Map<Field, FieldSnapshot> fields) {}

    private final ScanRequest request;
    private final SourceSchema schema;
    private final ReadTotals totals;

    private int merged;

    /** The number of records that earlier merged reads had from the current file or table. */
    private long recordsBefore;

    /** Creates a loader. The consumer receives each malformed record that this loader reads itself. */
    private SourceLoader(ScanRequest request, BiConsumer<MalformedRecord, Positions> rejected) {
        this.request = request;
        schema = new SourceSchema(request);
        totals = new ReadTotals(malformedRecord -> rejected.accept(malformedRecord, positions()));
    }

    /** Creates a loader that only merges the summaries of other reads. */
    public static SourceLoader merging(ScanRequest request) {
        return new SourceLoader(request, (malformedRecord, positions) -> {});
    }

    /** Reads the splits one after another, and loads the needed columns into DuckDB. This blocks. */
    public static LoadedSource load(ScanRequest request, List<Split> splits, DuckDb database, Outputs outputs) {
        SourceLoader loader = new SourceLoader(
                request, (malformedRecord, positions) -> outputs.malformed().accept(malformedRecord.at(positions)));
        try (ScratchFolder scratch = outputs.scratch().child()) {
            SpoolRowWriter rows = loader.read(splits, database, outputs.scratch(), scratch, outputs.inFiles());
            String stored = rows.store();
            long count = rows.rowsIn(stored);
            loader.totals.addRows(rows.rowsRead(count));
            return loader.finish(database, stored, count, rows.laterChecks());
        }
    }

    /**
     * Reads one split without creating a table, and returns a summary for a loader in another process to merge.
     *
     * @param export runs the DuckDB query that selects the rows, and returns their number
     */
    public static ReadSummary export(
            ScanRequest request,
            Split split,
            DuckDb database,
            ScratchFolder scratch,
            Consumer<MalformedRecord> rejected,
            ToLongFunction<Export> export) {
        SourceLoader loader =
                new SourceLoader(request, (malformedRecord, positions) -> rejected.accept(malformedRecord));
        SpoolRowWriter rows = loader.read(List.of(split), database, scratch, scratch, null);
        long count = rows.finish(
                query -> export.applyAsLong(new Export(query, loader.summary().fields())));
        loader.totals.addRows(rows.rowsRead(count));
        return loader.summary();
    }

    /** A query that selects a split's rows, and the fields that its columns belong to. */
    public record Export(String query, FieldSnapshot fields) {}

    private SpoolRowWriter read(
            List<Split> splits,
            DuckDb database,
            ScratchFolder spooled,
            ScratchFolder scratch,
            @Nullable RecordsInFiles inFiles) {
        SpoolRowWriter rows = new SpoolRowWriter(request, schema, totals, database, spooled, scratch, inFiles);
        return Cores.occupy(() -> read(splits, rows));
    }

    private SpoolRowWriter read(List<Split> splits, SpoolRowWriter rows) {
        long total = splits.stream().mapToLong(Split::bytes).sum();
        long done = 0;
        for (Split split : splits) {
            try {
                split.read(request, rows);
            } catch (IOException e) {
                throw RunException.of("read " + request.address(), e);
            }
            done += split.bytes();
            if (splits.size() > 1) {
                rows.progress(done, total);
            }
        }
        return rows;
    }

    /**
     * Reads through a table that is queried in place, because a measure's failed query does not name a damaged file.
     *
     * @throws RunException if the table cannot be read
     */
    public static void requireReadable(Address address, Table table, Engine engine) {
        if (!table.isComputed()) {
            return;
        }
        List<String> columns = Stream.concat(
                        Stream.of(Table.ID),
                        table.names().stream()
                                .flatMap(name -> table.find(name).stream())
                                .map(Column::sql))
                .toList();
        try {
            engine.query(
                    "SELECT max(%s) FROM %s".formatted(engine.dialect().hash(columns), table.relation()), row -> {});
        } catch (RunException e) {
            throw failure(address, e);
        }
    }

    static RunException failure(Address address, RunException cause) {
        return new RunException("Cannot load " + address + ": " + cause.getMessage(), cause);
    }

    /** Merges another read's summary, as if this loader had read those records next. */
    public Merged merge(ReadSummary other) {
        long fileBefore = schema.files().isEmpty() ? 0 : schema.files().first();
        Map<String, Field> columns = schema.replay(other);
        if (!schema.files().isEmpty() && schema.files().first() != fileBefore) {
            recordsBefore = 0;
        }
        long shift = other.ownIds() ? 0 : schema.files().first() - 1 + recordsBefore;
        recordsBefore += other.counts().records();
        totals.add(other, shift);
        return new Merged(shift, schema.merge(other.fields(), columns, shift, merged++ == 0));
    }

    public SourceSchema schema() {
        return schema;
    }

    boolean hasValues() {
        return totals.hasValues();
    }

    private ReadSummary summary() {
        return totals.summary(schema);
    }

    /** Returns the mapping from row ids to positions. */
    public Positions positions() {

        return request.source()
                .positions()
                .orElseGet(() -> schema.files().isEmpty()
                        ? Positions.inTable(request.address().toString())
                        : schema.files());
    }

    /**
     * Issues the warnings that depend on the whole source, and wraps the engine's table as a loaded source.
     *
     * @param checks what must be checked again after the last query
     */
    public LoadedSource finish(Engine engine, String stored, long rows, List<Runnable> checks) {
        ReadSummary summary = summary();
        summary.countedWarnings()
                .forEach((pattern, count) -> request.warn(pattern.replace("%s", Words.count(count, "record"))));
        schema.differences().forEach(request::warn);
        summary.sampleWarnings().forEach(request::warn);

        return new LoadedSource(
                () -> new LoadedTable(request, this, engine.dialect(), stored, rows, rows > 0 && hasValues()),
                request.name(),
                stored,
                summary,
                summary.firstMalformed().stream()
                        .map(record -> record.at(positions()))
                        .toList(),
                checks);
    }
}
