package dq.measure.profile;

import dq.Words;
import dq.engine.Column;
import dq.engine.ColumnStats.Fact;
import dq.engine.Dialect;
import dq.engine.Row;
import dq.engine.Table;
import dq.measure.SharedScan;
import dq.result.Metric;
import dq.result.Metrics;
import dq.value.ColumnType;
import dq.value.Decimals;
import dq.value.TimeFormat;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The metrics of one column that the shared scan can compute: nulls, lengths, range, and the type of its values. */
final class ColumnProfile {
    private static final String TRIMMING = "[\\s\\p{Z}\\p{Sc}%]*";

    /** Matches a formatted number: padded, grouped, with a decimal comma or a unit, or in accounting notation. */
    private static final String LIKE_A_NUMBER = TRIMMING + "[-+−(]?" + TRIMMING
            + "(?:\\p{Nd}+|\\p{Nd}*[.,．]\\p{Nd}+|[1-9][0-9]{0,2}(?:[.,'’\\p{Z}][0-9]{2,3})*[.,'’\\p{Z}][0-9]{3}(?:[.,][0-9]+)?)"
            + "(?:[eE][+-]?[0-9]{1,2})?(?:\\p{Z}[A-Za-z]{1,3}|[-)])?" + TRIMMING;

    final Column column;
    final NumberStats numbers;

    private final int total;
    private final int present;
    private final int minLength;
    private final int maxLength;
    private final int lengths;
    private final int padded;
    private final int times;
    private final int dates;
    private final int earliest;
    private final int latest;
    private final int missed;
    private final int missedExample;
    private final List<Integer> least;

    /** Plans the metrics. {@code unique} says that the scan has no groups, and that all values are known to differ. */
    ColumnProfile(Column column, SharedScan scan, Dialect dialect, boolean unique) {
        this.column = column;
        String text = column.sql();
        ColumnType type = column.type();
        numbers = new NumberStats(column, scan, dialect);
        total = scan.count();
        present = scan.add("count", text);
        String length = scan.let(0, "length(" + text + ")");
        minLength = scan.add("min", length);
        maxLength = scan.add("max", length);
        lengths = scan.add("sum", length);
        boolean plain = column.stats().plain();
        padded = scan.countIf(
                plain
                        ? "false"
                        : "CASE WHEN %s < '1' THEN %s END".formatted(text, dialect.matches(text, "[+-]?0[0-9].*")));
        TimeFormat format =
                type instanceof ColumnType.Time time ? time.format() : TimeFormat.of(TimeFormat.Shape.EITHER);
        String instant = scan.let(
                0, dialect.instant(type == null || type instanceof ColumnType.Time ? text : Table.NOTHING, format));
        times = scan.add("count", instant);
        dates = scan.countIf(plain && type == null ? "false" : instant + " IS NOT NULL AND " + length + " = 10");
        earliest = scan.add("min", instant);
        latest = scan.add("max", instant);
        // Most text starts with a letter, and such values skip the regular expression.
        String lookalike = (type != null && !type.numeric())
                        || (plain
                                && column.stats().all(Fact.VISIBLE)
                                && (type == null || column.stats().all(Fact.WORD)))
                ? Table.NOTHING
                : scan.let(
                        3,
                        "CASE WHEN NOT (%2$s) OR (%1$s >= ':' AND %1$s < '~') THEN NULL WHEN %3$s THEN %1$s END"
                                .formatted(text, numbers.leftOut, dialect.matches(text, LIKE_A_NUMBER)));
        missed = scan.add("count", lookalike);
        missedExample = scan.add("min", lookalike);
        least = unique
                ? dialect.least(text, Frequencies.TOP).stream().map(scan::add).toList()
                : List.of();
    }

    /** Returns a warning if the numeric metrics omit number-like values, since a threshold could pass without them. */
    Optional<String> warning(Row row, String name) {
        String example = row.text(missedExample);
        if (example == null) {
            return Optional.empty();
        }
        ColumnType type = column.type();
        String remedy = type != null && Decimals.parse(example).isPresent()
                ? "types says " + type.label() + ", so declare a type that they fit"
                : "write plain decimals, or give a CSV source decimal-separator: \".\" or \",\" to read padded and grouped"
                        + " numbers; if they are text, declare the column a string in types";
        return Optional.of("the numeric metrics of %s leave out %s like %s; %s"
                .formatted(Words.quoted(name), Words.count(row.count(missed), "value"), Words.quoted(example), remedy));
    }

    /** Returns how many values are not null. */
    long present(Row row) {
        return row.count(present);
    }

    /** Returns the first values in order, if the scan has found them. Where none repeats, they count as the commonest. */
    List<String> least(Row row) {
        return least.stream().flatMap(cell -> Stream.ofNullable(row.text(cell))).toList();
    }

    /** Returns all metrics in their output order. Metrics that need another query hold placeholders. */
    Metrics metrics(Row row) {
        boolean numeric = numbers.count(row) > 0;
        BigDecimal sum = numbers.sum(row);
        Metrics metrics = new Metrics()
                .put("type", Metric.of(type(row)))
                .put("nulls", row.count(total) - row.count(present))
                .put("distinct", 0)
                .put("minLength", Metric.of(row.decimal(minLength)))
                .put("maxLength", Metric.of(row.decimal(maxLength)))
                .put("avgLength", Metric.of(row.count(lengths) / (double) row.count(present)))
                .put("top", new Metric.Series(List.of()))
                .put("numbers", numbers.count(row))
                .put("min", numeric ? Metric.of(numbers.min(row)) : time(row, earliest))
                .put("max", numeric ? Metric.of(numbers.max(row)) : time(row, latest))
                .put("sum", Metric.of(sum))
                .put("mean", sum == null ? Metric.UNDEFINED : Metric.of(numbers.rounded(numbers.centre(row), row)));
        Stream.of("stddev", "variance", "kurtosis", "p50", "p95", "p99")
                .forEach(name -> metrics.put(name, Metric.UNDEFINED));
        return metrics;
    }

    private Metric time(Row row, int cell) {
        BigDecimal nanos = row.decimal(cell);
        if (nanos == null) {
            return Metric.UNDEFINED;
        }
        Instant instant = TimeFormat.ofNanos(nanos.toBigInteger());
        if (column.type() instanceof ColumnType.Time time) {
            return Metric.of((time.format().shape() == TimeFormat.Shape.DATE
                            ? LocalDate.ofInstant(instant, time.format().zone())
                            : instant)
                    .toString());
        }
        return Metric.of((row.count(dates) == row.count(times) ? LocalDate.ofInstant(instant, ZoneOffset.UTC) : instant)
                .toString());
    }

    /**
     * Returns the declared type, or else the narrowest type that every value fits. Digits with a leading zero are
     * treated as a code, not as a number. {@link Frequencies} later tells booleans from other strings.
     */
    private @Nullable String type(Row row) {
        long values = row.count(present);
        if (column.type() != null || values == 0) {
            return column.type() == null ? null : column.type().label();
        }
        if (numbers.count(row) == values && row.count(padded) == 0) {
            return numbers.type(row).label();
        }
        if (row.count(times) == values && (row.count(dates) == values || row.count(dates) == 0)) {
            return row.count(dates) == 0 ? "timestamp" : "date";
        }
        return "string";
    }
}
