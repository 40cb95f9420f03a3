package dq.spark.sql;

import dq.engine.Table;
import dq.spark.SparkEngine;
import dq.spark.SparkFailures;
import dq.spark.SparkValueTexts;
import dq.spark.sql.VerbatimTranslator.Compiled;
import dq.spark.sql.VerbatimTranslator.Origin;
import dq.spark.sql.VerbatimTranslator.Output;
import dq.spark.sql.VerbatimTranslator.Use;
import dq.sql.InferredTypes;
import dq.value.ColumnType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.optimizer.InlineCTE;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Compiles a rule's SQL with Spark into a relation for the measures. It serves one batch or window, on one thread. */
public final class SparkCompiler implements VerbatimTranslator.Compiler {
    /** The low bits of {@code monotonically_increasing_id} that number a row. Higher bits hold its partition. */
    private static final int PLACE_BITS = 33;

    private final SparkEngine engine;
    private final Instant now;
    private final List<String> relations = new ArrayList<>();

    public SparkCompiler(SparkEngine engine, Instant now) {
        this.engine = engine;
        this.now = now;
    }

    @Override
    public void check(String expression, QueryStep step) {
        engine.activate();
        try {
            engine.session.sessionState().sqlParser().parseExpression(expression);
        } catch (ParseException e) {
            throw step.refusal(SparkFailures.firstLine(e));
        }
    }

    @Override
    public Compiled compile(List<QueryStep> steps, Use use) {
        return engine.call(() -> compile(AnalyzedSteps.of(steps, use, engine), use));
    }

    private Compiled compile(AnalyzedSteps analyzedSteps, Use use) {
        LogicalPlan plan = FixedClockRewriter.stopped(new InlineCTE(false, false).apply(analyzedSteps.plan()), now);
        Lineage lineage = new Lineage(analyzedSteps.views(), engine.dialect().nesting());
        Lineage.Traced traced = lineage.trace(plan);
        List<NamedExpression> items = new ArrayList<>(lineage.added(traced.plan()));
        List<Output> outputs = new ArrayList<>();
        List<String> keys = new ArrayList<>();
        for (Attribute column : CatalystPlans.list(plan.output())) {
            String name = "dq_o" + outputs.size();
            items.add(CatalystPlans.alias(column, name));
            // A metric uses the typed value, but an object keeps its source text so that absent members stay absent.
            Lineage.Kept kept = traced.kept().get(column.exprId());
            outputs.add(output(
                    column,
                    name,
                    use == Use.METRICS && kept != null && !hasObject(kept.shape()) ? null : kept,
                    analyzedSteps.views()));
            if (RowOrdering.isOrderable(column.dataType())) {
                keys.add(name + " NULLS LAST");
            }
        }
        String answer =
                keep(engine.view(Dataset.ofRows(engine.session, new Project(CatalystPlans.seq(items), traced.plan()))));
        Optional<Origin> origin = traced.origin();
        String relation = switch (use) {
            case ROWS -> answer;
            case METRICS -> ordered(answer, traced, keys);
            case TABLE ->
                origin.map(known -> numberedWithin(answer, known))
                        .orElseGet(() -> numbered(ordered(answer, traced, keys)));
        };
        return new Compiled(relation, outputs, origin, analyzedSteps.views().tables());
    }

    private static boolean hasObject(ColumnShape shape) {
        return shape.kind() == InferredTypes.Kind.OBJECT
                || shape.parts().stream().anyMatch(SparkCompiler::hasObject);
    }

    private Output output(Attribute column, String name, Lineage.@Nullable Kept kept, TypedViews views) {
        Optional<TypedViews.Place> place = views.of(column);
        dq.spark.sql.TypedView.Slot slot = place.map(TypedViews.Place::slot).orElse(null);
        if (kept == null) {
            String text = column.dataType().equals(DataTypes.StringType)
                    ? name
                    : engine.udfs.ofAny(List.of("text"), DataTypes.StringType, SparkValueTexts::of, name);
            return new Output(column.name(), text, TypeConversions.declared(column.dataType()), slot);
        }
        ColumnType declared = kept.shape().declared();
        if (declared == null) {
            return new Output(column.name(), kept.text(), null, slot);
        }
        place.ifPresent(typed -> typed.view().warn(typed.slot()));
        return new Output(
                column.name(),
                "CASE WHEN %s THEN %s END".formatted(engine.dialect().fits(kept.text(), declared), kept.text()),
                declared,
                slot);
    }

    /** Sorts rows by source position or else by value, unless the rule has an ORDER BY, so runs are repeatable. */
    private static String ordered(String answer, Lineage.Traced traced, List<String> keys) {
        if (traced.order() == Lineage.Order.STATED) {
            return answer;
        } else if (traced.origin().isPresent()) {
            return "(SELECT * FROM %s ORDER BY %s, dq_place)"
                    .formatted(placed(answer), traced.origin().get().columns().get(Table.ID));
        }
        return traced.order() == Lineage.Order.NATURAL || keys.isEmpty()
                ? answer
                : "(SELECT * FROM %s ORDER BY %s)".formatted(answer, String.join(", ", keys));
    }

    private static String placed(String rows) {
        return "(SELECT *, monotonically_increasing_id() AS dq_place FROM " + rows + ")";
    }

    private static String numberedWithin(String answer, Origin origin) {
        return origin.once()
                ? "(SELECT *, 0 AS %s FROM %s)".formatted(VerbatimTranslator.NTH, answer)
                : "(SELECT *, row_number() OVER (PARTITION BY %s ORDER BY dq_place) - 1 AS %s FROM %s)"
                        .formatted(origin.columns().get(Table.ID), VerbatimTranslator.NTH, placed(answer));
    }

    /** Numbers rows from each partition's start, because {@code row_number} would send all rows to one executor. */
    private String numbered(String rows) {
        String stored = keep(engine.materialize(placed(rows)));
        List<String> shifts = new ArrayList<>();
        long[] next = {1};
        engine.query(
                "SELECT shiftright(dq_place, %s), count(*) FROM %s GROUP BY 1 ORDER BY 1".formatted(PLACE_BITS, stored),
                row -> {
                    shifts.add("%sL, %sL".formatted(row.count(0), next[0] - (row.count(0) << PLACE_BITS)));
                    next[0] += row.count(1);
                });
        String shift = shifts.isEmpty()
                ? "0"
                : "map(%s)[shiftright(dq_place, %s)]".formatted(String.join(", ", shifts), PLACE_BITS);
        return "(SELECT *, dq_place + %s AS %s FROM %s)".formatted(shift, VerbatimTranslator.NTH, stored);
    }

    private String keep(String relation) {
        relations.add(relation);
        return relation;
    }

    @Override
    public void close() {
        relations.forEach(engine::drop);
    }
}
