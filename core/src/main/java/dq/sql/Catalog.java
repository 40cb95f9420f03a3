package dq.sql;

import static java.util.Objects.requireNonNull;

import dq.engine.Projection;
import dq.engine.Table;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The sources of one batch or window, as measures and their SQL see them. A source's {@code where} and {@code prepare}
 * are applied on first use, so an error in them fails only the measures that read the source. Not thread-safe.
 */
public final class Catalog implements AutoCloseable {
    private final Translator translator;
    private final Map<String, Supplier<Table>> sources = new HashMap<>();
    private final Map<String, Table> shaped = new HashMap<>();

    public Catalog(Translator translator) {
        this.translator = translator;
    }

    public void add(Table loaded, SourceTransforms transforms, Projection projection) {
        sources.put(loaded.source(), () -> transforms.apply(loaded, projection, translator));
    }

    /** Adds a source that could not be read. Each measure that asks for it fails with that cause. */
    public void addUnreadable(String source, RuntimeException cause) {
        sources.put(source, () -> {
            throw cause;
        });
    }

    public Table table(String source) {
        return shaped.computeIfAbsent(
                source, name -> requireNonNull(sources.get(name)).get());
    }

    public Translator translator() {
        return translator;
    }

    @Override
    public void close() {
        translator.close();
    }
}
