package dq.sql.analyze;

import dq.config.ColumnRef;
import dq.engine.Table;
import dq.sql.parse.Names;
import dq.sql.parse.References;
import dq.sql.parse.Select;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The state of translating one query or condition: the tables that it can name and the aliases used so far. */
public final class TranslationContext {
    public final TypeInference inference;
    final Instant now;

    private final References references;

    /** The rows that {@code this} names, or null for an expression that reads none. */
    private final @Nullable Relation own;

    private final Function<String, Table> sources;
    private final Consumer<String> warnings;

    /** The queries that {@code WITH} has named, the innermost first. */
    private final Deque<Map.Entry<String, Relation>> named = new ArrayDeque<>();

    private int aliases;

    public TranslationContext(
            References references,
            @Nullable Relation own,
            Function<String, Table> sources,
            TypeInference inference,
            Instant now,
            Consumer<String> warnings) {
        this.references = references;
        this.own = own;
        this.sources = sources;
        this.inference = inference;
        this.now = now;
        this.warnings = warnings;
    }

    String newAlias() {
        aliases++;
        return "t" + aliases;
    }

    public ColumnRef column(String name) {
        return new ColumnRef(name, references.location);
    }

    public void warn(String message) {
        warnings.accept(references.location.says(message));
    }

    public Relation.Derived query(Select query) {
        return query(query, Scope.NONE);
    }

    /** Translates a query, which may use the names of the enclosing queries. */
    Relation.Derived query(Select query, Scope outer) {
        if (query instanceof Select.Block block) {
            return new SelectTranslator(this, block, outer).translate();
        } else if (query instanceof Select.Combined combined) {
            return SetOperations.combine(
                    combined.operator(), query(combined.left(), outer), query(combined.right(), outer));
        }
        Select.With with = (Select.With) query;
        named.push(Map.entry(with.name(), query(with.definition(), outer).renamed(with.columns())));
        Relation.Derived body = query(with.body(), outer);
        named.pop();
        return body;
    }

    /** Resolves a table name in FROM. */
    Relation table(String name) {
        return named.stream()
                .filter(entry -> Names.same(entry.getKey(), name))
                .map(Map.Entry::getValue)
                .findFirst()
                .or(() -> references.source(name).map(source -> new Relation.Source(sources.apply(source))))
                .or(() -> Optional.ofNullable(own).filter(rows -> Names.same(name, References.THIS)))
                .orElseThrow(() -> references.unknown(name));
    }
}
