package dq.sql.analyze;

import static dq.sql.type.SqlType.Plain.BIGINT;
import static dq.sql.type.SqlType.Plain.BOOLEAN;
import static dq.sql.type.SqlType.Plain.DATE;
import static dq.sql.type.SqlType.Plain.STRING;
import static dq.sql.type.SqlType.Plain.TIMESTAMP;

import dq.Words;
import dq.sql.function.Aggregates;
import dq.sql.function.Arguments;
import dq.sql.function.ArrayFunctions;
import dq.sql.function.CommonSubexpressions;
import dq.sql.function.Functions;
import dq.sql.function.TimePatterns;
import dq.sql.parse.Expr;
import dq.sql.parse.Expr.Call;
import dq.sql.parse.InvalidSqlException;
import dq.sql.parse.Names;
import dq.sql.parse.Select;
import dq.sql.type.Casts;
import dq.sql.type.Coercion;
import dq.sql.type.TextCasts;
import dq.sql.type.TypedExpr;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives an expression the type that Spark would, and translates it to DuckDB's SQL. Immutable. */
public final class ExprTranslator {
    /** Calls whose operands are not factored out, because they are evaluated lazily or a join hashes on them. */
    private static final Pattern UNSHARED = Pattern.compile("case|if|coalesce|nvl|ifnull|and|or|not|[<=>]+");

    private final TranslationContext translation;
    private final Scope scope;
    private final @Nullable GroupByStep groups;

    /** The columns that order the rows, or null where window functions cannot be used. */
    private final @Nullable List<String> order;

    /** Creates a translator for expressions over a single row, without aggregates or window functions. */
    ExprTranslator(TranslationContext translation, Scope scope) {
        this(translation, scope, null, null);
    }

    ExprTranslator(
            TranslationContext translation, Scope scope, @Nullable GroupByStep groups, @Nullable List<String> order) {
        this.translation = translation;
        this.scope = scope;
        this.groups = groups;
        this.order = order;
    }

    public TypedExpr condition(Expr expr) {
        return Coercion.implicit(value(expr), BOOLEAN, "a condition");
    }

    /** Translates an expression that names no column. */
    public static TypedExpr constant(Expr expr, TranslationContext translation) {
        return new ExprTranslator(translation, Scope.NONE).value(expr);
    }

    TypedExpr value(Expr expr) {
        return rawValue(expr).read();
    }

    /** Translates an expression, but leaves a source's value as raw text in case it is only passed through. */
    TypedExpr rawValue(Expr expr) {
        Optional<TypedExpr> key = groups == null ? Optional.empty() : groups.key(expr);
        if (key.isPresent()) {
            return key.get();
        } else if (expr instanceof Expr.Name name) {
            return scope.resolve(name.parts());
        } else if (expr instanceof Expr.Literal literal) {
            return literal.value();
        } else if (expr instanceof Call call) {
            return call(call);
        } else if (expr instanceof Expr.Cast cast) {
            return CommonSubexpressions.once(
                    List.of(value(cast.value())), values -> Casts.cast(values.get(0), cast.type()));
        } else if (expr instanceof Expr.Member member) {
            return NestedAccess.member(rawValue(member.owner()), member.label());
        } else if (expr instanceof Expr.Aggregate aggregate) {
            return aggregate(aggregate);
        } else if (expr instanceof Expr.Subquery subquery) {
            return subquery(subquery);
        }
        throw new InvalidSqlException(Words.quoted(expr.label()) + " cannot stand here");
    }

    /** Translates expressions that are used to group rows or to tell them apart. */
    List<TypedExpr> keys(List<Expr> exprs) {
        return exprs.stream().map(expr -> rawValue(expr).asKey()).toList();
    }

    private List<TypedExpr> values(List<Expr> exprs) {
        return exprs.stream().map(this::value).toList();
    }

    private TypedExpr call(Call call) {
        String name = call.name();
        if (Select.Exploded.isGenerator(name)) {
            throw new InvalidSqlException(name + " must be a whole item of SELECT, or follow LATERAL VIEW");
        } else if (Functions.OVER_ELEMENTS.contains(name)) {
            return overElements(call);
        } else if (Functions.readsClock(name, call.children().size())) {
            TypedExpr now =
                    Casts.timestamp(TypedExpr.literal(BIGINT, Long.toString(TimePatterns.micros(translation.now))));
            return name.equals("unix_timestamp")
                    ? Casts.seconds(now)
                    : Casts.cast(now, name.equals("current_date") ? DATE : TIMESTAMP);
        }
        List<TypedExpr> arguments = values(call.children());
        if (name.matches("[<=>]+")) {
            warnIfNeverTrue(call, arguments);
        }
        return UNSHARED.matcher(name).matches()
                ? Functions.call(name, arguments)
                : CommonSubexpressions.once(arguments, shared -> Functions.call(name, shared));
    }

    /** Warns when a number is compared with text such as 'n/a', as the user may not know the column's type. */
    private void warnIfNeverTrue(Call comparison, List<TypedExpr> sides) {
        for (int i = 0; i < 2; i++) {
            String text = sides.get(i).constant();
            if (text != null
                    && sides.get(i).is(STRING)
                    && sides.get(1 - i).type().numeric()
                    && TextCasts.toDouble(text) == null) {
                translation.warn(comparison.children().get(1 - i).label() + " is a number, so comparing it with "
                        + Words.quoted(text)
                        + " gives null; to compare text, declare the column a string under the source's types");
            }
        }
    }

    private TypedExpr overElements(Call call) {
        if (call.children().size() != 2 || !(call.children().get(1) instanceof Expr.Lambda lambda)) {
            throw new InvalidSqlException(
                    call.name() + " takes an array and a lambda, as in " + call.name() + "(prices, x -> x > 0)");
        }
        TypedExpr array = new Arguments(call.name(), values(call.children().subList(0, 1))).array(0);
        TypedExpr element = new TypedExpr(translation.newAlias(), ArrayFunctions.element(array), null);
        Scope inner = scope.under(Scope.Lookup.of(
                name -> Optional.of(element).filter(found -> Names.same(name, lambda.parameter()))));
        TypedExpr body = new ExprTranslator(translation, inner, groups == null ? null : groups.withoutKeys(), null)
                .value(lambda.body());
        return ArrayFunctions.overElements(call.name(), array, element.sql(), body);
    }

    private TypedExpr aggregate(Expr.Aggregate aggregate) {
        String name = aggregate.call().name();
        Expr.Over over = aggregate.over();
        if (Aggregates.RANKING.contains(name) && (over == null || over.order().isEmpty())) {
            throw new InvalidSqlException(name + " needs OVER (ORDER BY …)");
        }
        if (over == null) {
            if (groups == null) {
                throw new InvalidSqlException("the aggregate " + name
                        + " cannot stand here; put it in a subquery, as in (SELECT " + name + "(…) FROM this)");
            }
            return groups.aggregate(aggregate);
        }
        if (order == null) {
            throw new InvalidSqlException(
                    name + " with OVER can stand only in SELECT and ORDER BY; put it in a subquery");
        }
        ExprTranslator operands = new ExprTranslator(translation, scope, groups, null);
        return operands.apply(aggregate, operands.window(name, over, order), List.of());
    }

    /** Translates an aggregate call, using this translator for its operands. */
    TypedExpr apply(Expr.Aggregate aggregate, String over, List<String> rowOrder) {
        List<TypedExpr> filters =
                Stream.ofNullable(aggregate.filter()).map(this::condition).toList();
        List<Expr> operands = aggregate.call().children();
        boolean countsValues = aggregate.distinct() && aggregate.call().name().equals("count");
        return new Aggregates(
                        aggregate,
                        countsValues ? keys(operands) : values(operands),
                        filters,
                        over,
                        String.join(", ", rowOrder))
                .translate();
    }

    private String window(String function, Expr.Over over, List<String> rowOrder) {
        List<String> sorts = new ArrayList<>();
        over.order().forEach(sort -> sorts.add(value(sort.key()).sql() + " " + sort.direction()));
        // The source's row order breaks ties where they matter, and applies where no order is given.
        boolean whole = over.order().isEmpty()
                && over.frame().isEmpty()
                && function.matches("(first|last)(_value)?|collect_list|array_agg");
        if (whole || over.frame().startsWith("ROWS") || function.matches("row_number|ntile|lag|lead")) {
            sorts.addAll(rowOrder);
        }
        return " OVER (%s%s %s)"
                .formatted(
                        over.partition().isEmpty() ? "" : "PARTITION BY " + TypedExpr.list(keys(over.partition())),
                        sorts.isEmpty() ? "" : " ORDER BY " + String.join(", ", sorts),
                        whole ? "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING" : over.frame());
    }

    private TypedExpr subquery(Expr.Subquery subquery) {
        Relation.Derived query = translation.query(subquery.query(), scope);
        if (subquery.use() == Expr.Use.EXISTS) {
            return TypedExpr.raw(BOOLEAN, "EXISTS " + query.sql());
        }
        List<TypedExpr> columns = query.values(1);
        if (columns.size() != 1) {
            throw new InvalidSqlException("a subquery here must give one column, not " + columns.size());
        }
        TypedExpr column = columns.get(0).read();
        if (subquery.use() == Expr.Use.SCALAR) {
            return TypedExpr.raw(column.type(), "SELECT " + column.sql() + " FROM " + query.sql());
        }
        List<TypedExpr> sides = Coercion.unified(
                Coercion.verbatim(List.of(value(subquery.children().get(0)), column)), "IN");
        return TypedExpr.raw(
                BOOLEAN,
                "%s IN (SELECT %s FROM %s)"
                        .formatted(sides.get(0).sql(), sides.get(1).sql(), query.sql()));
    }
}
