package dq.measure.profile;

import dq.engine.Column;
import dq.engine.ColumnStats;
import dq.engine.Dialect;
import dq.engine.Row;
import dq.engine.Table;
import dq.measure.SharedScan;
import dq.value.ColumnType;
import dq.value.Decimals;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Computes the count, range and sum of a column's finite numbers. Each number is aggregated in the first type that
 * holds it exactly, so long integers and ordinary decimals are summed without rounding. The rest are summed as doubles.
 */
final class NumberStats {
    private static final int DOUBLE_DIGITS = 15;

    /** The digits that a mean has beyond those of the sum. They outnumber those of a count and a double together. */
    private static final int QUOTIENT_DIGITS = 40;

    private record Kind(int count, int min, int max, int sum) {
        Kind(SharedScan scan, String value) {
            this(scan, value, function -> function + "(" + value + ")");
        }

        Kind(SharedScan scan, String value, UnaryOperator<String> aggregate) {
            this(
                    scan.add("count", value),
                    add(scan, "min", value, aggregate),
                    add(scan, "max", value, aggregate),
                    add(scan, "sum", value, aggregate));
        }

        private static int add(SharedScan scan, String function, String value, UnaryOperator<String> aggregate) {
            return Dialect.isNull(value) ? scan.add(function, value) : scan.add(aggregate.apply(function));
        }
    }

    /** SQL for the column's text where it may be a number. It is null for values that do not fit a declared type. */
    final String text;

    /** A SQL condition that is true if the value is not counted as a number. It is valid from stage 3 of the scan. */
    final String leftOut;

    /** SQL for the value as a DOUBLE, or null if it is no number. */
    final String number;

    /** The same, for a column in which every value is a number. */
    final String pureNumber;

    /** The same again, but as a BIGINT if all values are known to be such, because integers are quicker to sort. */
    final String pureSortable;

    private final int present;
    private final Kind integers;
    private final @Nullable Kind longIntegers;
    private final List<Kind> kinds;

    NumberStats(Column column, SharedScan scan, Dialect dialect) {
        ColumnType type = column.type();
        text = type == null
                ? column.sql()
                : type.numeric()
                        ? "(CASE WHEN %s THEN %s END)".formatted(dialect.fits(column.sql(), type), column.sql())
                        : Table.NOTHING;
        number = dialect.number(text);
        pureNumber = column.stats().plain() ? number : "CAST(" + text + " AS DOUBLE)";
        pureSortable =
                type == null && column.stats().all(ColumnStats.Fact.INTEGER) ? dialect.integer(text) : pureNumber;
        // A dialect knows a column by its own name.
        String value = type == null ? text : scan.let(0, text);
        String integer = scan.let(1, dialect.integer(value));
        present = scan.add("count", value);
        integers = new Kind(
                scan,
                integer,
                function -> function.equals("sum") ? dialect.sumOfIntegers(integer) : function + "(" + integer + ")");
        String ifNoInteger = "CASE WHEN " + integer + " IS NULL THEN %s END";
        String other = scan.let(2, ifNoInteger.formatted(dialect.number(value)));
        leftOut = integer + " IS NULL AND " + other + " IS NULL";
        ColumnStats stats = column.stats();
        if (stats.plain()) {
            longIntegers = null;
            kinds = stats.scale() == 0
                    ? List.of(integers)
                    : List.of(
                            integers,
                            new Kind(scan, scan.let(2, ifNoInteger.formatted(dialect.decimal(value, stats.scale())))));
            return;
        }
        String ifOther = "CASE WHEN " + other + " IS NULL THEN NULL WHEN %s THEN %s END";
        String longInteger =
                scan.let(3, ifOther.formatted(dialect.matches(value, "[+-]?[0-9]+"), dialect.longInteger(value)));
        String decimal = scan.let(
                3,
                ifOther.formatted(
                        dialect.matches(value, "[+-]?[0-9]{0,18}\\.[0-9]{0,10}"),
                        "CAST(" + value + " AS DECIMAL(38, 10))"));
        String rest =
                scan.let(4, "CASE WHEN %s IS NULL AND %s IS NULL THEN %s END".formatted(longInteger, decimal, other));
        longIntegers = new Kind(scan, longInteger, function -> dialect.ofLongIntegers(function, longInteger));
        kinds = List.of(integers, longIntegers, new Kind(scan, decimal), new Kind(scan, rest));
    }

    long count(Row row) {
        return kinds.stream().mapToLong(kind -> row.count(kind.count())).sum();
    }

    /** Returns whether every value that is not null is a number. */
    boolean pure(Row row) {
        return count(row) == row.count(present);
    }

    boolean whole(Row row) {
        return count(row) == row.count(integers.count()) + (longIntegers == null ? 0 : row.count(longIntegers.count()));
    }

    /** Returns the smallest number. The column must have at least one number. */
    BigDecimal min(Row row) {
        return values(row, Kind::min).min(Comparator.naturalOrder()).orElseThrow();
    }

    BigDecimal max(Row row) {
        return values(row, Kind::max).max(Comparator.naturalOrder()).orElseThrow();
    }

    BigDecimal magnitude(Row row) {
        return min(row).abs().max(max(row).abs());
    }

    /** Returns the sum, or null if there are no numbers or the sum overflows a double. */
    @Nullable
    BigDecimal sum(Row row) {
        boolean overflow =
                kinds.stream().anyMatch(kind -> row.count(kind.count()) > 0 && row.decimal(kind.sum()) == null);
        return overflow ? null : values(row, Kind::sum).reduce(BigDecimal::add).orElse(null);
    }

    /** Returns the mean, or the middle of the range if the sum overflows. */
    BigDecimal centre(Row row) {
        BigDecimal sum = sum(row);
        return sum == null
                ? min(row).add(max(row)).divide(BigDecimal.valueOf(2))
                : sum.divide(BigDecimal.valueOf(count(row)), sum.scale() + QUOTIENT_DIGITS, RoundingMode.HALF_EVEN);
    }

    /**
     * Rounds a mean or a quantile to the precision of a double, but keeps more digits where a double could not tell
     * neighbouring integers apart. The result always lies between the minimum and the maximum.
     */
    BigDecimal rounded(BigDecimal statistic, Row row) {
        BigDecimal near = statistic.precision() - statistic.scale() > DOUBLE_DIGITS && whole(row)
                ? statistic.setScale(2, RoundingMode.HALF_EVEN)
                : Decimals.shortest(statistic.doubleValue());
        return near.max(min(row)).min(max(row));
    }

    /** Returns the narrowest type that holds all the numbers. */
    ColumnType type(Row row) {
        if (row.count(integers.count()) == count(row)) {
            boolean small = min(row).toBigInteger().bitLength() < Integer.SIZE
                    && max(row).toBigInteger().bitLength() < Integer.SIZE;
            return small ? ColumnType.Simple.INT : ColumnType.Simple.BIGINT;
        }
        int digits = magnitude(row).precision();
        return whole(row) && digits <= 38 ? new ColumnType.Decimal(digits, 0) : ColumnType.Simple.DOUBLE;
    }

    private Stream<BigDecimal> values(Row row, Function<Kind, Integer> cell) {
        return kinds.stream().flatMap(kind -> Stream.ofNullable(row.decimal(cell.apply(kind))));
    }
}
