package dq.value;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonToken;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Gives one spelling to the values that a database prints in one way and its change events in another. Each method
 * returns empty for a text that is not of its type.
 */
final class DatabaseLiterals {
    private static final String QUOTED = "\"((?:[^\"\\\\]++|\\\\.)*+)\"";
    private static final Pattern HSTORE_PAIR =
            Pattern.compile("(?s)\\G" + QUOTED + "=>(?:NULL|" + QUOTED + ")(?:, |$)");
    private static final Pattern POINT = Pattern.compile("\\(([^,]+),([^,]+)\\)");
    private static final Pattern BITS = Pattern.compile("(?:b')?0*([01]*)'?");
    private static final Pattern MONEY = Pattern.compile("\\D*(\\d[\\d\\p{Z}.,']*?)(?:[.,](\\d\\d?))?\\D*");

    /** Both patterns capture years, months, days, hours, minutes and seconds. */
    private static final Pattern ISO_INTERVAL =
            Pattern.compile("P(?:%1$sY)?(?:%1$sM)?(?:%1$sD)?(?:T(?:%1$sH)?(?:%1$sM)?(?:%1$sS)?)?"
                    .formatted("(-?\\d{1,20}(?:\\.\\d{1,9})?)"));

    private static final Pattern POSTGRESQL_INTERVAL = Pattern.compile(
            "(?=.)(?:%1$s years? ?)?(?:%1$s mons? ?)?(?:%1$s days? ?)?(?:%1$s:(\\d\\d):(\\d\\d(?:\\.\\d{1,9})?))?"
                    .formatted("([+-]?\\d{1,20})"));

    /** The seconds in each part of an interval. Debezium counts 365.25 days to a year, and a twelfth to a month. */
    private static final long[] SECONDS = {31_557_600, 2_629_800, 86_400, 3_600, 60, 1};

    private DatabaseLiterals() {}

    /** Converts {@code "a"=>"1", "b"=>NULL}, or the same as a JSON object, to sorted JSON. */
    static Optional<String> hstore(String text) {
        Map<String, JsonValue> members = new TreeMap<>();
        int end = 0;
        for (Matcher pair = HSTORE_PAIR.matcher(text); pair.find(); end = pair.end()) {
            members.put(
                    unescaped(pair.group(1)),
                    pair.group(2) == null
                            ? new JsonValue.Scalar(null, JsonToken.VALUE_NULL)
                            : new JsonValue.Scalar(unescaped(pair.group(2)), JsonToken.VALUE_STRING));
        }
        return (end == text.length() ? Optional.<JsonValue>of(new JsonValue.Members(members)) : JsonValue.parse(text))
                .map(JsonValue::withNulls);
    }

    private static String unescaped(String quoted) {
        return quoted.replaceAll("(?s)\\\\(.)", "$1");
    }

    /** Converts {@code (1,2)}, or an object with the members x and y, to {@code [1,2]}. */
    static Optional<String> point(String text) {
        Matcher pair = POINT.matcher(text);
        String json = pair.matches() ? pair.replaceFirst("{\"x\":$1,\"y\":$2}") : text;
        return JsonValue.parse(json).orElse(null) instanceof JsonValue.Members point
                        && point.members().keySet().containsAll(List.of("x", "y"))
                ? Optional.of(Canonical.of(
                        new JsonValue.Elements(Stream.of("x", "y")
                                        .map(point.members()::get)
                                        .toList())
                                .withNulls(),
                        new StoredType.ListOf(StoredType.Scalar.DOUBLE)))
                : Optional.empty();
    }

    /** Converts {@code 1 day 02:00:00} or {@code P1DT2H} to microseconds, which is the third way to write it. */
    static Optional<String> interval(String text) {
        Matcher parts = (text.startsWith("P") ? ISO_INTERVAL : POSTGRESQL_INTERVAL).matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        BigDecimal seconds = BigDecimal.ZERO;
        for (int i = 0; i < SECONDS.length; i++) {
            BigDecimal amount = new BigDecimal(requireNonNullElse(parts.group(i + 1), "0"));
            // In -02:30:00, the one sign also applies to the minutes and seconds.
            boolean negated = i > 3 && text.contains(":") && parts.group(4).startsWith("-");
            seconds = seconds.add(amount.multiply(BigDecimal.valueOf(negated ? -SECONDS[i] : SECONDS[i])));
        }
        return Optional.of(plain(seconds.movePointRight(6)));
    }

    /** Converts an amount in any locale's spelling, such as {@code -$1,234.50}, to a plain number. */
    static Optional<String> money(String text) {
        Matcher amount = MONEY.matcher(text);
        return Decimals.parse(text)
                .or(() -> amount.matches()
                        ? Decimals.parse((text.matches(".*[-(].*") ? "-" : "")
                                + amount.group(1).replaceAll("\\D", "") + "."
                                + requireNonNullElse(amount.group(2), "0"))
                        : Optional.empty())
                .map(DatabaseLiterals::plain);
    }

    /** Converts {@code 0101} or MySQL's {@code b'101'} to {@code 101}, since change events keep no leading zeros. */
    static Optional<String> bits(String text) {
        Matcher bits = BITS.matcher(text);
        return bits.matches() ? Optional.of(bits.group(1)) : Optional.empty();
    }

    private static String plain(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }
}
