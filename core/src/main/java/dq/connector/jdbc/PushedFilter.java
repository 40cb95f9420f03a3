package dq.connector.jdbc;

import static java.util.stream.Collectors.joining;

import dq.sql.ColumnFilter;
import dq.sql.type.SqlType;
import dq.sql.type.TextCasts;
import dq.value.Decimals;
import dq.value.StoredColumn;
import dq.value.StoredType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The part of a source's {@code where} that its database applies. The database may keep more rows than the condition
 * does, because dq applies it again. It must never keep fewer, so a test is sent only where both mean the same by it.
 */
final class PushedFilter {
    /** SQL with the values of its parameters. */
    record Clause(String sql, List<Object> parameters) {}

    private final List<StoredColumn> columns;
    private final JdbcCells kind;
    private final SqlQuoting quoting;
    private final boolean hasDates;

    /** The parts that are left to dq. */
    final Set<String> left = new LinkedHashSet<>();

    /** Creates a filter on these columns. The database has dates unless it stores them as text, as SQLite does. */
    PushedFilter(List<StoredColumn> columns, JdbcCells kind, SqlQuoting quoting, boolean hasDates) {
        this.columns = columns;
        this.kind = kind;
        this.quoting = quoting;
        this.hasDates = hasDates;
    }

    /** Returns the clause, or empty if the database would have to keep every row. */
    Optional<Clause> of(ColumnFilter filter) {
        if (filter instanceof ColumnFilter.All all) {
            return joined(
                    all.parts().stream().flatMap(part -> of(part).stream()).toList(), " AND ");
        }
        if (filter instanceof ColumnFilter.Any any) {
            List<Clause> parts =
                    any.parts().stream().flatMap(part -> of(part).stream()).toList();
            return joined(parts, " OR ")
                    .filter(clause -> parts.size() == any.parts().size());
        }
        if (filter instanceof ColumnFilter.NullTest test) {
            return onColumn(
                    test.column(),
                    column -> Optional.of(new Clause(
                                    quoting.identifier(column.name()) + (test.isNull() ? " IS NULL" : " IS NOT NULL"),
                                    List.of()))
                            .filter(clause -> column.type() != StoredType.Scalar.JSON));
        }
        if (filter instanceof ColumnFilter.Comparison test) {
            return onColumn(
                    test.column(),
                    column -> operand(column, test.operator())
                            .flatMap(operand -> value(column, test)
                                    .map(value -> new Clause(operand + " " + test.operator() + " ?", List.of(value)))));
        }
        left.add(((ColumnFilter.Other) filter).label());
        return Optional.empty();
    }

    private Optional<Clause> onColumn(String name, Function<StoredColumn, Optional<Clause>> test) {
        List<StoredColumn> named = columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .toList();
        Optional<Clause> clause = named.size() == 1 ? test.apply(named.get(0)) : Optional.empty();
        if (clause.isEmpty()) {
            left.add("a test of " + name);
        }
        return clause;
    }

    private static Optional<Clause> joined(List<Clause> parts, String word) {
        return Optional.of(new Clause(
                        parts.stream().map(Clause::sql).collect(joining(word, "(", ")")),
                        parts.stream()
                                .flatMap(part -> part.parameters().stream())
                                .toList()))
                .filter(clause -> !parts.isEmpty());
    }

    /** A database compares text by its collation, which may ignore case. That only widens a test of equality. */
    private Optional<String> operand(StoredColumn column, String operator) {
        String name = quoting.identifier(column.name());
        if (column.type() != StoredType.Scalar.TEXT) {
            return Optional.of(name);
        }
        return switch (kind) {
            // The cast lets an enum be compared with a text.
            case POSTGRESQL -> Optional.of(name + "::text" + (operator.equals("=") ? "" : " COLLATE \"C\""));
            case MYSQL ->
                Optional.of(operator.equals("=") ? name : "CAST(CONVERT(" + name + " USING utf8mb4) AS BINARY)");
            case OTHER -> Optional.of(name).filter(plain -> operator.equals("="));
        };
    }

    private Optional<Object> value(StoredColumn column, ColumnFilter.Comparison test) {
        String text = test.constant();
        boolean isText = test.type() == SqlType.Plain.STRING;
        if (!(column.type() instanceof StoredType.Scalar stored)) {
            return Optional.empty();
        }
        return Optional.ofNullable(
                switch (stored) {
                    case TEXT -> isText && text.indexOf(0) < 0 ? text : null;
                    case BOOLEAN -> test.type() == SqlType.Plain.BOOLEAN ? Boolean.valueOf(text) : null;
                    case DOUBLE ->
                        test.type().numeric()
                                ? Decimals.parse(text)
                                        .map(BigDecimal::doubleValue)
                                        .orElse(null)
                                : null;
                    case NUMBER ->
                        !test.type().numeric()
                                ? null
                                : text.matches("-?\\d{1,18}")
                                        ? (Object) Long.valueOf(text)
                                        : Decimals.parse(text).orElse(null);
                    case DATE ->
                        hasDates
                                        && (isText || test.type() == SqlType.Plain.DATE)
                                        && text.matches("\\d{4}-\\d\\d-\\d\\d")
                                        && TextCasts.toDays(text) != null
                                ? LocalDate.parse(text)
                                : null;
                    // Only the sessions of the known databases are in UTC.
                    case TIMESTAMP ->
                        kind != JdbcCells.OTHER && (isText || test.type().temporal()) ? time(text) : null;
                    default -> null;
                });
    }

    private static @Nullable LocalDateTime time(String text) {
        Long micros = TextCasts.toMicros(text);
        return micros == null
                ? null
                : LocalDateTime.ofInstant(Instant.EPOCH.plus(micros, ChronoUnit.MICROS), ZoneOffset.UTC);
    }
}
