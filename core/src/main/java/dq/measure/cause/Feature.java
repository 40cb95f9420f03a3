package dq.measure.cause;

import static java.util.Objects.requireNonNull;

import dq.engine.Dialect;
import dq.measure.SqlLists;
import dq.result.Segment;
import dq.value.TimeFormat;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A column, a nested field or a part of a record's position, with its value in each row of a sample. Not thread-safe. */
final class Feature {
    /** The code of a value that is too long to describe rows by. */
    static final int UNUSABLE = -1;

    private static final int NULL = 0;
    private static final int MAX_LENGTH = 100;

    /** Whether rows are described by single values, by a range, or by whichever does better. */
    enum Use {
        VALUES,
        RANGE,
        EITHER
    }

    final String name;
    final Use use;

    /** The different values. A value's index here is its code. */
    final List<@Nullable String> values = new ArrayList<>(Collections.singletonList(null));

    private final String sql;
    private final TimeFormat format;
    private final UnaryOperator<String> display;
    private final Map<String, Integer> codeOf = new HashMap<>();
    private int[] codes = new int[256];
    private int @Nullable [] order;
    private boolean times;

    /**
     * Creates a feature without rows.
     *
     * @param sql gives the value's text in the table
     * @param display turns that text into the one that results show
     */
    Feature(String name, String sql, Use use, TimeFormat format, UnaryOperator<String> display) {
        this.name = name;
        this.sql = sql;
        this.use = use;
        this.format = format;
        this.display = display;
    }

    String sql() {
        return sql;
    }

    /** Sets a row's value. A row whose value is never set has null. */
    void set(int row, String value) {
        codes = row < codes.length ? codes : Arrays.copyOf(codes, 2 * row);
        codes[row] = value.length() > MAX_LENGTH
                ? UNUSABLE
                : codeOf.computeIfAbsent(value, fresh -> {
                    values.add(fresh);
                    return values.size() - 1;
                });
    }

    void setUnusable(int row) {
        set(row, " ".repeat(MAX_LENGTH + 1));
    }

    int code(int row) {
        return row < codes.length ? codes[row] : NULL;
    }

    /** Returns the codes by rising value if all values are numbers, or all are times. Otherwise it returns none. */
    int[] order() {
        if (order == null) {
            times = values.size() > 1 && ValuePair.nanos(values.get(1), format) != null;
            List<BigDecimal> numbers = new ArrayList<>(List.of(BigDecimal.ZERO));
            for (int code = 1; code == numbers.size() && code < values.size() && use != Use.VALUES; code++) {
                Optional.ofNullable(number(values.get(code))).ifPresent(numbers::add);
            }
            order = numbers.size() < values.size()
                    ? new int[0]
                    : IntStream.range(1, values.size())
                            .boxed()
                            .sorted(Comparator.comparing(numbers::get))
                            .mapToInt(code -> code)
                            .toArray();
        }
        return order;
    }

    private @Nullable BigDecimal number(@Nullable String value) {
        return times ? ValuePair.nanos(value, format) : ValuePair.number(value);
    }

    boolean isTime() {
        return order().length > 0 && (times || name.equals("_timestamp"));
    }

    /** Returns SQL for the rows that a term selects. */
    String condition(Segment.Term term, Dialect dialect) {
        if (term.range()) {
            BigDecimal from = requireNonNull(number(term.values().get(0)));
            BigDecimal to = requireNonNull(number(term.values().get(1)));
            String time = format.isIso() ? "replace(replace(%s, '/', '-'), '_', 'T')".formatted(sql) : sql;
            return times
                    ? "(%s BETWEEN %s AND %s)"
                            .formatted(dialect.instant(time, format), from.toPlainString(), to.toPlainString())
                    : "(%s >= 0 AND %s <= 0)".formatted(dialect.compare(sql, from), dialect.compare(sql, to));
        }
        return SqlLists.any(term.values().stream()
                .map(value -> sql + " IS NOT DISTINCT FROM " + dialect.literal(value))
                .toList());
    }

    /** Returns the term with its values as results show them. */
    Segment.Term displayed(Segment.Term term) {
        return new Segment.Term(
                name,
                term.values().stream()
                        .<@Nullable String>map(value -> value == null ? null : display.apply(value))
                        .toList(),
                term.range());
    }
}
