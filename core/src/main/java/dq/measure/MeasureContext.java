package dq.measure;

import dq.engine.Dialect;
import dq.engine.Engine;
import dq.engine.Table;
import dq.measure.accuracy.PairedRows;
import dq.sql.Catalog;
import dq.sql.Translator;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Holds the tables that measures are bound to, and the scans and temporary tables they create. Not thread-safe. */
public final class MeasureContext implements AutoCloseable {
    public final Engine engine;
    public final Dialect dialect;
    public final Translator translator;
    public final Instant now;
    public final PairedRows pairedRows;
    public final Consumer<String> warnings;

    public record Shared(String relation, long rows) {}

    private record ScanKey(String relation, Grouping grouping) {}

    private final Catalog tables;
    private final Map<ScanKey, SharedScan> scans = new HashMap<>();
    private final Map<String, Shared> shared = new HashMap<>();
    private final List<String> working = new ArrayList<>();

    public MeasureContext(
            Engine engine, Catalog tables, Instant now, PairedRows pairedRows, Consumer<String> warnings) {
        this.pairedRows = pairedRows;
        this.engine = engine;
        this.tables = tables;
        this.now = now;
        this.warnings = warnings;
        dialect = engine.dialect();
        translator = tables.translator();
    }

    public Table table(String source) {
        return tables.table(source);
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
