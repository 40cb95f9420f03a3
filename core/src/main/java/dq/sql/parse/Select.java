package dq.sql.parse;

import dq.Words;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A query as the rule wrote it. */
public sealed interface Select {
    /** A reference to a source, or to a query that {@code WITH} named. */
    record Named(String name) implements Select {}

    record Block(
            boolean distinct,
            List<Item> items,
            List<From> from,
            @Nullable Expr where,
            List<Expr> groups,
            @Nullable Expr having,
            Tail tail)
            implements Select {}

    /** A set operation. The operator is SQL that means the same in both engines, such as {@code UNION ALL}. */
    record Combined(String operator, Select left, Select right) implements Select {}

    record With(String name, List<String> columns, Select definition, Select body) implements Select {}

    record Item(Expr value, @Nullable String alias) {
        public String name() {
            return alias == null ? value.label() : alias;
        }
    }

    record Tail(List<Expr.Sort> order, OptionalLong limit, long offset) {
        static final Tail NONE = new Tail(List.of(), OptionalLong.empty(), 0);

        public boolean cuts() {
            return limit.isPresent() || offset > 0;
        }
    }

    /** One step of {@code FROM}. */
    sealed interface From {}

    /** The kinds of join, by DuckDB's keywords. */
    enum Kind {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        SEMI,
        ANTI
    }

    /** A joined relation. The first relation in FROM counts as an inner join without a condition. */
    record Joined(
            Kind kind,
            Select query,
            String alias,
            List<String> columns,
            @Nullable Expr on,
            List<String> using) implements From {}

    /** An exploded array. It gives one column for the element, or two columns for the position and the element. */
    record Exploded(Expr array, boolean outer, String alias, List<String> columns) implements From {
        public static boolean isGenerator(String function) {
            return function.matches("(pos)?explode(_outer)?");
        }

        public static Exploded of(Expr.Call generator, String alias, List<String> named) {
            List<String> byDefault = generator.name().startsWith("pos") ? List.of("pos", "col") : List.of("col");
            if (generator.children().size() != 1 || (!named.isEmpty() && named.size() != byDefault.size())) {
                throw new InvalidSqlException(
                        generator.name() + " takes one array, and gives " + Words.count(byDefault.size(), "column"));
            }
            return new Exploded(
                    generator.children().get(0),
                    generator.name().endsWith("_outer"),
                    alias,
                    named.isEmpty() ? byDefault : named);
        }
    }
}
