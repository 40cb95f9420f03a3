package dq.sql.parse;

import static dq.sql.type.SqlType.Plain.BOOLEAN;

import dq.Spelling;
import dq.sql.function.Aggregates;
import dq.sql.function.Functions;
import dq.sql.parse.Expr.Call;
import dq.sql.type.TypedExpr;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.ArrayConstructor;
import net.sf.jsqlparser.expression.ArrayExpression;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.DateUnitExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExtractExpression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.LambdaExpression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.RowGetExpression;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TimeKeyExpression;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ExistsExpression;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import org.jspecify.annotations.Nullable;

/** Converts JSqlParser's expressions to {@link Expr}, and rejects every kind that is not handled here. */
final class ExprReader {
    private static final Set<String> OPERATORS =
            Set.of("+", "-", "*", "/", "%", "div", "||", "=", "<>", "!=", "<", "<=", ">", ">=", "<=>", "and", "or");
    private static final Set<String> CONVERSIONS =
            Set.of("string", "tinyint", "smallint", "float", "int", "bigint", "double", "boolean", "date", "timestamp");

    private final SqlParser parser;

    ExprReader(SqlParser parser) {
        this.parser = parser;
    }

    List<Expr> readAll(@Nullable Collection<? extends Expression> nodes) {
        return SqlParser.<Expression>all(nodes).stream().map(this::read).toList();
    }

    @Nullable
    Expr readIfAny(@Nullable Expression node) {
        return node == null ? null : read(node);
    }

    Expr read(Expression node) {
        if (node instanceof Column column) {
            return column(column);
        } else if (node instanceof ParenthesedExpressionList<?> list && list.size() == 1) {
            return read(list.get(0));
        } else if (node instanceof Function function) {
            return function(function);
        } else if (node instanceof AnalyticExpression analytic) {
            return new WindowReader(parser).read(analytic);
        } else if (node instanceof ParenthesedSelect select) {
            return new Expr.Subquery(Expr.Use.SCALAR, List.of(), parser.selects.read(select));
        } else if (node instanceof CastExpression cast) {
            return cast(cast);
        } else if (node instanceof CaseExpression choice) {
            return choice(choice);
        } else if (node instanceof TrimFunction trim && trim.getExpression() != null) {
            return trim(trim);
        } else if (node instanceof ExtractExpression extract) {
            return new Call(
                    "extract", new Expr.Literal(TypedExpr.text(extract.getName())), read(extract.getExpression()));
        } else if (node instanceof ArrayExpression element && element.getIndexExpression() != null) {
            return element(read(element.getObjExpression()), element.getIndexExpression());
        } else if (node instanceof RowGetExpression member) {
            return new Expr.Member(read(member.getExpression()), parser.text.name(member.getColumnName()));
        } else if (node instanceof LambdaExpression lambda
                && lambda.getIdentifiers().size() == 1) {
            return new Expr.Lambda(parser.text.name(lambda.getIdentifiers().get(0)), read(lambda.getExpression()));
        } else if (node instanceof TimeKeyExpression key) {
            String name = key.getStringValue().replace("()", "");
            return name.matches("(?i)current") ? name(List.of(name)) : call(Spelling.fold(name), List.of());
        } else if (node instanceof DateUnitExpression unit) {
            return name(List.of(Spelling.fold(unit.toString())));
        }
        return literal(node).<Expr>map(Expr.Literal::new).orElseGet(() -> operator(node));
    }

    private Optional<TypedExpr> literal(Expression node) {
        if (node instanceof NullValue) {
            return Optional.of(TypedExpr.NULL);
        } else if (node instanceof BooleanValue flag) {
            return Optional.of(TypedExpr.literal(BOOLEAN, Boolean.toString(flag.getValue())));
        } else if (node instanceof StringValue string && string.getPrefix() == null) {
            return Optional.of(TypedExpr.text(parser.text.string(string.getValue())));
        } else if (node instanceof DateTimeLiteralExpression time) {
            return Optional.of(Literals.time(
                    Literals.type(time.getType().name()),
                    parser.text.string(time.getValue().replace("'", ""))));
        }
        Expression digits =
                node instanceof SignedExpression signed && signed.getSign() == '-' ? signed.getExpression() : node;
        return digits instanceof LongValue || digits instanceof DoubleValue
                ? Optional.of(Literals.number(node.toString()))
                : Optional.empty();
    }

    private Expr operator(Expression node) {
        if (node instanceof NotExpression not) {
            return new Call("not", read(not.getExpression()));
        } else if (node instanceof SignedExpression signed && signed.getSign() != '~') {
            return new Call(signed.getSign() == '-' ? "negative" : "positive", read(signed.getExpression()));
        } else if (node instanceof IsNullExpression test) {
            return not(test.isNot() || test.isUseNotNull(), new Call("isnull", read(test.getLeftExpression())));
        } else if (node instanceof IsBooleanExpression test) {
            return not(test.isNot(), new Call(test.isTrue() ? "is true" : "is false", read(test.getLeftExpression())));
        } else if (node instanceof IsDistinctExpression test) {
            return not(!test.isNot(), new Call("<=>", operands(test)));
        } else if (node instanceof Between range && !range.isUsingSymmetric()) {
            Expr value = read(range.getLeftExpression());
            return not(
                    range.isNot(),
                    new Call(
                            "and",
                            new Call(">=", value, read(range.getBetweenExpressionStart())),
                            new Call("<=", value, read(range.getBetweenExpressionEnd()))));
        } else if (node instanceof InExpression in) {
            return not(in.isNot(), in(in));
        } else if (node instanceof ExistsExpression exists) {
            return not(exists.isNot(), exists(exists));
        } else if (node instanceof LikeExpression like && !like.isUseBinary()) {
            List<Expr> operands = new ArrayList<>(operands(like));
            Optional.ofNullable(like.getEscape()).ifPresent(escape -> operands.add(read(escape)));
            return not(like.isNot(), call(Spelling.fold(like.getLikeKeyWord().name()), operands));
        } else if (node instanceof BinaryExpression binary
                && OPERATORS.contains(Spelling.fold(binary.getStringExpression()))
                && !node.toString().contains("(+)")) {
            String symbol = Spelling.fold(binary.getStringExpression());
            return new Call(symbol.equals("!=") ? "<>" : symbol.equals("||") ? "concat" : symbol, operands(binary));
        }
        throw parser.unsupported(node);
    }

    private List<Expr> operands(BinaryExpression node) {
        return List.of(read(node.getLeftExpression()), read(node.getRightExpression()));
    }

    private static Expr not(boolean negated, Expr value) {
        return negated ? new Call("not", value) : value;
    }

    private Expr in(InExpression in) {
        List<Expr> operands = new ArrayList<>(List.of(read(in.getLeftExpression())));
        if (in.getRightExpression() instanceof ParenthesedSelect select) {
            return new Expr.Subquery(Expr.Use.IN, operands, parser.selects.read(select));
        }
        if (!(in.getRightExpression() instanceof ParenthesedExpressionList<?> list)) {
            throw parser.unsupported(in);
        }
        operands.addAll(readAll(list));
        return new Call("in", operands);
    }

    private Expr exists(ExistsExpression exists) {
        if (exists.getRightExpression() instanceof ParenthesedSelect select) {
            return new Expr.Subquery(Expr.Use.EXISTS, List.of(), parser.selects.read(select));
        }
        if (exists.getRightExpression() instanceof ParenthesedExpressionList<?> list) {
            return new Call("exists", readAll(list));
        }
        throw parser.unsupported(exists);
    }

    private Expr column(Column column) {
        Expr value = name(parts(column));
        ArrayConstructor index = column.getArrayConstructor();
        if (index != null && index.getExpressions().size() != 1) {
            throw parser.unsupported(column);
        }
        return index == null ? value : element(value, index.getExpressions().get(0));
    }

    List<String> parts(Column column) {
        List<String> parts = new ArrayList<>(column.getTable() == null ? List.of() : parts(column.getTable()));
        parts.add(parser.text.name(column.getColumnName()));
        return parts;
    }

    List<String> parts(net.sf.jsqlparser.schema.Table table) {
        List<String> parts = new ArrayList<>();
        for (String part : table.getNameParts()) {
            if (part == null || part.isEmpty()) {
                throw parser.unsupported(table);
            }
            parts.add(0, parser.text.name(part));
        }
        return parts;
    }

    private Expr name(List<String> parts) {
        if (parts.size() == 1 && Spelling.fold(parts.get(0)).matches("current_(date|timestamp)")) {
            return new Call(Spelling.fold(parts.get(0)));
        }
        parser.references.add(parts);
        return new Expr.Name(parts);
    }

    private Expr element(Expr owner, Expression index) {
        return index instanceof StringValue key
                ? new Expr.Member(owner, parser.text.string(key.getValue()))
                : new Call("get", owner, read(index));
    }

    private Expr cast(CastExpression cast) {
        if (cast.getColDataType() == null || cast.getFormat() != null) {
            throw parser.unsupported(cast);
        }
        // try_cast is stricter than cast: it does not accept '1.5' as an int.
        if (cast.keyword != null && !Spelling.fold(cast.keyword).matches("(try_)?cast")) {
            throw InvalidSqlException.unsupported("the function " + Spelling.fold(cast.keyword));
        }
        Expr value = read(cast.getLeftExpression());
        Expr converted =
                new Expr.Cast(value, Literals.type(cast.getColDataType().toString()));
        return "try_cast".equalsIgnoreCase(cast.keyword) ? new Call("try_cast", value, converted) : converted;
    }

    private Expr choice(CaseExpression choice) {
        Expr subject = readIfAny(choice.getSwitchExpression());
        List<Expr> operands = new ArrayList<>();
        for (WhenClause when : choice.getWhenClauses()) {
            Expr test = read(when.getWhenExpression());
            operands.add(subject == null ? test : new Call("=", subject, test));
            operands.add(read(when.getThenExpression()));
        }
        operands.add(
                Objects.requireNonNullElse(readIfAny(choice.getElseExpression()), new Expr.Literal(TypedExpr.NULL)));
        return new Call("case", operands);
    }

    private Expr trim(TrimFunction trim) {
        String name = trim.getTrimSpecification() == TrimFunction.TrimSpecification.LEADING
                ? "ltrim"
                : trim.getTrimSpecification() == TrimFunction.TrimSpecification.TRAILING ? "rtrim" : "trim";
        return new Call(
                name,
                Stream.of(trim.getExpression(), trim.getFromExpression())
                        .filter(Objects::nonNull)
                        .map(this::read)
                        .toList());
    }

    private Expr function(Function function) {
        Function known = new Function();
        known.setName(function.getMultipartName());
        known.setParameters(function.getParameters());
        known.setNamedParameters(function.getNamedParameters());
        known.setDistinct(function.isDistinct());
        known.setNullHandling(function.getNullHandling());
        known.setIgnoreNullsOutside(function.isIgnoreNullsOutside());
        Column member = function.getAttributeColumn();
        if (member != null) {
            known.setAttribute(member);
        }
        parser.requireSame(function, known);
        String name = Spelling.fold(parser.text.name(function.getName()));
        boolean ignoreNulls = function.getNullHandling() == Function.NullHandling.IGNORE_NULLS;
        if (function.getNamedParameters() != null && !name.matches("substr(ing)?|position")) {
            throw parser.unsupported(function);
        }
        List<Expr> arguments = arguments(
                name,
                SqlParser.all(
                        function.getNamedParameters() != null
                                ? function.getNamedParameters()
                                : function.getParameters()));
        if (Aggregates.has(name)) {
            return members(
                    new Expr.Aggregate(new Call(name, arguments), function.isDistinct(), ignoreNulls, null, null),
                    member);
        }
        Expr value = call(name, arguments);
        if (function.isDistinct() || ignoreNulls) {
            throw parser.unsupported(function);
        }
        return members(value, member);
    }

    private Expr members(Expr owner, @Nullable Column path) {
        Expr value = owner;
        if (path != null) {
            for (String part : parts(path)) {
                value = new Expr.Member(value, part);
            }
            ArrayConstructor index = path.getArrayConstructor();
            return index == null ? value : element(value, index.getExpressions().get(0));
        }
        return value;
    }

    List<Expr> arguments(String function, List<Expression> nodes) {
        return function.equals("count")
                        && nodes.size() == 1
                        && nodes.get(0).toString().equals("*")
                ? List.of(new Expr.Literal(TypedExpr.integer(1)))
                : readAll(nodes);
    }

    private Expr call(String name, List<Expr> arguments) {
        if (name.equals(SqlPreprocessor.INTERVAL) && arguments.size() == 1) {
            return new Expr.Literal(Literals.interval(arguments.get(0).label()));
        }
        if (CONVERSIONS.contains(name) && arguments.size() == 1) {
            return new Expr.Cast(arguments.get(0), Literals.type(name));
        }
        if (name.equals("timestampdiff") && arguments.size() == 3 && arguments.get(0) instanceof Expr.Name unit) {
            return new Call(name, new Expr.Literal(TypedExpr.text(unit.label())), arguments.get(1), arguments.get(2));
        }
        if (!Select.Exploded.isGenerator(name) && !Functions.has(name)) {
            throw InvalidSqlException.unsupported("the function " + name);
        }
        return new Call(name, arguments);
    }
}
