package dq.sql.parse;

import dq.Spelling;
import dq.sql.type.SqlType;
import dq.sql.type.TypedExpr;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An expression as the rule wrote it. Operators are calls, named by their symbol or keyword. */
public sealed interface Expr {
    /** Returns the operands, excluding those inside a subquery. */
    default List<Expr> children() {
        return List.of();
    }

    /** Returns whether this expression or an operand at any depth passes the test. */
    default boolean has(Predicate<Expr> test) {
        return test.test(this) || children().stream().anyMatch(child -> child.has(test));
    }

    /** Returns the column name to use if there is no alias. For columns and function calls it matches Spark's. */
    String label();

    record Name(List<String> parts) implements Expr {
        @Override
        public String label() {
            return parts.get(parts.size() - 1);
        }
    }

    record Literal(TypedExpr value) implements Expr {
        @Override
        public String label() {
            return Objects.requireNonNullElse(value.constant(), "NULL");
        }
    }

    record Call(String name, List<Expr> children) implements Expr {
        Call(String name, Expr... operands) {
            this(name, List.of(operands));
        }

        @Override
        public String label() {
            List<String> labels = children.stream().map(Expr::label).toList();
            return labels.size() == 2 && (!Character.isLetter(name.charAt(0)) || name.matches("and|or|div"))
                    ? "(" + String.join(" " + name.toUpperCase(Locale.ROOT) + " ", labels) + ")"
                    : name + "(" + String.join(", ", labels) + ")";
        }
    }

    /** A call of an aggregate function, or of a window function if {@code over} is set. */
    record Aggregate(
            Call call,
            boolean distinct,
            boolean ignoreNulls,
            @Nullable Expr filter,
            @Nullable Over over) implements Expr {
        @Override
        public List<Expr> children() {
            List<Expr> children = new ArrayList<>(call.children());
            Optional.ofNullable(filter).ifPresent(children::add);
            if (over != null) {
                children.addAll(over.partition());
                over.order().forEach(sort -> children.add(sort.key()));
            }
            return children;
        }

        @Override
        public String label() {
            return distinct ? call.label().replaceFirst("\\(", "(DISTINCT ") : call.label();
        }
    }

    /** An OVER clause. The frame is either empty or SQL that means the same in both engines. */
    record Over(List<Expr> partition, List<Sort> order, String frame) {}

    /** A sort key. The direction always includes NULLS FIRST or NULLS LAST. */
    record Sort(Expr key, String direction) {}

    record Cast(Expr value, SqlType type) implements Expr {
        @Override
        public List<Expr> children() {
            return List.of(value);
        }

        @Override
        public String label() {
            return value instanceof Name
                    ? value.label()
                    : "CAST(" + value.label() + " AS " + type.label().toUpperCase(Locale.ROOT) + ")";
        }
    }

    record Member(Expr owner, String label) implements Expr {
        @Override
        public List<Expr> children() {
            return List.of(owner);
        }
    }

    record Lambda(String parameter, Expr body) implements Expr {
        @Override
        public List<Expr> children() {
            return List.of(body);
        }

        @Override
        public String label() {
            return parameter + " -> " + body.label();
        }
    }

    /** How a subquery is used. */
    enum Use {
        SCALAR,
        EXISTS,
        IN
    }

    /** A subquery. With {@code IN}, its only operand is the value to look for. */
    record Subquery(Use use, List<Expr> children, Select query) implements Expr {
        @Override
        public String label() {
            return Spelling.fold(use.name()) + "subquery()";
        }
    }

    record Star(List<String> owner, List<String> except) implements Expr {
        @Override
        public String label() {
            return "*";
        }
    }
}
