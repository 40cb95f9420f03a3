package dq.value;

import dq.Words;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A strict parser of dates and timestamps. Immutable; two formats are equal if they parse in the same way. */
public final class TimeFormat implements Serializable {
    /** Whether a value must be a date, a timestamp or either. A date means the start of its day in the zone. */
    public enum Shape {
        DATE,
        TIMESTAMP,
        EITHER
    }

    private static final Map<String, BigDecimal> EPOCH_UNITS = Map.of(
            "epoch-days",
            BigDecimal.valueOf(86_400),
            "epoch-seconds",
            BigDecimal.ONE,
            "epoch-millis",
            new BigDecimal("0.001"),
            "epoch-micros",
            new BigDecimal("0.000001"));
    private static final Pattern EPOCH_NUMBER = Pattern.compile("-?[0-9]{1,20}(\\.[0-9]{1,9})?");
    private static final Pattern ISO = Pattern.compile("(\\d{4})-(\\d\\d)-(\\d\\d)"
            + "(?:[Tt ](\\d\\d):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)? ?([Zz]|[+-]\\d\\d(?::?\\d\\d)?)?)?");
    private static final BigDecimal FIRST_SECOND = BigDecimal.valueOf(-62_135_596_800L);
    private static final BigDecimal LAST_SECOND = BigDecimal.valueOf(253_402_300_800L);
    private static final BigInteger NANOS = BigInteger.valueOf(1_000_000_000);

    private final Shape shape;
    private final @Nullable String pattern;
    private final transient @Nullable DateTimeFormatter formatter;
    private final ZoneId zone;
    private final boolean alsoIso;

    private TimeFormat(
            Shape shape,
            @Nullable String pattern,
            @Nullable DateTimeFormatter formatter,
            ZoneId zone,
            boolean alsoIso) {
        this.shape = shape;
        this.pattern = pattern;
        this.formatter = formatter;
        this.zone = zone;
        this.alsoIso = alsoIso;
    }

    /** Returns the ISO 8601 format. Values without an offset are read as UTC. */
    public static TimeFormat of(Shape shape) {
        return new TimeFormat(shape, null, null, ZoneOffset.UTC, true);
    }

    /**
     * Returns a copy that reads a {@code java.time} pattern or an epoch unit instead of ISO 8601. The
     * word {@code iso-8601} accepts both dates and timestamps.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    public TimeFormat withPattern(String text) {
        if (text.equals("iso-8601")) {
            return new TimeFormat(Shape.EITHER, null, null, zone, true);
        }
        if (EPOCH_UNITS.containsKey(text)) {
            return new TimeFormat(shape, text, null, zone, false);
        }
        String remedy = "; use a java.time pattern such as yyyy-MM-dd HH:mm:ss, or epoch-seconds, epoch-millis,"
                + " epoch-micros or epoch-days";
        try {
            // Strict resolving refuses February 30, but then "yyyy" needs an era.
            DateTimeFormatter strict = appendPattern(new DateTimeFormatterBuilder().parseCaseInsensitive(), text)
                    .parseDefaulting(ChronoField.ERA, 1)
                    .toFormatter(Locale.ENGLISH)
                    .withResolverStyle(ResolverStyle.STRICT);
            TimeFormat format = new TimeFormat(shape, text, strict, zone, false);
            if (text.contains("%")
                    || format.read(strict.format(ZonedDateTime.of(2024, 11, 23, 15, 16, 17, 0, ZoneId.of("UTC"))))
                            == null) {
                throw new IllegalArgumentException(
                        "it does not name a whole date or time (yyyy is the year, MM the month,"
                                + " dd the day, HH the hour)");
            }
            return format;
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new IllegalArgumentException(
                    Words.quoted(text) + " is no time format: " + e.getMessage() + remedy, e);
        }
    }

    /**
     * Returns a copy that reads values without an offset in the named zone.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    public TimeFormat withZone(String name) {
        try {
            return new TimeFormat(shape, pattern, formatter, ZoneId.of(name).normalized(), alsoIso);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "unknown zone " + Words.quoted(name) + "; use a name such as Europe/Berlin, or +02:00", e);
        }
    }

    /** Returns a copy that falls back to ISO 8601 for values that do not fit the pattern. */
    public TimeFormat orIso() {
        return new TimeFormat(shape, pattern, formatter, zone, true);
    }

    /** Rebuilds the formatter after deserialization, since a formatter is not serializable. */
    private Object readResolve() {
        return pattern == null ? this : new TimeFormat(shape, pattern, withPattern(pattern).formatter, zone, alsoIso);
    }

    public Shape shape() {
        return shape;
    }

    public ZoneId zone() {
        return zone;
    }

    /** Returns whether this is ISO 8601, in any zone. */
    public boolean isIso() {
        return pattern == null;
    }

    /** Returns whether this is ISO 8601 in UTC, which engines can parse without calling a Java function. */
    public boolean isDefault() {
        return pattern == null && zone.equals(ZoneOffset.UTC);
    }

    /** Parses the text, or returns null if it is not in this format. */
    public @Nullable Instant read(String text) {
        try {
            Instant instant = formatter != null ? byPattern(formatter, text) : byEpoch(text);
            return instant == null && alsoIso ? byIso(text) : instant;
        } catch (DateTimeException outOfRange) {
            return null;
        }
    }

    private @Nullable Instant byEpoch(String text) {
        BigDecimal unit = pattern == null ? null : EPOCH_UNITS.get(pattern);
        if (unit == null || !EPOCH_NUMBER.matcher(text).matches()) {
            return null;
        }
        BigDecimal seconds = new BigDecimal(text).multiply(unit);
        // Milliseconds mistaken for seconds give a date thousands of years away, so reject such dates.
        if (seconds.compareTo(FIRST_SECOND) < 0 || seconds.compareTo(LAST_SECOND) >= 0) {
            return null;
        }
        Instant instant = ofNanos(seconds.movePointRight(9).toBigInteger());
        ZoneId counted = "epoch-days".equals(pattern) ? ZoneOffset.UTC : zone;
        return shape == Shape.DATE
                ? LocalDate.ofInstant(instant, counted).atStartOfDay(zone).toInstant()
                : instant;
    }

    private @Nullable Instant byPattern(DateTimeFormatter strict, String text) {
        ParsePosition position = new ParsePosition(0);
        if (!(strict.toFormat().parseObject(text, position) instanceof TemporalAccessor parsed)
                || position.getIndex() < text.length()) {
            return null;
        }
        LocalTime time = parsed.query(TemporalQueries.localTime());
        LocalDate date = dateOf(parsed, time);
        boolean hourUnresolved = time == null
                && (parsed.isSupported(ChronoField.HOUR_OF_AMPM) || parsed.isSupported(ChronoField.MINUTE_OF_HOUR));
        return date == null || hourUnresolved
                ? null
                : at(date, time, parsed.query(TemporalQueries.zone()), parsed.query(TemporalQueries.offset()));
    }

    private static @Nullable LocalDate dateOf(TemporalAccessor parsed, @Nullable LocalTime time) {
        LocalDate date = parsed.query(TemporalQueries.localDate());
        if (date != null
                || parsed.isSupported(ChronoField.DAY_OF_MONTH)
                || parsed.isSupported(ChronoField.DAY_OF_YEAR)) {
            return date;
        }
        if (!parsed.isSupported(ChronoField.YEAR)) {
            return time == null ? null : LocalDate.EPOCH;
        }
        int month = parsed.isSupported(ChronoField.MONTH_OF_YEAR) ? parsed.get(ChronoField.MONTH_OF_YEAR) : 1;
        return LocalDate.of(parsed.get(ChronoField.YEAR), month, 1);
    }

    private @Nullable Instant byIso(String text) {
        Matcher iso = ISO.matcher(text);
        if (!iso.matches()) {
            return null;
        }
        boolean timed = iso.group(4) != null;
        if (pattern == null && shape == (timed ? Shape.DATE : Shape.TIMESTAMP)) {
            return null;
        }
        LocalDate date = LocalDate.of(number(iso, 1), number(iso, 2), number(iso, 3));
        String fraction = iso.group(7) == null ? "0" : (iso.group(7) + "00000000").substring(0, 9);
        LocalTime time = LocalTime.of(number(iso, 4), number(iso, 5), number(iso, 6), Integer.parseInt(fraction));
        return at(
                date,
                time,
                null,
                iso.group(8) == null ? null : ZoneOffset.of(iso.group(8).toUpperCase(Locale.ROOT)));
    }

    private static int number(Matcher match, int group) {
        return match.group(group) == null ? 0 : Integer.parseInt(match.group(group));
    }

    private Instant at(LocalDate date, @Nullable LocalTime time, @Nullable ZoneId named, @Nullable ZoneOffset offset) {
        if (shape == Shape.DATE) {
            return date.atStartOfDay(zone).toInstant();
        }
        return date.atTime(time == null ? LocalTime.MIDNIGHT : time)
                .atZone(offset != null ? offset : Objects.requireNonNullElse(named, zone))
                .toInstant();
    }

    /** Returns the nanoseconds since the epoch, which is how engines hold an instant. */
    public static BigInteger nanos(Instant instant) {
        return BigInteger.valueOf(instant.getEpochSecond()).multiply(NANOS).add(BigInteger.valueOf(instant.getNano()));
    }

    public static Instant ofNanos(BigInteger nanos) {
        BigInteger[] parts = nanos.divideAndRemainder(NANOS);
        return Instant.ofEpochSecond(parts[0].longValueExact(), parts[1].longValue());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TimeFormat format
                && shape == format.shape
                && Objects.equals(pattern, format.pattern)
                && zone.equals(format.zone)
                && alsoIso == format.alsoIso;
    }

    @Override
    public int hashCode() {
        return Objects.hash(shape, pattern, zone, alsoIso);
    }

    @Override
    public String toString() {
        return (pattern == null ? "ISO 8601" : pattern) + (zone.equals(ZoneOffset.UTC) ? "" : " in " + zone);
    }

    /** Appends a user's pattern. Any invalid pattern causes an {@link IllegalArgumentException}. */
    public static DateTimeFormatterBuilder appendPattern(DateTimeFormatterBuilder builder, String pattern) {
        try {
            return builder.appendPattern(pattern);
        } catch (ClassCastException e) {
            throw new IllegalArgumentException("Java cannot pad a number with p when another follows it directly", e);
        }
    }
}
