package dq.sql;

import static dq.sql.SqlType.Plain.BIGINT;
import static dq.sql.SqlType.Plain.BOOLEAN;
import static dq.sql.SqlType.Plain.DATE;
import static dq.sql.SqlType.Plain.STRING;
import static dq.sql.SqlType.Plain.TIMESTAMP;

import dq.Words;
import dq.sql.Expr.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Types an expression as Spark does, and writes it for DuckDB. Immutable. */
final class ExprTranslator {
    /** These decide which operands are computed at all, or are what a join hashes on. */
    private static final Pattern UNSHARED = Pattern.compile("case|if|coalesce|nvl|ifnull|and|or|not|[<=>]+");

    private final Translation translation;
    private final Scope scope;
    private final @Nullable Groups groups;

    /** The order of the rows; null where window functions cannot be used. */
    private final @Nullable List<String> order;

    /** For an expression over one row. */
    ExprTranslator(Translation translation, Scope scope) {
        this(translation, scope, null, null);
    }

    ExprTranslator(Translation translation, Scope scope, @Nullable Groups groups, @Nullable List<String> order) {
        this.translation = translation;
        this.scope = scope;
        this.groups = groups;
        this.order = order;
    }

    Typed condition(Expr expr) {
        return Coercion.implicit(value(expr), BOOLEAN, "a condition");
    }

    Typed value(Expr expr) {
        return unread(expr).read();
    }

    /** A source's value stays its text, in case it is only handed on. */
    Typed unread(Expr expr) {
        Optional<Typed> key = groups == null ? Optional.empty() : groups.key(expr);
        if (key.isPresent()) {
            return key.get();
        } else if (expr instanceof Expr.Name name) {
            return scope.resolve(name.parts());
        } else if (expr instanceof Expr.Literal literal) {
            return literal.value();
        } else if (expr instanceof Call call) {
            return call(call);
        } else if (expr instanceof Expr.Cast cast) {
            return Sharing.once(List.of(value(cast.value())), values -> Casts.cast(values.get(0), cast.type()));
        } else if (expr instanceof Expr.Member member) {
            return Nested.member(unread(member.owner()), member.label());
        } else if (expr instanceof Expr.Aggregate aggregate) {
            return aggregate(aggregate);
        } else if (expr instanceof Expr.Subquery subquery) {
            return subquery(subquery);
        }
        throw new Refusal(Words.quoted(expr.label()) + " cannot stand here");
    }

    /** The values by which rows are grouped or told apart. */
    List<Typed> keys(List<Expr> exprs) {
        return exprs.stream().map(expr -> unread(expr).asKey()).toList();
    }

    private List<Typed> values(List<Expr> exprs) {
        return exprs.stream().map(this::value).toList();
    }

    private Typed call(Call call) {
        String name = call.name();
        if (Select.Exploded.isGenerator(name)) {
            throw new Refusal(name + " must be a whole item of SELECT, or follow LATERAL VIEW");
        } else if (Functions.OVER_ELEMENTS.contains(name)) {
            return overElements(call);
        } else if (Functions.OF_NOW.contains(name)
                || (name.equals("unix_timestamp") && call.children().isEmpty())) {
            Typed now = Casts.timestamp(Typed.literal(BIGINT, Long.toString(TimePatterns.micros(translation.now))));
            return name.equals("unix_timestamp")
                    ? Casts.seconds(now)
                    : Casts.cast(now, name.equals("current_date") ? DATE : TIMESTAMP);
        }
        List<Typed> arguments = values(call.children());
        if (name.matches("[<=>]+")) {
            warnIfNeverTrue(call, arguments);
        }
        return UNSHARED.matcher(name).matches()
                ? Functions.call(name, arguments)
                : Sharing.once(arguments, shared -> Functions.call(name, shared));
    }

    /** Whoever compares a column with 'n/a' does not know that it was taken for a number. */
    private void warnIfNeverTrue(Call comparison, List<Typed> sides) {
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

    private Typed overElements(Call call) {
        if (call.children().size() != 2 || !(call.children().get(1) instanceof Expr.Lambda lambda)) {
            throw new Refusal(
                    call.name() + " takes an array and a lambda, as in " + call.name() + "(prices, x -> x > 0)");
        }
        Typed array = new Arguments(call.name(), values(call.children().subList(0, 1))).array(0);
        Typed element = new Typed(translation.newAlias(), ArrayFunctions.element(array), null);
        Scope inner = scope.under(Scope.Lookup.of(
                name -> Optional.of(element).filter(found -> Names.same(name, lambda.parameter()))));
        Typed body = new ExprTranslator(translation, inner, groups == null ? null : groups.withoutKeys(), null)
                .value(lambda.body());
        return ArrayFunctions.overElements(call.name(), array, element.sql(), body);
    }

    private Typed aggregate(Expr.Aggregate aggregate) {
        String name = aggregate.call().name();
        Expr.Over over = aggregate.over();
        if (Aggregates.RANKING.contains(name) && (over == null || over.order().isEmpty())) {
            throw new Refusal(name + " needs OVER (ORDER BY …)");
        }
        if (over == null) {
            if (groups == null) {
                throw new Refusal("the aggregate " + name + " cannot stand here; put it in a subquery, as in (SELECT "
                        + name + "(…) FROM this)");
            }
            return groups.aggregate(aggregate);
        }
        if (order == null) {
            throw new Refusal(name + " with OVER can stand only in SELECT and ORDER BY; put it in a subquery");
        }
        ExprTranslator operands = new ExprTranslator(translation, scope, groups, null);
        return operands.apply(aggregate, operands.window(name, over, order), List.of());
    }

    /** Applies an aggregate to operands that are this translator's. */
    Typed apply(Expr.Aggregate aggregate, String over, List<String> rowOrder) {
        List<Typed> filters =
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
        // Where equal rows are told apart, or no order is asked for, the source's order decides.
        boolean whole = over.order().isEmpty()
                && over.frame().isEmpty()
                && function.matches("(first|last)(_value)?|collect_list|array_agg");
        if (whole || over.frame().startsWith("ROWS") || function.matches("row_number|ntile|lag|lead")) {
            sorts.addAll(rowOrder);
        }
        return " OVER (%s%s %s)"
                .formatted(
                        over.partition().isEmpty() ? "" : "PARTITION BY " + Typed.list(keys(over.partition())),
                        sorts.isEmpty() ? "" : " ORDER BY " + String.join(", ", sorts),
                        whole ? "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING" : over.frame());
    }

    private Typed subquery(Expr.Subquery subquery) {
        Relation.Derived query = translation.query(subquery.query(), scope);
        if (subquery.use() == Expr.Use.EXISTS) {
            return Typed.raw(BOOLEAN, "EXISTS " + query.sql());
        }
        List<Typed> columns = query.values(1);
        if (columns.size() != 1) {
            throw new Refusal("a subquery here must give one column, not " + columns.size());
        }
        Typed column = columns.get(0).read();
        if (subquery.use() == Expr.Use.SCALAR) {
            return Typed.raw(column.type(), "SELECT " + column.sql() + " FROM " + query.sql());
        }
        List<Typed> sides = Coercion.unified(
                Coercion.verbatim(List.of(value(subquery.children().get(0)), column)), "IN");
        return Typed.raw(
                BOOLEAN,
                "%s IN (SELECT %s FROM %s)"
                        .formatted(sides.get(0).sql(), sides.get(1).sql(), query.sql()));
    }
}
