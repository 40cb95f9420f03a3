package dq.spark.sql;

import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Helpers for using the Scala classes of Catalyst, Spark's query planner, from Java. */
final class CatalystPlans {
    private CatalystPlans() {}

    static <T> List<T> list(Seq<T> items) {
        return CollectionConverters.asJava(items);
    }

    static <T> Seq<T> seq(List<T> items) {
        return CollectionConverters.asScala(items).toList();
    }

    static NamedExpression alias(Expression value, String name) {
        return new Alias(value, name, NamedExpression.newExprId(), seq(List.of()), Option.empty(), seq(List.of()));
    }

    /** Returns an expression and all of its subexpressions. */
    static Stream<Expression> tree(Expression expression) {
        return Stream.concat(
                Stream.of(expression), list(expression.children()).stream().flatMap(CatalystPlans::tree));
    }

    static Expression unaliased(Expression item) {
        return item instanceof Alias alias ? alias.child() : item;
    }
}
