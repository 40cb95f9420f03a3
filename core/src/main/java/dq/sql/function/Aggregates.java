package dq.sql.function;

import static dq.sql.type.SqlType.Plain.BIGINT;
import static dq.sql.type.SqlType.Plain.BOOLEAN;
import static dq.sql.type.SqlType.Plain.DOUBLE;
import static dq.sql.type.SqlType.Plain.INT;
import static dq.sql.type.SqlType.Plain.VOID;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dq.Words;
import dq.sql.parse.Expr;
import dq.sql.parse.InvalidSqlException;
import dq.sql.type.Casts;
import dq.sql.type.Coercion;
import dq.sql.type.SqlType;
import dq.sql.type.SqlType.Decimal;
import dq.sql.type.TypedExpr;
import dq.value.Decimals;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Translates one call of an aggregate or window function, using a table of the supported functions. */
public final class Aggregates {
    /** The functions that need {@code OVER (ORDER BY …)}. */
    public static final Set<String> RANKING =
            Set.of("row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile", "lag", "lead");

    private record Entry(int least, int most, Function<Aggregates, TypedExpr> body) {}

    private static final Map<String, Entry> TABLE = table();

    private final Arguments in;
    private final Expr.Aggregate written;
    private final List<TypedExpr> filters;
    private final String over;
    private final String order;

    /**
     * Prepares a call for translation.
     *
     * @param over the OVER clause, or an empty string
     * @param order the sort keys that say which row is first, or an empty string
     */
    public Aggregates(
            Expr.Aggregate written, List<TypedExpr> arguments, List<TypedExpr> filters, String over, String order) {
        in = new Arguments(written.call().name(), arguments);
        this.written = written;
        this.filters = filters;
        this.over = over;
        this.order = order;
    }

    private static Map<String, Entry> table() {
        Map<String, Entry> table = new TreeMap<>();
        BiConsumer<String, Entry> add =
                (names, entry) -> Stream.of(names.split(", ", -1)).forEach(name -> table.put(name, entry));
        add.accept("count", new Entry(1, Functions.MANY, Aggregates::count));
        add.accept(
                "count_if",
                new Entry(
                        1,
                        1,
                        call -> call.of(
                                BIGINT, "count", TypedExpr.of(BOOLEAN, "nullif(#0, false)", call.in.as(0, BOOLEAN)))));
        add.accept("sum", new Entry(1, 1, Aggregates::sum));
        add.accept("avg, mean", new Entry(1, 1, Aggregates::mean));
        add.accept(
                "min, max",
                new Entry(1, 1, call -> call.of(call.in.get(0).type(), call.in.function(), call.in.get(0))));
        add.accept(
                "min_by, max_by",
                new Entry(
                        2,
                        2,
                        call -> call.of(
                                call.in.get(0).type(),
                                "arg_" + call.in.function().substring(0, 3) + "_null",
                                call.in.get(0),
                                call.in.get(1))));
        add.accept("stddev, std, stddev_samp", statistic("stddev_samp"));
        add.accept("stddev_pop", statistic("stddev_pop"));
        add.accept("variance, var_samp", statistic("var_samp"));
        add.accept("var_pop", statistic("var_pop"));
        add.accept("median", statistic("median"));
        add.accept("percentile", new Entry(2, 2, call -> call.quantile("quantile_cont", call.in.as(0, DOUBLE))));
        add.accept(
                "percentile_approx, approx_percentile",
                new Entry(2, 3, call -> call.quantile("quantile_disc", call.in.number(0))));
        add.accept("bool_and, every", new Entry(1, 1, call -> call.of(BOOLEAN, "bool_and", call.in.as(0, BOOLEAN))));
        add.accept("bool_or, any, some", new Entry(1, 1, call -> call.of(BOOLEAN, "bool_or", call.in.as(0, BOOLEAN))));
        add.accept("first, first_value, last, last_value", new Entry(1, 2, Aggregates::end));
        add.accept("collect_list, array_agg, collect_set", new Entry(1, 1, Aggregates::collect));
        add.accept("row_number, rank, dense_rank", new Entry(0, 0, call -> call.of(INT, call.in.function())));
        add.accept("percent_rank, cume_dist", new Entry(0, 0, call -> call.of(DOUBLE, call.in.function())));
        add.accept(
                "ntile", new Entry(1, 1, call -> call.of(INT, "ntile", TypedExpr.integer(call.in.wholeConstant(0)))));
        add.accept("lag, lead", new Entry(1, 3, Aggregates::neighbour));
        return table;
    }

    private static Entry statistic(String function) {
        return new Entry(1, 1, call -> call.of(DOUBLE, function, call.in.as(0, DOUBLE)));
    }

    public static Set<String> names() {
        return Collections.unmodifiableSet(TABLE.keySet());
    }

    public static boolean has(String name) {
        return TABLE.containsKey(name);
    }

    public TypedExpr translate() {
        Entry entry = requireNonNull(TABLE.get(in.function()));
        if (in.size() < entry.least() || in.size() > entry.most()) {
            throw InvalidSqlException.unsupported(in.function() + " with " + Words.count(in.size(), "argument"));
        }
        if (written.ignoreNulls() && !in.function().matches("(first|last)(_value)?|lag|lead")) {
            throw new InvalidSqlException(in.function() + " does not take IGNORE NULLS");
        }
        if (written.distinct() && !in.function().matches("count|sum|avg|mean|min|max|collect_.*|array_agg")) {
            throw InvalidSqlException.unsupported(in.function() + " with DISTINCT");
        }
        return entry.body().apply(this);
    }

    private TypedExpr of(SqlType type, String function, TypedExpr... arguments) {
        return call(
                type,
                function + "(" + (written.distinct() ? "DISTINCT " : "") + TypedExpr.list(List.of(arguments)) + ")",
                List.of());
    }

    /** Adds the FILTER and OVER clauses to a call. Rows with a null in any of {@code present} are left out. */
    private TypedExpr call(SqlType type, String call, List<TypedExpr> present) {
        String conditions = Stream.concat(
                        filters.stream().map(TypedExpr::sql),
                        present.stream().map(value -> value.sql() + " IS NOT NULL"))
                .collect(joining(" AND "));
        return TypedExpr.raw(
                type,
                "CAST(%s%s%s AS %s)"
                        .formatted(
                                call,
                                conditions.isEmpty() ? "" : " FILTER (WHERE " + conditions + ")",
                                over,
                                type.physical()));
    }

    private TypedExpr count() {
        return in.size() == 1
                ? of(BIGINT, "count", in.get(0))
                : call(
                        BIGINT,
                        "count(%s(%s))".formatted(written.distinct() ? "DISTINCT " : "", TypedExpr.list(in.values())),
                        in.values());
    }

    private TypedExpr sum() {
        TypedExpr value = in.number(0);
        SqlType type = value.type() instanceof Decimal decimal
                ? new Decimal(Math.min(Decimal.MAX_PRECISION, decimal.precision() + 10), decimal.scale())
                : value.type().integral() ? BIGINT : DOUBLE;
        return of(type, "sum", value);
    }

    private TypedExpr mean() {
        return in.get(0).type() instanceof Decimal decimal
                ? Arithmetic.divide(
                        sum(),
                        count(),
                        new Decimal(
                                Math.min(Decimal.MAX_PRECISION, decimal.precision() + 4),
                                Math.min(Decimal.MAX_PRECISION, decimal.scale() + 4)))
                : of(DOUBLE, "avg", in.as(0, DOUBLE));
    }

    private TypedExpr quantile(String function, TypedExpr value) {
        BigDecimal share = Decimals.parse(in.constant(1))
                .filter(number -> number.signum() >= 0 && number.compareTo(BigDecimal.ONE) <= 0)
                .orElseThrow(() ->
                        new InvalidSqlException(in.function() + " takes a share from 0 to 1, not " + in.constant(1)));
        return of(value.type(), function, value, TypedExpr.literal(DOUBLE, share.toPlainString()));
    }

    private String ordered() {
        return over.isEmpty() && !order.isEmpty() ? " ORDER BY " + order : "";
    }

    private TypedExpr end() {
        TypedExpr value = in.get(0);
        String end = in.function().replace("_value", "");
        boolean skip = written.ignoreNulls() || (in.size() > 1 && Boolean.parseBoolean(in.constant(1)));
        return over.isEmpty()
                ? call(value.type(), end + "(" + value.sql() + ordered() + ")", skip ? List.of(value) : List.of())
                : call(value.type(), end + "_value(" + value.sql() + (skip ? " IGNORE NULLS" : "") + ")", List.of());
    }

    /** Collects values into an array. Spark promises no order for a set, so it is sorted to be repeatable. */
    private TypedExpr collect() {
        TypedExpr value = in.get(0);
        SqlType type = new SqlType.Array(value.type());
        boolean set = written.distinct() || in.function().equals("collect_set");
        TypedExpr list = call(type, "list(" + value.sql() + (set ? "" : ordered()) + ")", List.of(value));
        return TypedExpr.of(type, set ? "coalesce(list_sort(list_distinct(#0)), [])" : "coalesce(#0, [])", list);
    }

    private TypedExpr neighbour() {
        TypedExpr absent = in.size() > 2 ? in.get(2) : TypedExpr.NULL;
        SqlType type = in.get(0).is(VOID) ? absent.type() : in.get(0).type();
        return call(
                type,
                "%s(%s, %s, %s%s)"
                        .formatted(
                                in.function(),
                                Casts.cast(in.get(0), type).sql(),
                                in.size() > 1 ? in.wholeConstant(1) : 1,
                                Coercion.implicit(absent, type, in.function()).sql(),
                                written.ignoreNulls() ? " IGNORE NULLS" : ""),
                List.of());
    }
}
