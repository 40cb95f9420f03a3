package dq.sql;

import static java.util.Objects.requireNonNull;

import dq.engine.ChangeColumns;
import dq.engine.Engine;
import dq.engine.Projection;
import dq.engine.Table;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * The sources of one batch or window, as measures and their SQL see them. A source's {@code where} and {@code prepare}
 * are applied on first use, so an error in them fails only the measures that read the source. Not thread-safe.
 */
public final class Catalog implements AutoCloseable {
    /** A source with or without the rows that stand for deletes. */
    private record View(String source, boolean deletes) {}

    private final Engine engine;
    private final Translator translator;
    private final Map<String, Function<View, Table>> sources = new HashMap<>();
    private final Map<View, Table> shaped = new HashMap<>();

    public Catalog(Engine engine, Translator translator) {
        this.engine = engine;
        this.translator = translator;
    }

    public void add(Table loaded, SourceTransforms transforms, Projection projection) {
        sources.put(
                loaded.source(),
                view -> transforms.apply(view.deletes() ? loaded : withoutDeletes(loaded), projection, translator));
    }

    private Table withoutDeletes(Table table) {
        return table.find(ChangeColumns.DELETED)
                .map(deleted -> TableView.ofSome(
                        table,
                        "(SELECT * FROM %s WHERE %s IS NULL)".formatted(table.relation(), deleted.sql()),
                        engine,
                        this::withoutDeletes))
                .orElse(table);
    }

    /** Adds a source that could not be read. Each measure that asks for it fails with that cause. */
    public void addUnreadable(String source, RuntimeException cause) {
        sources.put(source, view -> {
            throw cause;
        });
    }

    public Table table(String source) {
        return shaped.computeIfAbsent(new View(source, false), requireNonNull(sources.get(source)));
    }

    /** Returns the source with a row for each delete. Those rows must have been selected. */
    public Table tableWithDeletes(String source) {
        return shaped.computeIfAbsent(new View(source, true), requireNonNull(sources.get(source)));
    }

    public Translator translator() {
        return translator;
    }

    @Override
    public void close() {
        translator.close();
    }
}
