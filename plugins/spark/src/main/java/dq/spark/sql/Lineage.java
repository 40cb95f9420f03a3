package dq.spark.sql;

import static java.util.Objects.requireNonNull;

import dq.engine.NestedSql;
import dq.spark.sql.VerbatimTranslator.Origin;
import dq.sql.InferredTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExplodeBase;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.PosExplode;
import org.apache.spark.sql.catalyst.expressions.UnaryExpression;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.ResolvedHint;
import org.apache.spark.sql.catalyst.plans.logical.Sample;
import org.apache.spark.sql.catalyst.plans.logical.SetOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;

/**
 * Adds the source tables' original columns to the output of an analysed plan, through every operator that preserves
 * rows. This lets a result row keep its position in the source, and lets a value that is selected unchanged keep its
 * original text. Spark prunes the added columns that nothing uses.
 */
final class Lineage {
    /** How a plan's rows are ordered. */
    enum Order {
        /** Ordered by an ORDER BY clause. */
        STATED,
        /** In the order of the sources. */
        NATURAL,
        /** In no defined order, as after grouping. */
        NONE
    }

    /** A value that comes unchanged from a source. Its text is an SQL expression over the added columns. */
    record Kept(String text, ColumnShape shape) {}

    /** A plan with the added columns, and those of its original columns that come unchanged from a source. */
    record Traced(LogicalPlan plan, Map<ExprId, Kept> kept, Optional<Origin> origin, Order order) {
        Traced under(LogicalPlan parent) {
            return new Traced(parent.withNewChildren(CatalystPlans.seq(List.of(plan))), kept, origin, order);
        }

        Traced repeated() {
            return new Traced(
                    plan, kept, origin.map(known -> new Origin(known.table(), false, known.columns())), order);
        }
    }

    private final TypedViews views;
    private final NestedSql nesting;
    private final Set<ExprId> added = new HashSet<>();

    Lineage(TypedViews views, NestedSql nesting) {
        this.views = views;
        this.nesting = nesting;
    }

    /** Returns the plan's output columns that this class added. */
    List<Attribute> added(LogicalPlan plan) {
        return CatalystPlans.list(plan.output()).stream()
                .filter(column -> added.contains(column.exprId()))
                .toList();
    }

    Traced trace(LogicalPlan plan) {
        Optional<TypedView> view = views.at(plan);
        if (view.isPresent()) {
            return ofView(view.get(), (Project) plan.children().head());
        } else if (plan instanceof Project project) {
            return ofProject(project);
        } else if (plan instanceof Join join) {
            return ofJoin(join);
        } else if (plan instanceof org.apache.spark.sql.catalyst.plans.logical.View named) {
            return trace(named.child());
        } else if (plan instanceof Sort sort) {
            Traced rows = trace(sort.child()).under(sort);
            return new Traced(rows.plan(), rows.kept(), rows.origin(), Order.STATED);
        } else if (plan instanceof Generate generate) {
            return ofGenerate(generate).repeated();
        } else if (plan instanceof Filter
                || plan instanceof SubqueryAlias
                || plan instanceof org.apache.spark.sql.catalyst.plans.logical.Window
                || plan instanceof GlobalLimit
                || plan instanceof LocalLimit
                || plan instanceof Offset
                || plan instanceof ResolvedHint
                || plan instanceof Sample) {
            return trace(plan.children().head()).under(plan);
        }
        boolean grouped = plan instanceof Aggregate || plan instanceof Distinct || plan instanceof SetOperation;
        return new Traced(plan, Map.of(), Optional.empty(), grouped ? Order.NONE : Order.NATURAL);
    }

    private Traced ofView(TypedView view, Project typed) {
        List<NamedExpression> items = new ArrayList<>(CatalystPlans.list(typed.projectList()));
        Map<String, String> names = new LinkedHashMap<>();
        for (Attribute column : CatalystPlans.list(typed.child().output())) {
            NamedExpression copy = add(column);
            items.add(copy);
            names.put(column.name(), copy.name());
        }
        Map<ExprId, Kept> kept = new HashMap<>();
        for (Attribute column : CatalystPlans.list(typed.output())) {
            TypedView.Slot slot = views.of(column).orElseThrow().slot();
            kept.put(column.exprId(), new Kept(requireNonNull(names.get(slot.text())), slot.shape()));
        }
        return new Traced(
                new Project(CatalystPlans.seq(items), typed.child()),
                kept,
                Optional.of(new Origin(view.table(), true, names)),
                Order.NATURAL);
    }

    private NamedExpression add(Attribute column) {
        NamedExpression copy = CatalystPlans.alias(column, "dq_t" + added.size());
        added.add(copy.exprId());
        return copy;
    }

    /** Traces an explode. An exploded object's original text is looked up by its index in the array's text. */
    private Traced ofGenerate(Generate generate) {
        Traced rows = trace(generate.child());
        Optional<Kept> array = generate.generator() instanceof ExplodeBase explode
                ? kept(((UnaryExpression) explode).child(), rows.kept())
                : Optional.empty();
        if (array.filter(known -> known.shape().kind() == InferredTypes.Kind.ARRAY
                        && known.shape().parts().get(0).isNested())
                .isEmpty()) {
            return rows.under(generate);
        }
        List<Attribute> given = new ArrayList<>(CatalystPlans.list(generate.generatorOutput()));
        if (given.size() == 1) {
            given.add(
                    0,
                    CatalystPlans.alias(Literal$.MODULE$.apply((Object) 0), "dq_pos")
                            .toAttribute()
                            .withNullability(true));
        }
        LogicalPlan exploded = new Generate(
                new PosExplode(((UnaryExpression) generate.generator()).child()),
                generate.unrequiredChildIndex(),
                generate.outer(),
                generate.qualifier(),
                CatalystPlans.seq(given),
                rows.plan());
        NamedExpression place = add(given.get(0));
        List<NamedExpression> items = new ArrayList<>(CatalystPlans.list(exploded.output()));
        items.add(place);
        Map<ExprId, Kept> kept = new HashMap<>(rows.kept());
        kept.put(given.get(1).exprId(), element(array.get(), place.name()));
        return new Traced(new Project(CatalystPlans.seq(items), exploded), kept, rows.origin(), rows.order());
    }

    private Kept element(Kept array, String place) {
        return new Kept(
                "get(%s, %s)".formatted(nesting.elements(array.text()), place),
                array.shape().parts().get(0));
    }

    private Traced ofProject(Project project) {
        Traced rows = trace(project.child());
        List<NamedExpression> items = new ArrayList<>(CatalystPlans.list(project.projectList()));
        Map<ExprId, Kept> kept = new HashMap<>();
        items.forEach(item -> kept(CatalystPlans.unaliased((Expression) item), rows.kept())
                .ifPresent(value -> kept.put(item.exprId(), value)));
        items.addAll(added(rows.plan()));
        return new Traced(new Project(CatalystPlans.seq(items), rows.plan()), kept, rows.origin(), rows.order());
    }

    private Optional<Kept> kept(Expression value, Map<ExprId, Kept> known) {
        if (value instanceof GetStructField member) {
            return kept(member.child(), known).map(owner -> {
                ColumnShape shape = owner.shape().parts().get(member.ordinal());
                return new Kept(nesting.member(owner.text(), shape.name()), shape);
            });
        }
        if (value instanceof GetArrayItem item && item.ordinal() instanceof Literal place) {
            return kept(item.child(), known)
                    .map(array -> element(array, place.sql()))
                    .filter(element -> element.shape().isNested());
        }
        return value instanceof Attribute column ? Optional.ofNullable(known.get(column.exprId())) : Optional.empty();
    }

    /** Traces a join. A row's origin is its left row, unless the join can return a right row with no left row. */
    private Traced ofJoin(Join join) {
        Traced left = trace(join.left());
        boolean filters = join.joinType() instanceof LeftSemi$ || join.joinType() instanceof LeftAnti$;
        if (filters) {
            return new Traced(
                    join.withNewChildren(CatalystPlans.seq(List.of(left.plan(), join.right()))),
                    left.kept(),
                    left.origin(),
                    Order.NONE);
        }
        Traced right = trace(join.right());
        Map<ExprId, Kept> kept = new HashMap<>(left.kept());
        kept.putAll(right.kept());
        boolean led = join.joinType() instanceof InnerLike || join.joinType() instanceof LeftOuter$;
        return new Traced(
                join.withNewChildren(CatalystPlans.seq(List.of(left.plan(), right.plan()))),
                kept,
                left.repeated().origin().filter(origin -> led),
                Order.NONE);
    }
}
