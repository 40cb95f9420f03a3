package dq.sql;

import dq.UsageException;
import dq.engine.Projection;
import dq.engine.Table;
import dq.engine.duckdb.DuckDb;
import dq.sql.analyze.FromClause;
import dq.sql.analyze.Relation;
import dq.sql.analyze.Scope;
import dq.sql.analyze.TranslationContext;
import dq.sql.analyze.TypeInference;
import dq.sql.analyze.ValueRenderer;
import dq.sql.function.JavaUdf;
import dq.sql.parse.InvalidSqlException;
import dq.sql.parse.References;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Translates a rule's SQL for the embedded engine. */
public final class DuckDbTranslator implements Translator {
    private final DuckDb database;
    private final Instant now;
    private final TypeInference inference;
    private final Consumer<String> warnings;
    private final List<String> stored = new ArrayList<>();

    /**
     * Creates a translator for one batch or window.
     *
     * @param types the types that earlier windows inferred; this translator adds to them
     */
    public DuckDbTranslator(DuckDb database, Instant now, InferredTypes types, Consumer<String> warnings) {
        this.database = database;
        this.now = now;
        this.warnings = warnings;
        inference = new TypeInference(database, types, warnings);
    }

    /** Runs a translation of one query or condition, and adds its rule-file location to any SQL error. */
    private <T> T translating(
            References references,
            Relation own,
            Function<String, Table> sources,
            Function<TranslationContext, T> work) {
        database.define(JavaUdf.FUNCTION, JavaUdf::dispatch);
        try {
            return work.apply(new TranslationContext(references, own, sources, inference, now, warnings));
        } catch (InvalidSqlException e) {
            throw new UsageException(references.location.says(String.valueOf(e.getMessage())));
        }
    }

    /** Builds a query from the table's alias, its FROM clause and the translated condition. */
    private interface Over {
        String of(String alias, String from, String condition);
    }

    private String over(Table table, Condition condition, Function<String, Table> sources, Over query) {
        Relation own = new Relation.Source(table);
        return translating(condition.references, own, sources, translation -> {
            FromClause fromClause = new FromClause(translation, Scope.NONE);
            String alias = fromClause.start(own, List.of(table.source(), References.THIS));
            return query.of(
                    alias,
                    fromClause.sql(),
                    fromClause.rows().condition(condition.tree()).sql());
        });
    }

    @Override
    public Table filter(Table table, Condition condition, Function<String, Table> sources) {
        String kept = over(
                table,
                condition,
                sources,
                (alias, from, test) -> "(SELECT %s.* FROM %s WHERE %s)".formatted(alias, from, test));
        return TableView.ofSome(table, kept, database, wider -> filter(wider, condition, sources));
    }

    @Override
    public Table flag(Table table, Condition condition, Function<String, Table> sources) {
        String flagged = over(
                table,
                condition,
                sources,
                (alias, from, test) ->
                        "(SELECT %s.*, coalesce(%s, false) AS %s FROM %s)".formatted(alias, test, HOLDS, from));
        return TableView.ofAll(table, flagged, wider -> flag(wider, condition, sources));
    }

    @Override
    public Table prepare(Table table, List<Query> steps, Projection projection) {
        Relation own = new Relation.Source(table);
        for (Query step : steps.subList(0, steps.size() - 1)) {
            own = translating(step.references, own, source -> table, translation -> translation.query(step.tree()));
        }
        Query last = steps.get(steps.size() - 1);
        return translating(
                last.references,
                own,
                source -> table,
                translation -> new PreparedTable(
                        table,
                        store(translation, translation.query(last.tree()), projection),
                        last.references.location,
                        wider -> prepare(wider, steps, projection)));
    }

    private MaterializedQuery store(TranslationContext translation, Relation.Derived answer, Projection projection) {
        return new MaterializedQuery(
                translation, MaterializedQuery.Definition.of(answer, translation), projection, sql -> {
                    String relation = database.materialize(sql);
                    stored.add(relation);
                    return relation;
                });
    }

    @Override
    public Unmatched unmatched(Table source, Table target, Condition condition, Function<String, Table> sources) {
        Relation own = new Relation.Source(source);
        return translating(condition.references, own, sources, translation -> {
            FromClause fromClause = new FromClause(translation, Scope.NONE);
            String first = fromClause.start(own, Translator.sideNames(source, "source", target));
            String second =
                    fromClause.start(new Relation.Source(target), Translator.sideNames(target, "target", source));
            String test = fromClause.rows().condition(condition.tree()).sql();
            String query = "SELECT %2$s.%1$s FROM %3$s %2$s ANTI JOIN %5$s %4$s ON %6$s";
            return new Unmatched(
                    query.formatted(Table.ID, first, source.relation(), second, target.relation(), test),
                    query.formatted(Table.ID, second, target.relation(), first, source.relation(), test));
        });
    }

    @Override
    public Table flag(
            Table own, Query query, Condition condition, Projection projection, Function<String, Table> sources) {
        Relation rows = new Relation.Source(own);
        Relation.Derived answer =
                translating(query.references, rows, sources, translation -> translation.query(query.tree()));
        Relation.Derived flagged = translating(condition.references, answer, sources, translation -> {
            FromClause fromClause = new FromClause(translation, Scope.NONE);
            String alias = fromClause.start(answer, List.of(own.source(), References.THIS));
            return answer.flaggedBy("(SELECT %s.*, coalesce(%s, false) AS %s FROM %s)"
                    .formatted(
                            alias, fromClause.rows().condition(condition.tree()).sql(), HOLDS, fromClause.sql()));
        });
        return translating(
                query.references,
                rows,
                sources,
                translation -> new PreparedTable(
                        own,
                        store(translation, flagged, projection),
                        query.references.location,
                        UnaryOperator.identity()));
    }

    @Override
    public Answer answer(Table own, Query query, int most, Function<String, Table> sources) {
        return translating(query.references, new Relation.Source(own), sources, translation -> {
            Relation.Derived answer = translation.query(query.tree());
            List<String> names = answer.distinctNames();
            List<String> items = answer.columns().stream()
                    .map(column -> ValueRenderer.json(column.value().read()).sql())
                    .toList();
            return ValueRenderer.answer(database, names, items, answer.sql() + answer.orderBy(), most);
        });
    }

    @Override
    public void close() {
        stored.forEach(database::drop);
    }
}
