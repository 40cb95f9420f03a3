package dq.sql.function;

import dq.Words;
import dq.sql.parse.InvalidSqlException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Implements Spark's time patterns and zones on microseconds since the epoch. The session's zone is UTC. */
public final class TimePatterns {
    private static final Pattern PART = Pattern.compile("'[^']*'|([A-Za-z])\\1*|.", Pattern.DOTALL);
    private static final String BOTH = "y{1,4}|M{1,4}|dd?|HH?|hh?|mm?|ss?|S{1,9}|a|X{1,5}|x{1,5}|Z{1,3}|VV";
    private static final TextCache<DateTimeFormatter> READERS = new TextCache<>(pattern -> build(pattern, BOTH, 1));
    private static final TextCache<DateTimeFormatter> WRITERS =
            new TextCache<>(pattern -> build(pattern, BOTH + "|E{1,4}|D{1,3}|Q{1,2}", 9));

    private TimePatterns() {}

    /** Builds a formatter. A fraction has at least {@code leastDigits} digits, or one per S if that is fewer. */
    private static DateTimeFormatter build(String pattern, String allowed, int leastDigits) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        StringBuilder pending = new StringBuilder();
        try {
            for (Matcher part = PART.matcher(pattern); part.find(); ) {
                String text = part.group();
                if (part.group(1) != null && !text.matches(allowed)) {
                    throw InvalidSqlException.unsupported(text + " in the time pattern " + Words.quoted(pattern));
                }
                if (text.startsWith("S")) {
                    builder.appendPattern(pending.toString())
                            .appendFraction(
                                    ChronoField.NANO_OF_SECOND,
                                    Math.min(leastDigits, text.length()),
                                    text.length(),
                                    false);
                    pending.setLength(0);
                } else {
                    // Use u for the year, because strict resolving would require an era with y.
                    pending.append(part.group(1) == null ? text : text.replace('y', 'u'));
                }
            }
            return builder.appendPattern(pending.toString())
                    .toFormatter(Locale.US)
                    .withResolverStyle(ResolverStyle.STRICT);
        } catch (InvalidSqlException e) {
            throw e;
        } catch (IllegalArgumentException e) {
            throw new InvalidSqlException(Words.quoted(pattern) + " is no time pattern: " + e.getMessage());
        }
    }

    /** Parses a time, or returns null. Fields that the pattern omits are taken from 1970-01-01 at midnight. */
    static @Nullable Long parse(String text, String pattern) {
        DateTimeFormatter reader = READERS.of(pattern);
        try {
            TemporalAccessor parsed = reader.parse(text);
            int hour = parsed.isSupported(ChronoField.HOUR_OF_DAY)
                    ? parsed.get(ChronoField.HOUR_OF_DAY)
                    : field(parsed, ChronoField.HOUR_OF_AMPM, 0) + 12 * field(parsed, ChronoField.AMPM_OF_DAY, 0);
            return micros(ZonedDateTime.of(
                            field(parsed, ChronoField.YEAR, 1970),
                            field(parsed, ChronoField.MONTH_OF_YEAR, 1),
                            field(parsed, ChronoField.DAY_OF_MONTH, 1),
                            hour,
                            field(parsed, ChronoField.MINUTE_OF_HOUR, 0),
                            field(parsed, ChronoField.SECOND_OF_MINUTE, 0),
                            field(parsed, ChronoField.NANO_OF_SECOND, 0),
                            Objects.requireNonNullElse(parsed.query(TemporalQueries.zone()), ZoneOffset.UTC))
                    .toInstant());
        } catch (DateTimeException | ArithmeticException e) {
            return null;
        }
    }

    private static int field(TemporalAccessor parsed, ChronoField field, int absent) {
        return parsed.isSupported(field) ? parsed.get(field) : absent;
    }

    static String format(long micros, String pattern) {
        return WRITERS.of(pattern).format(instant(micros).atZone(ZoneId.of("UTC")));
    }

    static long fromUtc(long micros, String zone) {
        return micros(LocalDateTime.ofInstant(instant(micros), zone(zone)).toInstant(ZoneOffset.UTC));
    }

    static long toUtc(long micros, String zone) {
        return micros(LocalDateTime.ofInstant(instant(micros), ZoneOffset.UTC)
                .atZone(zone(zone))
                .toInstant());
    }

    /** Parses a zone. Like Spark, it also accepts an offset with one digit for the hours or minutes. */
    public static ZoneId zone(String name) {
        return ZoneId.of(
                name.replaceFirst("([+-])([0-9]):", "$10$2:").replaceFirst("([+-][0-9]{2}):([0-9])$", "$1:0$2"),
                ZoneId.SHORT_IDS);
    }

    public static long micros(Instant instant) {
        return Math.addExact(
                Math.multiplyExact(instant.getEpochSecond(), 1_000_000), instant.getLong(ChronoField.MICRO_OF_SECOND));
    }

    private static Instant instant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }
}
