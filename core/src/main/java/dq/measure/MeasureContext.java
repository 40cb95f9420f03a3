package dq.measure;

import dq.engine.Dialect;
import dq.engine.Engine;
import dq.engine.Table;
import dq.result.mask.Mask;
import dq.sql.Catalog;
import dq.sql.Translator;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Holds the tables that measures are bound to, and the scans and temporary tables they create. Not thread-safe. */
public final class MeasureContext implements AutoCloseable {
    public final Engine engine;
    public final Dialect dialect;
    public final Translator translator;
    public final Instant now;
    public final Carryover carryover;
    public final Rereader rereader;
    public final EarlierRuns earlierRuns;
    public final Consumer<String> warnings;

    /** The mask for the rows that the current measure reports. */
    public final Mask mask;

    public record Shared(String relation, long rows) {}

    private record ScanKey(String relation, Grouping grouping) {}

    private final Catalog tables;
    private final Set<String> withDeletes;
    private final Map<ScanKey, SharedScan> scans;
    private final Map<String, Shared> shared;
    private final List<String> working;

    public MeasureContext(
            Engine engine,
            Catalog tables,
            Instant now,
            Carryover carryover,
            Rereader rereader,
            EarlierRuns earlierRuns,
            Consumer<String> warnings) {
        this.earlierRuns = earlierRuns;
        mask = Mask.NONE;
        this.carryover = carryover;
        this.rereader = rereader;
        this.engine = engine;
        this.tables = tables;
        this.now = now;
        this.warnings = warnings;
        dialect = engine.dialect();
        translator = tables.translator();
        withDeletes = Set.of();
        scans = new HashMap<>();
        shared = new HashMap<>();
        working = new ArrayList<>();
    }

    /** Creates a context that shares everything with another, but sees the deletes of some sources as rows. */
    MeasureContext(MeasureContext other, Set<String> withDeletes, Mask mask) {
        this.mask = mask;
        this.withDeletes = withDeletes;
        carryover = other.carryover;
        rereader = other.rereader;
        earlierRuns = other.earlierRuns;
        engine = other.engine;
        tables = other.tables;
        now = other.now;
        warnings = other.warnings;
        dialect = other.dialect;
        translator = other.translator;
        scans = other.scans;
        shared = other.shared;
        working = other.working;
    }

    public Table table(String source) {
        return withDeletes.contains(source) ? tables.tableWithDeletes(source) : tables.table(source);
    }

    /** Returns the sources that a measure's SQL sees. Its own source has only the rows that pass its {@code where}. */
    public Function<String, Table> sources(Table own) {
        return source -> source.equals(own.source()) ? own : table(source);
    }

    /** Returns the scan shared by all measures that use this table and grouping. */
    public SharedScan scan(Table table, Grouping grouping) {
        return scans.computeIfAbsent(
                new ScanKey(table.relation(), grouping), key -> new SharedScan(engine, key.relation(), grouping));
    }

    /** Returns whether any row of the relation meets the condition. */
    public boolean any(String relation, String condition) {
        return engine.count("(SELECT 1 FROM %s WHERE %s LIMIT 1)".formatted(relation, condition)) > 0;
    }

    /** Stores a query's result in a table that lasts until the current measure has been evaluated. */
    public String materialize(String sql) {
        String relation = engine.materialize(sql);
        working.add(relation);
        return relation;
    }

    /** Stores a query's result once, for all measures of the batch that run the same query. */
    public Shared share(String sql) {
        return shared.computeIfAbsent(sql, first -> {
            String relation = engine.materialize(sql);
            return new Shared(relation, engine.count(relation));
        });
    }

    public boolean isShared(String sql) {
        return shared.containsKey(sql);
    }

    void dropWorkingTables() {
        working.forEach(engine::drop);
        working.clear();
    }

    @Override
    public void close() {
        dropWorkingTables();
        shared.values().forEach(answer -> engine.drop(answer.relation()));
    }
}
