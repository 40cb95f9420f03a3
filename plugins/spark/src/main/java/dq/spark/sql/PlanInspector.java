package dq.spark.sql;

import dq.UsageException;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CallMethodViaReflection;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Exists;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.TryReflect;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.plans.logical.ScriptTransformation;
import org.apache.spark.sql.catalyst.plans.logical.SetOperation;
import org.apache.spark.sql.catalyst.plans.logical.UnionBase;
import org.apache.spark.sql.catalyst.plans.logical.UnionLoopRef;
import org.apache.spark.sql.types.StringType;

/** Walks a step's analysed plan, rejects access to anything but the views, and finds the columns that are used. */
final class PlanInspector {
    /** The leaf plans that are allowed because they read no outside data. */
    private static final Set<Class<?>> CONSTANTS =
            Set.of(OneRowRelation.class, LocalRelation.class, Range.class, CTERelationRef.class, UnionLoopRef.class);

    /** The columns whose values the SQL uses, as opposed to selecting them unchanged. */
    final Set<TypedViews.Place> used = new LinkedHashSet<>();

    /** The names of the arrays and objects that are cast to a string. */
    final Set<String> spelledOut = new LinkedHashSet<>();

    private final TypedViews views;
    private final QueryStep step;

    PlanInspector(LogicalPlan plan, TypedViews views, QueryStep step) {
        this.views = views;
        this.step = step;
        walk(plan);
    }

    private void walk(LogicalPlan plan) {
        if (views.at(plan).isPresent()) {
            return;
        }
        if (plan instanceof ScriptTransformation) {
            throw outside("TRANSFORM … USING");
        } else if (plan.children().isEmpty()
                && !CONSTANTS.contains(plan.getClass())
                && !plan.nodeName().equals("ResolvedInlineTable")) {
            throw outside("this table or table function");
        }
        for (Expression expression : CatalystPlans.list(plan.expressions())) {
            if (!(plan instanceof Project && CatalystPlans.unaliased(expression) instanceof Attribute)) {
                CatalystPlans.tree(expression).forEach(this::inspect);
            }
        }
        boolean wholeRows = plan instanceof Distinct || plan instanceof UnionBase || plan instanceof SetOperation;
        for (LogicalPlan child : CatalystPlans.list(plan.children())) {
            if (wholeRows) {
                CatalystPlans.list(child.output()).forEach(this::inspect);
            }
            walk(child);
        }
    }

    private void inspect(Expression expression) {
        if (expression instanceof Attribute column) {
            views.of(column).ifPresent(used::add);
        } else if (expression instanceof OuterReference outer) {
            inspect(outer.toAttribute());
        } else if (expression instanceof SubqueryExpression subquery) {
            LogicalPlan inner = subquery.plan();
            if (!(subquery instanceof Exists)) {
                CatalystPlans.list(inner.output()).forEach(this::inspect);
            }
            walk(inner);
        } else if (expression instanceof Cast cast
                && cast.dataType() instanceof StringType
                && cast.child() instanceof Attribute column) {
            views.of(column)
                    .filter(place -> place.slot().shape().isNested())
                    .ifPresent(place -> spelledOut.add(place.slot().shape().name()));
        } else if (expression instanceof CallMethodViaReflection || expression instanceof TryReflect) {
            throw outside("a call of a Java method");
        }
    }

    private UsageException outside(String what) {
        return step.refusal("a rule's SQL can read only the job's sources, so " + what + " is not allowed");
    }
}
