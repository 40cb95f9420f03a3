package dq.griffin.dsl;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An expression of Griffin's rule language.
 *
 * @param sql its meaning in Spark SQL
 * @param lenient the same as a condition of accuracy, where a field's null equals the empty string
 * @param name what Griffin calls its column, if it names it at all
 * @param operator {@code AND} or {@code =} if it is one of those, and else anything
 * @param field the column, if it is no more than that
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

    /** Its own name, or else the first that a part of it has. */
    public Optional<String> firstName() {
        return Optional.ofNullable(name)
                .or(() -> operands.stream()
                        .flatMap(part -> part.firstName().stream())
                        .findFirst());
    }

    /** The terms that must all hold. */
    public Stream<DslExpression> conjuncts() {
        return operator.equals("AND") ? operands.stream().flatMap(DslExpression::conjuncts) : Stream.of(this);
    }

    public boolean isFieldOf(String table) {
        return field != null && table.equalsIgnoreCase(field.table());
    }

    /** The SQL of each field of that table that it reads. */
    public Stream<String> fieldsOf(String table) {
        return isFieldOf(table) ? Stream.of(sql) : operands.stream().flatMap(part -> part.fieldsOf(table));
    }
}
