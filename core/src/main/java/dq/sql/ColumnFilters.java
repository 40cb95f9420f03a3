package dq.sql;

import static java.util.Objects.requireNonNull;

import dq.engine.Row;
import dq.engine.duckdb.DuckDb;
import dq.sql.analyze.ExprTranslator;
import dq.sql.analyze.TranslationContext;
import dq.sql.parse.Expr;
import dq.sql.type.SqlType;
import dq.sql.type.TypedExpr;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Rewrites a condition as a {@link ColumnFilter}. What does not depend on the row is computed by the embedded engine. */
record ColumnFilters(String source, DuckDb database, TranslationContext translation) {
    private static final Map<String, String> NEGATED =
            Map.of("=", "<>", "<>", "=", "<", ">=", "<=", ">", ">", "<=", ">=", "<");

    ColumnFilter of(Expr test, boolean negated) {
        List<Expr> operands = test.children();
        String name = test instanceof Expr.Call call ? call.name() : "";
        Optional<ColumnFilter> simple = switch (name) {
            case "not" -> Optional.of(of(operands.get(0), !negated));
            case "and", "or" ->
                Optional.of(
                        joined(name.equals("and") != negated, operands.stream().map(part -> of(part, negated))));
            case "in" ->
                Optional.of(joined(
                        negated,
                        operands.stream()
                                .skip(1)
                                .map(value -> of(new Expr.Call("=", List.of(operands.get(0), value)), negated))));
            case "isnull" -> column(operands.get(0)).map(column -> new ColumnFilter.NullTest(column, !negated));
            case "=", "<>", "<", "<=", ">", ">=" -> {
                String operator = negated ? requireNonNull(NEGATED.get(name)) : name;
                String mirrored = operator.equals("<>")
                        ? operator
                        : operator.contains("<") ? operator.replace('<', '>') : operator.replace('>', '<');
                yield comparison(operands.get(0), operator, operands.get(1))
                        .or(() -> comparison(operands.get(1), mirrored, operands.get(0)));
            }
            default ->
                column(test)
                        .map(column -> new ColumnFilter.Comparison(
                                column, "=", SqlType.Plain.BOOLEAN, String.valueOf(!negated)));
        };
        return simple.orElse(new ColumnFilter.Other(test.label()));
    }

    private static ColumnFilter joined(boolean all, Stream<ColumnFilter> parts) {
        return all ? new ColumnFilter.All(parts.toList()) : new ColumnFilter.Any(parts.toList());
    }

    private Optional<String> column(Expr expr) {
        return expr instanceof Expr.Name name
                        && (name.parts().size() == 1
                                || (name.parts().size() == 2
                                        && name.parts().get(0).equalsIgnoreCase(source)))
                ? Optional.of(name.label())
                : Optional.empty();
    }

    private Optional<ColumnFilter> comparison(Expr column, String operator, Expr value) {
        if (column(column).isEmpty() || value.has(part -> part instanceof Expr.Name || part instanceof Expr.Subquery)) {
            return Optional.empty();
        }
        TypedExpr constant = ExprTranslator.constant(value, translation);
        List<Row> answer = new ArrayList<>();
        database.query("SELECT CAST(" + constant.sql() + " AS VARCHAR)", answer::add);
        return Optional.ofNullable(answer.get(0).text(0))
                .map(text -> new ColumnFilter.Comparison(column.label(), operator, constant.type(), text));
    }
}
