package dq.measure.row;

import com.google.re2j.PatternSyntaxException;
import dq.Spelling;
import dq.UsageException;
import dq.Words;
import dq.config.ColumnTypes;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Location;
import dq.config.Section;
import dq.engine.ChangeColumns;
import dq.engine.Column;
import dq.engine.Dialect;
import dq.measure.SqlLists;
import dq.measure.SummaryText;
import dq.value.ColumnType;
import dq.value.Decimals;
import dq.value.StoredType;
import dq.value.TimeFormat;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The type and constraints that a schema measure requires of one column. */
record Constraints(
        @Nullable ColumnType type,
        boolean required,
        boolean unique,
        List<Bound> bounds,
        @Nullable String pattern,
        List<String> values,
        List<SizeAndShape.Test> tests) {
    static final List<Key> KEYS = Key.join(
            Stream.concat(ColumnTypes.TIME_KEYS.stream(), SizeAndShape.KEYS.stream())
                    .toList(),
            Key.of("type", Key.Plain.SCHEMA_TYPE, "The type of the values."),
            Key.flag("unique", "Whether a value that an earlier row has fails to conform."),
            Key.flag("required", "Whether null fails to conform."),
            Key.text("min", "The least number or time that conforms."),
            Key.text("max", "The greatest number or time that conforms."),
            Key.text("exclusive-min", "The number or time that every value is above."),
            Key.text("exclusive-max", "The number or time that every value is below."),
            Key.text("pattern", "An RE2 pattern that must match the whole value."),
            Key.texts("values", "The values that conform."));

    private static final TimeFormat ISO = TimeFormat.of(TimeFormat.Shape.EITHER);

    /** A minimum or maximum. It is kept as text, because the source's {@code types} may say how to parse it. */
    record Bound(Side side, String text, Location location) {}

    /** The kinds of bound, each named like its key. */
    enum Side {
        MIN(">=", "at least"),
        EXCLUSIVE_MIN(">", "above"),
        MAX("<=", "at most"),
        EXCLUSIVE_MAX("<", "below");

        final String operator;
        final String words;

        Side(String operator, String words) {
            this.operator = operator;
            this.words = words;
        }

        boolean isLower() {
            return operator.startsWith(">");
        }
    }

    static Optional<Constraints> read(ConfigValue value) {
        return value.asSectionWith("type").section(keys -> {
            ColumnType type = SizeAndShape.container(keys).isPresent()
                    ? null
                    : ColumnTypes.read(keys).orElse(null);
            List<Bound> bounds = Stream.of(Side.values())
                    .flatMap(side -> bound(keys, side, type).stream())
                    .toList();
            if (bounds.stream()
                    .anyMatch(low -> low.side.isLower()
                            && bounds.stream()
                                    .anyMatch(high -> !high.side.isLower()
                                            && limit(low.text, type).compareTo(limit(high.text, type)) > 0))) {
                keys.problem("min is above max, so no value could conform");
            }
            return Optional.of(new Constraints(
                    type,
                    keys.flag("required"),
                    keys.flag("unique"),
                    bounds,
                    keys.get("pattern")
                            .flatMap(pattern -> pattern.as(Constraints::checked))
                            .orElse(null),
                    keys.get("values").map(ConfigValue::texts).orElse(List.of()),
                    SizeAndShape.read(keys)));
        });
    }

    private static Optional<Bound> bound(Section keys, Side side, @Nullable ColumnType type) {
        return keys.get(Spelling.word(side))
                .flatMap(value -> value.as(text -> {
                    if (type != null && !type.numeric() && type.kind() != ColumnType.Kind.TIME) {
                        throw new IllegalArgumentException(value.key() + " limits numbers and times; limit a "
                                + type.label() + " by pattern, values or a length");
                    }
                    limit(text, type);
                    return new Bound(side, text, value.location());
                }));
    }

    /** Parses a bound as a number, or as a time in nanoseconds since the epoch. */
    private static BigDecimal limit(String text, @Nullable ColumnType type) {
        Optional<BigDecimal> number = type instanceof ColumnType.Time ? Optional.empty() : Decimals.parse(text);
        if (number.isPresent()) {
            return number.get();
        }
        Instant instant = null;
        if (type instanceof ColumnType.Time time) {
            instant = time.format().read(text);
            instant = instant != null
                    ? instant
                    : ISO.withZone(time.format().zone().getId()).read(text);
        } else if (type == null) {
            instant = ISO.read(text);
        }
        if (instant == null) {
            throw new IllegalArgumentException(Words.quoted(text) + " is no "
                    + (type == null ? "number or ISO 8601 time" : type.numeric() ? "number" : type.label()));
        }
        return new BigDecimal(TimeFormat.nanos(instant));
    }

    /** Checks that the pattern is valid RE2 syntax. RE2 matches in linear time, so no pattern can hang a run. */
    private static String checked(String pattern) {
        try {
            return com.google.re2j.Pattern.compile(pattern).pattern();
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(
                    "pattern is not valid: " + e.getDescription() + " " + e.getPattern()
                            + "; the syntax is RE2's, which has no look-around or back-references",
                    e);
        }
    }

    List<RowCheck.Fault> faults(Column column, Dialect dialect) {
        Dialect own = dialect.on(column);
        ColumnType meant = typeOf(column);
        List<RowCheck.Fault> faults = new ArrayList<>();
        if (column.everyElement()) {
            faults.add(RowCheck.NO_ARRAY);
        }
        if (required) {
            faults.add(RowCheck.MISSING);
        }
        if (type != null && meant != null) {
            String format = meant instanceof ColumnType.Time time ? " (" + time.format() + ")" : "";
            faults.add(unless(
                    text -> own.fits(text, meant),
                    "is not " + (meant == ColumnType.Simple.INT ? "an " : "a ") + meant.label() + format));
        }
        bounds.forEach(bound -> faults.add(unless(
                comparison(bound, bound.side.operator, meant, own), "is not " + bound.side.words + " " + bound.text)));
        tests.forEach(test -> faults.add(unless(text -> test.holds().apply(dialect, text), test.words())));
        if (pattern != null) {
            String regex = pattern;
            faults.add(unless(text -> dialect.matches(text, regex), "does not match " + Words.shortened(regex)));
        }
        if (!values.isEmpty()) {
            ColumnType compared =
                    meant == null && column.stored() == StoredType.Scalar.TEXT ? ColumnType.Simple.STRING : meant;
            String allowed = SqlLists.list(values.stream()
                    .map(value -> dialect.comparable(dialect.literal(value), compared))
                    .toList());
            faults.add(unless(
                    // Comparisons treat "t" and "1" as true, but a schema must reject them.
                    text -> (meant == ColumnType.Simple.BOOLEAN ? dialect.fits(text, meant) + " AND " : "")
                            + own.comparable(text, compared) + " IN (" + allowed + ")",
                    "is not one of " + SummaryText.few(values, ", ")));
        }
        return faults;
    }

    /**
     * Returns the type to check the column against: the rule's type, or else the source's. If the rule gives a time
     * type without a format, the format that the source declares is used.
     */
    @Nullable
    ColumnType typeOf(Column column) {
        boolean bare = type instanceof ColumnType.Time time && time.format().isDefault();
        return type == null
                        || (bare
                                && column.type() instanceof ColumnType.Time declared
                                && declared.label().equals(type.label()))
                ? column.type()
                : type.forStored(column.stored());
    }

    /** Returns a fault for values that do not meet the condition. Null conforms, as does a value that is left out. */
    private static RowCheck.Fault unless(UnaryOperator<String> holds, String words) {
        return new RowCheck.Fault(
                text -> {
                    String condition = holds.apply(text);
                    return condition.equals("true")
                            ? "false"
                            : "(%1$s IS NOT NULL AND NOT coalesce(%2$s, false) AND %1$s <> '%3$s')"
                                    .formatted(text, condition, ChangeColumns.UNAVAILABLE);
                },
                words);
    }

    private static UnaryOperator<String> comparison(
            Bound bound, String operator, @Nullable ColumnType type, Dialect dialect) {
        if (!(type instanceof ColumnType.Time) && Decimals.parse(bound.text()).isPresent()) {
            return text -> dialect.compare(text, limit(bound.text(), null)) + " " + operator + " 0";
        }
        ColumnType.Time time = type instanceof ColumnType.Time declared ? declared : new ColumnType.Time(ISO);
        try {
            BigDecimal nanos = limit(bound.text(), time);
            return text -> dialect.instant(text, time.format()) + " " + operator + " " + nanos;
        } catch (IllegalArgumentException e) {
            throw new UsageException(
                    bound.location().says(e.getMessage() + ", which the source's types say this column is"));
        }
    }
}
