package dq.sql.parse;

import dq.Spelling;
import dq.sql.function.Aggregates;
import dq.sql.parse.Expr.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.AnalyticType;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.WindowDefinition;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.statement.select.OrderByElement;
import org.jspecify.annotations.Nullable;

/** Reads sort keys, and function calls that have {@code OVER} or {@code FILTER}. */
final class WindowReader {
    private final SqlParser parser;

    WindowReader(SqlParser parser) {
        this.parser = parser;
    }

    Expr read(AnalyticExpression node) {
        String name = Spelling.fold(node.getName());
        if (!Aggregates.has(name)) {
            throw InvalidSqlException.unsupported("the function " + name + " with OVER or FILTER");
        }
        boolean windowed = node.getType() == AnalyticType.OVER;
        if ((!windowed && node.getType() != AnalyticType.FILTER_ONLY)
                || node.isUnique()
                || node.getKeep() != null
                || node.getHavingClause() != null
                || node.getLimit() != null
                || !SqlParser.all(node.getFuncOrderBy()).isEmpty()
                || !SqlParser.all(node.getKeywordArguments()).isEmpty()) {
            throw parser.unsupported(node);
        }
        List<Expression> arguments = Stream.of(node.getExpression(), node.getOffset(), node.getDefaultValue())
                .filter(Objects::nonNull)
                .toList();
        return new Expr.Aggregate(
                new Call(name, parser.expressions.arguments(name, arguments)),
                node.isDistinct(),
                node.getNullHandling() == Function.NullHandling.IGNORE_NULLS || node.isIgnoreNullsOutside(),
                parser.expressions.readIfAny(node.getFilterExpression()),
                windowed ? over(node) : null);
    }

    private Expr.Over over(AnalyticExpression node) {
        WindowDefinition window =
                node.getWindowName() == null ? node.getWindowDefinition() : parser.selects.window(node.getWindowName());
        ExpressionList<?> partition = window.getPartitionExpressionList();
        String frame = window.getWindowElement() == null
                ? ""
                : window.getWindowElement().toString().strip().replaceAll("\\s+", " ");
        String bound = "((UNBOUNDED|[0-9]+) (PRECEDING|FOLLOWING)|CURRENT ROW)";
        if (!frame.matches("|(ROWS|RANGE) (%1$s|BETWEEN %1$s AND %1$s)".formatted(bound))) {
            throw parser.unsupported(frame);
        }
        return new Expr.Over(parser.expressions.readAll(partition), sorts(window.getOrderByElements()), frame);
    }

    /** Reads sort keys. By default nulls sort as the least value, as in Spark. */
    List<Expr.Sort> sorts(@Nullable List<OrderByElement> nodes) {
        List<Expr.Sort> sorts = new ArrayList<>();
        for (OrderByElement node : SqlParser.all(nodes)) {
            if (node.getWithFill() != null || node.isMysqlWithRollup()) {
                throw parser.unsupported(node);
            }
            boolean nullsFirst = node.getNullOrdering() == null
                    ? node.isAsc()
                    : node.getNullOrdering() == OrderByElement.NullOrdering.NULLS_FIRST;
            sorts.add(new Expr.Sort(
                    parser.expressions.read(node.getExpression()),
                    (node.isAsc() ? "ASC" : "DESC") + (nullsFirst ? " NULLS FIRST" : " NULLS LAST")));
        }
        return sorts;
    }
}
