package dq.spark.sql;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.apache.spark.sql.catalyst.expressions.CurrentDate;
import org.apache.spark.sql.catalyst.expressions.CurrentTimestampLike;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.LocalTimestamp;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.PartialFunction;

/** Replaces Spark's current-time functions with the time of the run, so that every query sees the same time. */
final class FixedClockRewriter {
    private FixedClockRewriter() {}

    static LogicalPlan stopped(LogicalPlan plan, Instant now) {
        return plan.transformAllExpressionsWithSubqueries(
                PartialFunction.fromFunction(expression -> at(expression, now)));
    }

    private static Expression at(Expression expression, Instant now) {
        if (expression instanceof CurrentDate) {
            return Literal$.MODULE$.apply((Object) LocalDate.ofInstant(now, ZoneOffset.UTC));
        } else if (expression instanceof LocalTimestamp) {
            return Literal$.MODULE$.apply((Object) LocalDateTime.ofInstant(now, ZoneOffset.UTC));
        }
        return expression instanceof CurrentTimestampLike ? Literal$.MODULE$.apply((Object) now) : expression;
    }
}
