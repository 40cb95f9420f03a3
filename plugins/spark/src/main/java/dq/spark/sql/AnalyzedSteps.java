package dq.spark.sql;

import static java.util.Objects.requireNonNull;

import dq.spark.SparkEngine;
import dq.spark.SparkFailures;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.Dataset;

/**
 * The plan of query steps that Spark has analysed successfully. When Spark reports an error that a change to a {@link
 * TypedView} can fix, the view is changed and the analysis is repeated.
 */
record AnalyzedSteps(LogicalPlan plan, TypedViews views) {
    static AnalyzedSteps of(List<QueryStep> steps, VerbatimTranslator.Use use, SparkEngine engine) {
        Optional<AnalyzedSteps> accepted;
        do {
            accepted = attempt(steps, use, engine);
        } while (accepted.isEmpty());
        return accepted.get();
    }

    /** Analyses the steps once. Returns empty if a view has changed, so that the analysis must be repeated. */
    private static Optional<AnalyzedSteps> attempt(
            List<QueryStep> steps, VerbatimTranslator.Use use, SparkEngine engine) {
        TypedViews views = new TypedViews(engine);
        Set<TypedViews.Place> used = new LinkedHashSet<>();
        Dataset<?> answer = null;
        for (QueryStep step : steps) {
            Map<String, Dataset<?>> tables = new LinkedHashMap<>();
            for (String name : step.previous()) {
                tables.put(name, requireNonNull(answer));
            }
            step.views().forEach((name, view) -> tables.put(name, views.typed(view)));
            try {
                answer = analyse(step.sql(), tables, engine);
            } catch (AnalysisException e) {
                if (mend(step, e)) {
                    return Optional.empty();
                }
                throw step.refusal(SparkFailures.firstLine(e));
            }
            PlanInspector planInspector =
                    new PlanInspector(answer.queryExecution().analyzed(), views, step);
            used.addAll(planInspector.used);
            if (planInspector.spelledOut.stream().anyMatch(name -> step.retype(quoted(name)))) {
                return Optional.empty();
            }
        }
        LogicalPlan plan = requireNonNull(answer).queryExecution().analyzed();
        if (use == VerbatimTranslator.Use.METRICS) {
            CatalystPlans.list(plan.output()).forEach(column -> views.of(column).ifPresent(used::add));
        }
        if (used.stream().filter(place -> place.view().read(place.slot())).count() > 0) {
            return Optional.empty();
        }
        used.forEach(place -> place.view().warn(place.slot()));
        return Optional.of(new AnalyzedSteps(plan, views));
    }

    /** Analyses the SQL. Parsing it as a query rules out commands, which Spark would run immediately. */
    private static Dataset<?> analyse(String sql, Map<String, Dataset<?>> tables, SparkEngine engine)
            throws AnalysisException {
        try {
            tables.forEach((name, table) -> table.createOrReplaceTempView(quoted(name)));
            return Dataset.ofRows(
                    engine.session, engine.session.sessionState().sqlParser().parseQuery(sql));
        } finally {
            tables.keySet().forEach(engine::drop);
        }
    }

    private static String quoted(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    private static boolean mend(QueryStep step, AnalysisException objection) {
        Map<String, String> details = objection.getMessageParameters();
        UnaryOperator<String> detail = key -> details.getOrDefault(key, "");
        return switch (String.valueOf(objection.getCondition()).replaceFirst("\\..*", "")) {
            case "TABLE_OR_VIEW_NOT_FOUND" -> throw step.unknownTable(detail.apply("relationName"));
            case "UNRESOLVED_COLUMN" -> step.addMissingColumn(detail.apply("objectName"));
            case "UNRESOLVED_USING_COLUMN_FOR_JOIN" -> step.addMissingColumn(detail.apply("colName"));
            case "FIELD_NOT_FOUND" -> step.addMissingMember(detail.apply("fieldName"), detail.apply("fields"));
            case "INVALID_EXTRACT_BASE_FIELD_TYPE" -> step.retype(detail.apply("base"));
            case "DATATYPE_MISMATCH" -> step.retype(details.getOrDefault("inputSql", detail.apply("sqlExpr")));
            default -> false;
        };
    }
}
