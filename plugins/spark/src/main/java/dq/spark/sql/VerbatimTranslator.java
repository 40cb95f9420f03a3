package dq.spark.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dq.Spelling;
import dq.UsageException;
import dq.engine.Column;
import dq.engine.Engine;
import dq.engine.Projection;
import dq.engine.Table;
import dq.sql.Condition;
import dq.sql.InferredTypes;
import dq.sql.MaterializedQuery;
import dq.sql.PreparedTable;
import dq.sql.Query;
import dq.sql.TableView;
import dq.sql.Translator;
import dq.sql.analyze.Relation;
import dq.sql.analyze.TranslationContext;
import dq.sql.analyze.ValueRenderer;
import dq.sql.parse.Names;
import dq.sql.parse.ReferenceScanner;
import dq.sql.parse.References;
import dq.value.ColumnType;
import dq.value.StoredType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs a rule's SQL on Spark as written, over views that have the same column types as on the embedded engine. */
public final class VerbatimTranslator implements Translator {
    /** What a query's result is used for. */
    public enum Use {
        /** To find out which of a table's rows are in the result. */
        ROWS,
        /** As a table. Values selected unchanged keep their original text, and {@link #NTH} numbers the rows. */
        TABLE,
        /** As metrics, in order. */
        METRICS
    }

    /** The row number column. It counts from 0 within each source row, or from 1 overall if rows have no origin. */
    public static final String NTH = "nth";

    /**
     * A column of a query's result.
     *
     * @param text the SQL expression for its text
     * @param type the type that measures use for it
     * @param slot the view's column that it comes from unchanged, if any
     */
    public record Output(String name, String text, @Nullable ColumnType type, TypedView.@Nullable Slot slot) {}

    /**
     * The table that a result's rows come from, where each result row derives from one of the table's rows.
     *
     * @param once whether each of the table's rows gives at most one result row
     * @param columns the result's name for each column of the table's relation
     */
    public record Origin(Table table, boolean once, Map<String, String> columns) {}

    /**
     * A query's result, ready to be selected from.
     *
     * @param tables the tables whose columns can appear in it unchanged
     */
    public record Compiled(String relation, List<Output> outputs, Optional<Origin> origin, List<Table> tables) {}

    /** The part that calls Spark. It throws {@link QueryStep#refusal} if SQL is wrong or reads beyond its views. */
    public interface Compiler extends AutoCloseable {
        /** Checks that the text is a single expression, so that it can be embedded in the step's query. */
        void check(String expression, QueryStep step);

        /** Compiles the steps and returns the last step's result. */
        Compiled compile(List<QueryStep> steps, Use use);

        /** Frees the results. */
        @Override
        void close();
    }

    private final Engine engine;
    private final Compiler compiler;
    private final EagerTypeInference eagerTypeInference;
    private final Instant now;
    private final Consumer<String> warnings;
    private final List<String> stored = new ArrayList<>();

    public VerbatimTranslator(
            Engine engine, Compiler compiler, Instant now, InferredTypes types, Consumer<String> warnings) {
        this.engine = engine;
        this.compiler = compiler;
        this.now = now;
        this.warnings = warnings;
        eagerTypeInference = new EagerTypeInference(engine, types, warnings);
    }

    /** The steps that are compiled together, and their views. */
    private final class Chain {
        final List<QueryStep> steps = new ArrayList<>();
        final TranslationContext translation;
        final References references;
        private final Function<String, Table> sources;
        private final Set<String> words;
        private final Map<Table, TypedView> views = new LinkedHashMap<>();

        Chain(Table own, List<References> pieces, String text, Function<String, Table> sources) {
            this.sources = sources;
            references = References.ofAll(pieces);
            words = ReferenceScanner.words(text);
            translation = new TranslationContext(
                    references, new Relation.Source(own), sources, eagerTypeInference.inference, now, warnings);
        }

        /** Adds a query over its sources and the given tables. If {@code own} is null, "this" is the previous step. */
        QueryStep add(String sql, References named, @Nullable Table own, Map<String, Table> tables) {
            Map<String, TypedView> seen = new LinkedHashMap<>();
            tables.forEach((name, table) -> seen.put(name, view(table)));
            named.sources().forEach(source -> seen.put(source, view(sources.apply(source))));
            boolean shadowed = named.source(References.THIS).isPresent();
            if (own != null && named.readsThis()) {
                seen.put(References.THIS, view(own));
            }
            List<String> previous = own != null ? List.of() : shadowed ? List.of(ROWS) : List.of(ROWS, References.THIS);
            steps.add(new QueryStep(sql, named, seen, previous, views.values()));
            return steps.get(steps.size() - 1);
        }

        private TypedView view(Table table) {
            if (!views.containsKey(table)) {
                TypedView view = new TypedView(table, references, words, eagerTypeInference, translation);
                if (!Collections.disjoint(words, Set.of("union", "except", "intersect", "minus"))) {
                    views.values().forEach(view::alignWith);
                }
                views.put(table, view);
            }
            return requireNonNull(views.get(table));
        }
    }

    private static final String ROWS = "dq_rows";
    private static final String OTHERS = "dq_other_rows";

    private static String holds(Condition condition) {
        return "CASE WHEN (%s\n) THEN true ELSE false END AS %s".formatted(text(condition.text()), HOLDS);
    }

    private static String text(String sql) {
        return sql.replaceFirst(";$", "");
    }

    /** Returns whichever of the names the condition uses, or else the first, as Spark allows one alias per table. */
    private static String alias(Condition condition, List<String> names) {
        Set<String> used = ReferenceScanner.qualifiers(condition.text());
        String name = names.stream()
                .filter(one -> used.contains(Spelling.fold(one)))
                .findFirst()
                .orElse(names.get(0));
        return "`" + name.replace("`", "``") + "`";
    }

    private Compiled over(String sql, Map<String, Table> tables, Condition condition, Function<String, Table> sources) {
        Table own = requireNonNull(tables.get(ROWS));
        Chain chain = new Chain(own, List.of(condition.references), condition.text(), sources);
        compiler.check(text(condition.text()), chain.add(sql, condition.references, own, tables));
        return compiler.compile(chain.steps, Use.ROWS);
    }

    private static String from(Table table, Condition condition) {
        return " FROM " + ROWS + " " + alias(condition, List.of(table.source(), References.THIS));
    }

    private static String originColumns(Compiled rows) {
        return rows.origin().orElseThrow().columns().entrySet().stream()
                .filter(column -> !column.getKey().equals(HOLDS))
                .map(column -> column.getValue() + " AS " + column.getKey())
                .collect(joining(", "));
    }

    @Override
    public Table filter(Table table, Condition condition, Function<String, Table> sources) {
        Compiled kept = over(
                "SELECT 1%s WHERE (%s\n)".formatted(from(table, condition), text(condition.text())),
                Map.of(ROWS, table),
                condition,
                sources);
        return TableView.ofSome(
                table,
                "(SELECT %s FROM %s)".formatted(originColumns(kept), kept.relation()),
                engine,
                wider -> filter(wider, condition, sources));
    }

    @Override
    public Table flag(Table table, Condition condition, Function<String, Table> sources) {
        Compiled rows =
                over("SELECT " + holds(condition) + from(table, condition), Map.of(ROWS, table), condition, sources);
        if (rows.origin().filter(Origin::once).isEmpty()) {
            throw new UsageException(
                    condition.location().says("a condition is about one row, so it cannot aggregate or explode"));
        }
        return TableView.ofAll(
                table,
                "(SELECT %s, %s FROM %s)".formatted(originColumns(rows), flagOf(rows), rows.relation()),
                wider -> flag(wider, condition, sources));
    }

    private static String flagOf(Compiled rows) {
        return "(%s) = 'true' AS %s"
                .formatted(rows.outputs().get(rows.outputs().size() - 1).text(), HOLDS);
    }

    @Override
    public Unmatched unmatched(Table source, Table target, Condition condition, Function<String, Table> sources) {
        String first = alias(condition, Translator.sideNames(source, "source", target));
        String second = alias(condition, Translator.sideNames(target, "target", source));
        return new Unmatched(
                unmatched(source, first, target, second, condition, sources),
                unmatched(target, second, source, first, condition, sources));
    }

    private String unmatched(
            Table own,
            String alias,
            Table other,
            String otherAlias,
            Condition condition,
            Function<String, Table> sources) {
        Compiled rows = over(
                "SELECT 1 FROM %s %s LEFT ANTI JOIN %s %s ON (%s\n)"
                        .formatted(ROWS, alias, OTHERS, otherAlias, text(condition.text())),
                new TreeMap<>(Map.of(ROWS, own, OTHERS, other)).descendingMap(),
                condition,
                sources);
        return "SELECT %s AS %s FROM %s"
                .formatted(rows.origin().orElseThrow().columns().get(Table.ID), Table.ID, rows.relation());
    }

    @Override
    public Table prepare(Table table, List<Query> steps, Projection projection) {
        Chain chain = new Chain(
                table,
                steps.stream().map(step -> step.references).toList(),
                steps.stream().map(Query::text).collect(joining("\n")),
                source -> table);
        steps.forEach(
                step -> chain.add(text(step.text()), step.references, chain.steps.isEmpty() ? table : null, Map.of()));
        return new PreparedTable(
                table,
                store(chain, false, projection),
                chain.references.location,
                wider -> prepare(wider, steps, projection));
    }

    @Override
    public Table flag(
            Table own, Query query, Condition condition, Projection projection, Function<String, Table> sources) {
        Chain chain = new Chain(
                own, List.of(condition.references, query.references), query.text() + "\n" + condition.text(), sources);
        chain.add(text(query.text()), query.references, own, Map.of());
        compiler.check(
                text(condition.text()),
                chain.add(
                        "SELECT *, " + holds(condition) + from(own, condition), condition.references, null, Map.of()));
        return new PreparedTable(
                own, store(chain, true, projection), query.references.location, UnaryOperator.identity());
    }

    /** Returns the result's columns, without those that Spark's {@code *} includes but dq's does not. */
    private static List<Output> outputs(Chain chain, List<Output> given) {
        List<Output> outputs = new ArrayList<>();
        for (Output output : given) {
            TypedView.Slot slot = output.slot();
            if (chain.references.takesAll()
                    && slot != null
                    && !slot.starred()
                    && Names.same(slot.shape().name(), output.name())) {
                outputs.removeIf(earlier -> earlier.name().equals(output.name()) && slot.equals(earlier.slot()));
                if (chain.steps.stream().noneMatch(step -> step.selects(output.name()))) {
                    continue;
                }
            }
            outputs.add(output);
        }
        Set<String> names = new HashSet<>();
        for (Output output : outputs) {
            if (!names.add(output.name())) {
                throw new UsageException(chain.references.location.says(Relation.twoColumns(output.name())));
            }
        }
        return outputs;
    }

    private MaterializedQuery store(Chain chain, boolean flagged, Projection projection) {
        Compiled answer = compiler.compile(chain.steps, Use.TABLE);
        List<Column> columns = new ArrayList<>();
        List<String> items = new ArrayList<>();
        for (Output output :
                outputs(chain, answer.outputs().subList(0, answer.outputs().size() - (flagged ? 1 : 0)))) {
            columns.add(
                    MaterializedQuery.column(output.name(), columns.size(), output.type(), StoredType.Scalar.UNKNOWN));
            items.add(output.text() + " AS " + columns.get(columns.size() - 1).sql());
        }
        items.add(answer.origin().map(origin -> origin.columns().get(Table.ID)).orElse("0") + " AS origin, " + NTH);
        if (flagged) {
            items.add(flagOf(answer));
        }
        MaterializedQuery.Definition draft = new MaterializedQuery.Definition(
                "SELECT %s FROM %s".formatted(String.join(", ", items), answer.relation()),
                columns,
                chain.references.takesAll() ? answer.tables() : List.of(),
                answer.origin().map(origin -> new Relation.Origin(origin.table(), origin.once())),
                flagged);
        return new MaterializedQuery(chain.translation, draft, projection, sql -> {
            stored.add(engine.materialize(sql));
            return stored.get(stored.size() - 1);
        });
    }

    @Override
    public Answer answer(Table own, Query query, int most, Function<String, Table> sources) {
        Chain chain = new Chain(own, List.of(query.references), query.text(), sources);
        chain.add(text(query.text()), query.references, own, Map.of());
        Compiled answer = compiler.compile(chain.steps, Use.METRICS);
        List<Output> outputs = outputs(chain, answer.outputs());
        return ValueRenderer.answer(
                engine,
                outputs.stream().map(Output::name).toList(),
                outputs.stream()
                        .map(output -> ValueRenderer.json(output.text(), output.type(), engine.dialect()))
                        .toList(),
                answer.relation(),
                most);
    }

    @Override
    public void close() {
        stored.forEach(engine::drop);
        compiler.close();
    }
}
