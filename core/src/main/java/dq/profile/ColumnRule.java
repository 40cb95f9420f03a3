package dq.profile;

import dq.engine.Column;
import dq.engine.Engine;
import dq.engine.Table;
import dq.measure.profile.NestedFields;
import dq.result.Metrics;
import dq.value.ColumnType;
import dq.value.TimeFormat;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The properties of one column that hold in the data and are likely to keep holding. Rules are suggested from them.
 *
 * @param type the keys that declare the column's type in a schema measure; empty for text
 * @param complete whether no value is null or blank
 * @param values all the column's values, if they look like a fixed set
 * @param doubt a note on what the data left ambiguous, or an empty string
 */
record ColumnRule(
        Column column, long distinct, boolean complete, Map<String, String> type, List<String> values, String doubt) {
    private static final int MAX_VALUES = 12;

    /** An int column with values above this may soon overflow, so bigint is suggested for it. */
    private static final BigDecimal BIGINT_THRESHOLD = BigDecimal.valueOf(100_000_000);

    private static final Pattern TIME_NAME =
            Pattern.compile("(?i:.*(time|date|stamp|created|updated).*|(.*_)?(ts|at))|.*[a-z]At");
    private static final List<String> DAYS = List.of(
            "yyyy-MM-dd",
            "yyyy/MM/dd",
            "dd.MM.yyyy",
            "d.M.yyyy",
            "dd/MM/yyyy",
            "MM/dd/yyyy",
            "d/M/yyyy",
            "M/d/yyyy",
            "dd-MM-yyyy",
            "MM-dd-yyyy",
            "dd/MMM/yyyy",
            "d-MMM-yyyy",
            "d MMM yyyy",
            "MMM d yyyy",
            "MMM d, yyyy");
    private static final List<String> HOURS = List.of(
            "",
            " HH:mm:ss",
            "_HH:mm:ss",
            " HH:mm",
            " H:mm",
            " H:mm:ss",
            " HH:mm:ss.SSS",
            " h:mm a",
            " h:mm:ss a",
            ":HH:mm:ss Z");

    /** Derives a column's properties from its profile and from further queries. */
    static ColumnRule of(Engine engine, NestedFields.Field field, Metrics profile) {
        Table table = field.table();
        Column column = field.column();
        long present = (field.depth() == 0 ? table.rows() : engine.count(table.relation())) - profile.count("nulls");
        boolean complete = profile.count("nulls") == 0
                && present > 0
                && !ScalarQueries.any(engine, table, column, engine.dialect().blank(column.sql()));
        long distinct = profile.count("distinct");
        if (present == 0 || field.shape() != NestedFields.Shape.SCALAR) {
            return new ColumnRule(column, distinct, complete, Map.of(), List.of(), "");
        }
        String label = profile.text("type").orElse("string");
        List<Histogram.Bar> common = label.equals("string") && distinct <= MAX_VALUES
                ? Histogram.commonest(engine, table, column, 2 * MAX_VALUES)
                : List.of();
        List<ColumnType.Time> formats = column.type() != null
                ? List.of()
                : candidates(column, label, profile).stream()
                        .filter(time -> !ScalarQueries.any(
                                engine,
                                table,
                                column,
                                "NOT coalesce(" + engine.dialect().fits(column.sql(), time) + ", false)"))
                        .toList();
        Map<String, String> type = new LinkedHashMap<>();
        if (!formats.isEmpty()) {
            type.put("type", formats.get(0).label());
            type.put("format", formats.get(0).format().toString());
            boolean either =
                    formats.stream().anyMatch(time -> time.format().toString().matches("M+[/-].*"))
                            && formats.stream()
                                    .anyMatch(time -> time.format().toString().matches("d+[/-].*"));
            // A guess would fail every row from the 13th of the month.
            return either
                    ? new ColumnRule(
                            column,
                            distinct,
                            complete,
                            Map.of(),
                            List.of(),
                            "a " + formats.get(0).label() + " such as "
                                    + formats.get(0).format() + ", but the month may come first")
                    : new ColumnRule(column, distinct, complete, type, List.of(), "");
        }
        if (!label.equals("string")) {
            type.put("type", column.type() == null ? widened(label, profile) : label);
        }
        return new ColumnRule(
                column, distinct, complete, type, isFixedSet(common, present) ? sorted(common) : List.of(), "");
    }

    /** Returns the time formats that could parse the column, judging by its most common value. */
    private static List<ColumnType.Time> candidates(Column column, String label, Metrics profile) {
        String sample = profile.series("top").get(0).text("value").orElse("");
        List<String> patterns = List.of();
        if (label.equals("string") && sample.length() < 40 && sample.matches(".*\\d{4}.*")) {
            patterns = DAYS.stream()
                    .flatMap(day -> HOURS.stream().map(hour -> day + hour))
                    .toList();
        } else if (label.matches("int|bigint")
                && TIME_NAME.matcher(column.name()).matches()) {
            int digits = profile.count("minLength") == profile.count("maxLength") ? sample.length() : 0;
            patterns = switch (digits) {
                case 8 -> List.of("yyyyMMdd");
                case 10 -> List.of("epoch-seconds");
                case 13 -> List.of("epoch-millis");
                case 16 -> List.of("epoch-micros");
                default -> List.of();
            };
        }
        return patterns.stream()
                .map(pattern -> TimeFormat.of(
                                pattern.matches(".*(:mm|epoch).*") ? TimeFormat.Shape.TIMESTAMP : TimeFormat.Shape.DATE)
                        .withPattern(pattern))
                .filter(format -> format.read(sample) != null)
                .map(ColumnType.Time::new)
                .toList();
    }

    private static String widened(String label, Metrics profile) {
        if (label.startsWith("decimal")) {
            return "decimal(38,0)";
        }
        boolean large = Stream.of("min", "max")
                .flatMap(name -> profile.amount(name).stream())
                .anyMatch(value -> value.abs().compareTo(BIGINT_THRESHOLD) > 0);
        return label.equals("int") && large ? "bigint" : label;
    }

    /**
     * Returns whether the values look like a fixed set. A value that occurs only once suggests that there are unseen
     * values. A value with a run of digits, or one that all rows have, may be a date or a batch's name.
     */
    private static boolean isFixedSet(List<Histogram.Bar> common, long present) {
        return common.size() > 1
                && present >= 10L * common.size()
                && common.stream().mapToLong(Histogram.Bar::count).sum() == present
                && common.stream()
                        .allMatch(bar -> bar.count() > 1
                                && bar.from().length() <= 40
                                && !bar.from().matches("(?s).*\\d{4}.*|[\\[{].*"));
    }

    private static List<String> sorted(List<Histogram.Bar> common) {
        return common.stream().map(Histogram.Bar::from).sorted().toList();
    }

    /** Returns the newest of the column's times, if it has times. */
    Optional<Instant> newest(Engine engine, Table table) {
        if (!isTime() || !type.getOrDefault("format", "").isEmpty()) {
            return Optional.empty();
        }
        TimeFormat format =
                column.type() instanceof ColumnType.Time time ? time.format() : TimeFormat.of(TimeFormat.Shape.EITHER);
        return Optional.ofNullable(ScalarQueries.one(
                                engine,
                                "SELECT max(%s) FROM %s"
                                        .formatted(engine.dialect().instant(column.sql(), format), table.relation()))
                        .decimal(0))
                .map(nanos -> TimeFormat.ofNanos(nanos.toBigInteger()));
    }

    boolean isTime() {
        return type.getOrDefault("type", "").matches("date|timestamp");
    }
}
