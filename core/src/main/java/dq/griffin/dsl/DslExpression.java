package dq.griffin.dsl;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An expression of Griffin's rule language.
 *
 * @param sql the expression in Spark SQL
 * @param lenient the SQL to use in an accuracy condition, where a null field equals the empty string
 * @param name the name that Griffin gives the expression's column, or null if it gives none
 * @param operator the top-level operator; callers may rely only on {@code AND} and {@code =}
 * @param field the column, if the expression is only a column reference
 */
public record DslExpression(
        String sql,
        String lenient,
        @Nullable String name,
        String operator,
        List<DslExpression> operands,
        @Nullable Field field) {
    /** A column, or a field inside one. The table is null unless the rule names it. */
    public record Field(@Nullable String table, String path) {}

    static DslExpression of(String sql, List<DslExpression> operands) {
        return new DslExpression(sql, sql, null, "", operands, null);
    }

    DslExpression named(@Nullable String other) {
        return new DslExpression(sql, lenient, other, operator, operands, field);
    }

    /** Returns the expression's name, or else the first name found among its operands. */
    public Optional<String> firstName() {
        return Optional.ofNullable(name)
                .or(() -> operands.stream()
                        .flatMap(part -> part.firstName().stream())
                        .findFirst());
    }

    /** Returns the conditions that {@code AND} joins, or this expression alone if it is not an {@code AND}. */
    public Stream<DslExpression> conjuncts() {
        return operator.equals("AND") ? operands.stream().flatMap(DslExpression::conjuncts) : Stream.of(this);
    }

    public boolean isFieldOf(String table) {
        return field != null && table.equalsIgnoreCase(field.table());
    }

    /** Returns the SQL of each field of the table that this expression reads. */
    public Stream<String> fieldsOf(String table) {
        return isFieldOf(table) ? Stream.of(sql) : operands.stream().flatMap(part -> part.fieldsOf(table));
    }
}
