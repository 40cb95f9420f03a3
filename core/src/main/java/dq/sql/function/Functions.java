package dq.sql.function;

import dq.Words;
import dq.sql.parse.InvalidSqlException;
import dq.sql.type.SqlType;
import dq.sql.type.TypedExpr;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The table of supported scalar functions and operators. Any other function is rejected. */
public final class Functions {
    static final int MANY = Integer.MAX_VALUE;

    /** {@link dq.sql.analyze.ExprTranslator} handles these two sets itself: they need a lambda or the run's time. */
    public static final Set<String> OVER_ELEMENTS = Set.of("exists", "forall", "filter", "transform");

    private static final Set<String> OF_NOW = Set.of("now", "current_timestamp", "current_date");

    private static final Functions TABLE = new Functions();

    private record Entry(int least, int most, Function<Arguments, TypedExpr> body) {}

    private final Map<String, Entry> entries = new TreeMap<>();

    private Functions() {
        LogicFunctions.addTo(this);
        NumberFunctions.addTo(this);
        TextFunctions.addTo(this);
        TimeFunctions.addTo(this);
        ArrayFunctions.addTo(this);
    }

    /** Registers a function under several comma-separated names. */
    void add(String names, int least, int most, Function<Arguments, TypedExpr> body) {
        for (String name : names.split(", ", -1)) {
            entries.put(name, new Entry(least, most, body));
        }
    }

    /** Registers a function that is a SQL template over arguments of fixed types. */
    void add(String names, SqlType result, String template, SqlType... parameters) {
        add(
                names,
                parameters.length,
                parameters.length,
                in -> TypedExpr.of(
                                result,
                                template,
                                IntStream.range(0, parameters.length)
                                        .mapToObj(i -> in.as(i, parameters[i]))
                                        .toList())
                        .as(result));
    }

    public static Set<String> names() {
        Set<String> names = new TreeSet<>(TABLE.entries.keySet());
        names.addAll(OVER_ELEMENTS);
        names.addAll(OF_NOW);
        return names;
    }

    public static boolean has(String name) {
        return TABLE.entries.containsKey(name) || OVER_ELEMENTS.contains(name) || OF_NOW.contains(name);
    }

    public static TypedExpr call(String name, TypedExpr... arguments) {
        return call(name, List.of(arguments));
    }

    public static TypedExpr call(String name, List<TypedExpr> arguments) {
        Entry entry = TABLE.entries.get(name);
        if (entry == null || arguments.size() < entry.least() || arguments.size() > entry.most()) {
            throw InvalidSqlException.unsupported(name + " with " + Words.count(arguments.size(), "argument"));
        }
        return entry.body().apply(new Arguments(name, arguments));
    }

    /** Returns whether a call with so many arguments gives the run's time. */
    public static boolean readsClock(String name, int arguments) {
        return OF_NOW.contains(name) || (name.equals("unix_timestamp") && arguments == 0);
    }
}
