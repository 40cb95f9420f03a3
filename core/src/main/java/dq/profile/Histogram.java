package dq.profile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dq.RunException;
import dq.Spelling;
import dq.Words;
import dq.config.ColumnRef;
import dq.config.Location;
import dq.engine.Column;
import dq.engine.Dialect;
import dq.engine.Engine;
import dq.engine.Projection;
import dq.engine.Row;
import dq.engine.Table;
import dq.job.Job;
import dq.measure.SqlLists;
import dq.measure.profile.NestedFields;
import dq.result.Metric;
import dq.result.mask.Mask;
import dq.sql.Catalog;
import dq.sql.TableView;
import dq.value.ColumnType;
import dq.value.TimeFormat;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The distribution of a column's values.
 *
 * @param bars bins in ascending order, or the most common values in descending order of frequency
 * @param others the number of non-null values that are in no bar
 */
public record Histogram(String source, String column, Scale scale, long rows, long nulls, List<Bar> bars, long others) {
    static final int MAX_STEPS = 16;
    private static final int MAX_VALUES = 8;
    private static final int WIDE = 200;
    private static final int COLUMNS_AT_ONCE = 32;
    private static final long DAY = 86_400;

    /** The kind of value that the bars stand for. */
    public enum Scale {
        NUMBERS,
        TIMES,
        VALUES
    }

    /** A bin that includes {@code from} and excludes {@code to}. For a single value, the two are equal. */
    public record Bar(String from, String to, long count) {}

    /**
     * Returns a histogram of each column that the job's measures read. A source whose transforms fail is skipped, since
     * its measures already report the cause. The notes say which columns are left out.
     */
    public static List<Histogram> ofAll(
            Job job, Engine engine, Catalog tables, int maxPerSource, Consumer<String> notes) {
        List<Histogram> all = new ArrayList<>();
        job.projections().forEach((source, projection) -> {
            try {
                Table table = tables.table(source);
                Stream<Column> named = projection.paths().stream()
                        .flatMap(path -> table.find(new ColumnRef(path, new Location(source, 0))).stream());
                Set<String> seen = new HashSet<>();
                List<Column> columns = Stream.concat(
                                projection.has(Projection.Extra.ALL_COLUMNS) ? table.columns().stream() : Stream.of(),
                                named)
                        .filter(Column::present)
                        .toList();
                List<NestedFields.Field> fields = NestedFields.of(
                                engine,
                                table,
                                columns.stream()
                                        .filter(column -> !job.mask().covers(column.name()))
                                        .limit(maxPerSource)
                                        .toList())
                        .stream()
                        .filter(field -> field.shape() == NestedFields.Shape.SCALAR
                                && !job.mask().reaches(field.column().name())
                                && seen.add(field.column().path()))
                        .toList();
                ofEach(
                        engine,
                        fields.subList(0, Math.min(fields.size(), maxPerSource)),
                        histogram -> all.add(histogram.masked(job.mask())));
                Set<String> roots =
                        fields.stream().map(field -> field.column().root()).collect(toSet());
                List<String> left = Stream.concat(
                                fields.stream().skip(maxPerSource).map(NestedFields.Field::column),
                                columns.stream().filter(column -> !roots.contains(column.root())))
                        .map(Column::name)
                        .distinct()
                        .toList();
                if (!left.isEmpty()) {
                    notes.accept("Of " + source + ", " + Words.count(left.size(), "more column") + " not drawn: "
                            + Spelling.list(left) + ". dq profile describes every column.");
                }
            } catch (RunException alreadyReported) {
                // Skip this source. The other sources still get their histograms.
            }
        });
        return all;
    }

    /** Copies the columns of a wide table a few at a time, since the time to plan a query grows with its table's width. */
    private static void ofEach(Engine engine, List<NestedFields.Field> fields, Consumer<Histogram> histograms) {
        for (int from = 0; from < fields.size(); from += COLUMNS_AT_ONCE) {
            List<NestedFields.Field> some = fields.subList(from, Math.min(from + COLUMNS_AT_ONCE, fields.size()));
            Table table = some.get(0).table();
            if (fields.size() < WIDE
                    || some.stream().anyMatch(field -> !field.table().equals(table))) {
                some.forEach(field -> histograms.accept(of(engine, field.table(), field.column())));
                continue;
            }
            List<String> names = some.stream()
                    .map(NestedFields.Field::column)
                    .flatMap(column -> Stream.concat(
                            Stream.of(column.sql()),
                            Stream.ofNullable(column.original()).map(Column.Original::sql)))
                    .toList();
            String narrow = engine.materialize(
                    "SELECT %s%s FROM %s".formatted(Table.NOTHING, SqlLists.more(names), table.relation()));
            // The engine plans each query on one core.
            some.parallelStream()
                    .map(field -> of(engine, TableView.ofAll(table, narrow, UnaryOperator.identity()), field.column()))
                    .toList()
                    .forEach(histograms);
            engine.drop(narrow);
        }
    }

    /** A column of texts may have a few objects among them, with masked fields inside. */
    private Histogram masked(Mask mask) {
        return scale != Scale.VALUES
                ? this
                : new Histogram(
                        source,
                        column,
                        scale,
                        rows,
                        nulls,
                        bars.stream()
                                .map(bar -> new Bar(
                                        requireNonNull(mask.value(column, bar.from())),
                                        requireNonNull(mask.value(column, bar.to())),
                                        bar.count()))
                                .toList(),
                        others);
    }

    private static Histogram of(Engine engine, Table table, Column column) {
        Dialect dialect = engine.dialect().on(column);
        ColumnType type = column.type();
        String text = column.sql();
        String number = dialect.number(type == null || type.numeric() ? text : Table.NOTHING);
        String seconds = "CAST(%s AS DOUBLE) / 1e9"
                .formatted(
                        type instanceof ColumnType.Time time
                                ? dialect.instant(text, time.format())
                                : dialect.instant(
                                        type == null ? text : Table.NOTHING, TimeFormat.of(TimeFormat.Shape.EITHER)));
        Row tally = ScalarQueries.one(engine, """
                SELECT count(*), count(v), count(n), min(n), max(n), count(t), min(t), max(t),
                       count(CASE WHEN n <> floor(n) THEN 1 END), count(CASE WHEN %s THEN 1 END)
                FROM (SELECT %s AS v, %s AS n, %s AS t FROM %s)""".formatted(
                        engine.dialect().matches("v", "[+-]?0[0-9]+"), text, number, seconds, table.relation()));
        long present = tally.count(1);
        Scale scale = Scale.VALUES;
        List<Bar> bars = List.of();
        // Digits with a leading zero are a code, not a number.
        if (tally.count(2) >= 0.9 * present && tally.count(9) == 0 && isSpread(tally.decimal(3), tally.decimal(4))) {
            scale = Scale.NUMBERS;
            BigDecimal least = requireNonNull(tally.decimal(3));
            BigDecimal greatest = requireNonNull(tally.decimal(4));
            BigDecimal width = roundWidth(least, greatest, tally.count(8) == 0 ? BigDecimal.ONE : BigDecimal.ZERO);
            bars = steps(engine, table, number, least, greatest, width, edge -> new Metric.Amount(edge).toString());
            if (tally.count(8) == 0 && width.compareTo(BigDecimal.ONE) == 0) {
                bars = bars.stream()
                        .map(bar -> new Bar(bar.from, bar.from, bar.count))
                        .toList();
            } else {
                bars = SkewedBins.improving(
                        bars,
                        engine,
                        "(SELECT * FROM (SELECT %s AS x FROM %s) WHERE x IS NOT NULL)"
                                .formatted(number, table.relation()),
                        least,
                        greatest,
                        tally.count(8) == 0);
            }
        } else if (tally.count(5) >= 0.9 * present && isSpread(tally.decimal(6), tally.decimal(7))) {
            scale = Scale.TIMES;
            bars = timeSteps(
                    engine, table, seconds, requireNonNull(tally.decimal(6)), requireNonNull(tally.decimal(7)));
        } else if (present > 0) {
            bars = commonest(engine, table, column, MAX_VALUES);
        }
        long counted = bars.stream().mapToLong(Bar::count).sum();
        return new Histogram(
                table.source(),
                column.name(),
                scale,
                tally.count(0),
                tally.count(0) - present,
                bars,
                present - counted);
    }

    /** Returns whether the range can be divided into bins whose edges a double can tell apart. */
    static boolean isSpread(@Nullable BigDecimal least, @Nullable BigDecimal greatest) {
        if (least == null || greatest == null) {
            return false;
        }
        double range = greatest.subtract(least).doubleValue();
        return range < 1e300 && range > Math.max(1e-300, 1e-12 * greatest.abs().doubleValue());
    }

    /** Returns the smallest bin width of 1, 2 or 5 times a power of ten that needs at most {@link #MAX_STEPS} bins. */
    static BigDecimal roundWidth(BigDecimal least, BigDecimal greatest, BigDecimal narrowest) {
        int power = (int) Math.floor(Math.log10(greatest.subtract(least).doubleValue() / MAX_STEPS));
        return IntStream.iterate(power, next -> next + 1)
                .boxed()
                .flatMap(exponent -> Stream.of(1, 2, 5).map(digit -> BigDecimal.valueOf(digit, -exponent)))
                .filter(width -> width.compareTo(narrowest) >= 0
                        && floor(greatest, width).subtract(floor(least, width)).doubleValue() < MAX_STEPS)
                .findFirst()
                .orElseThrow();
    }

    static BigDecimal floor(BigDecimal value, BigDecimal width) {
        return value.divide(width, 0, RoundingMode.FLOOR);
    }

    private static List<Bar> timeSteps(Engine engine, Table table, String seconds, BigDecimal first, BigDecimal last) {
        double least = last.subtract(first).doubleValue() / (MAX_STEPS - 1);
        // Dates all fall at midnight, so bins of a few hours would leave gaps.
        boolean dates = first.longValue() % DAY == 0 && last.longValue() % DAY == 0;
        long unit = dates
                ? DAY
                : LongStream.of(DAY, 3600, 60)
                        .filter(size -> least >= size / 2.0)
                        .findFirst()
                        .orElse(1);
        return steps(
                engine,
                table,
                seconds,
                first,
                last,
                BigDecimal.valueOf(unit * (long) Math.ceil(least / unit)),
                edge -> Instant.ofEpochSecond(edge.longValue()).toString().replaceFirst(unit == DAY ? "T.*" : "$", ""));
    }

    private static List<Bar> steps(
            Engine engine,
            Table table,
            String value,
            BigDecimal least,
            BigDecimal greatest,
            BigDecimal width,
            Function<BigDecimal, String> label) {
        BigDecimal start = floor(least, width).multiply(width);
        long[] counts = new long[floor(greatest.subtract(start), width).intValueExact() + 1];
        // The 1e-9 corrects rounding: in doubles, 0.3 / 0.1 falls just short of 3.
        engine.query(
                """
                SELECT CAST(floor((x - CAST('%s' AS DOUBLE)) / CAST('%s' AS DOUBLE) + 1e-9) AS BIGINT), count(*)
                FROM (SELECT %s AS x FROM %s) WHERE x IS NOT NULL GROUP BY 1""".formatted(start, width, value, table.relation()),
                row -> counts[(int) Math.max(0, Math.min(counts.length - 1, row.count(0)))] += row.count(1));
        List<Bar> bars = new ArrayList<>();
        for (long count : counts) {
            BigDecimal from = start.add(width.multiply(BigDecimal.valueOf(bars.size())));
            bars.add(new Bar(label.apply(from), label.apply(from.add(width)), count));
        }
        return bars;
    }

    /** Returns a bar for each of the most common values. Values are compared as text. */
    static List<Bar> commonest(Engine engine, Table table, Column column, int most) {
        List<Bar> bars = new ArrayList<>();
        engine.query(
                "SELECT %1$s, count(*) FROM %2$s WHERE %1$s IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT %3$s"
                        .formatted(column.sql(), table.relation(), most),
                row -> bars.add(new Bar(requireNonNull(row.text(0)), requireNonNull(row.text(0)), row.count(1))));
        return bars;
    }
}
