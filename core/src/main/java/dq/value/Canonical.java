package dq.value;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rewrites a text in the canonical spelling for its {@link StoredType}, so that an export compares equal to its table.
 * For example, PostgreSQL's {@code {1,2}} becomes {@code [1,2]}, and {@code \x4142} becomes {@code AB}. A text that
 * does not fit the type is unchanged. Both engines call this class.
 */
public final class Canonical {
    private static final TimeFormat ISO = TimeFormat.of(TimeFormat.Shape.EITHER);
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d{1,3})?");
    private static final Pattern TIME_OF_DAY =
            Pattern.compile("(\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?)(Z|[+-]\\d\\d(?::?\\d\\d){0,2})?");
    private static final Pattern BELOW_MILLIS = Pattern.compile("(:\\d\\d\\.\\d{3})\\d+");
    private static final Pattern HEX = Pattern.compile("\\\\x\\p{XDigit}*");

    public static final List<String> TRUE = List.of("true", "t", "1", "yes");
    public static final List<String> FALSE = List.of("false", "f", "0", "no");

    private Canonical() {}

    /** Returns the canonical spelling of a column's text. */
    public static String of(String text, StoredType type) {
        if (type == StoredType.Scalar.JSON) {
            return json(text);
        }
        Optional<JsonValue> value = type instanceof StoredType.Scalar
                ? Optional.of(string(text))
                : type instanceof StoredType.ListOf
                        ? ArrayLiteral.parse(text).or(() -> JsonValue.parse(text))
                        : JsonValue.parse(text);
        return value.filter(parsed -> type instanceof StoredType.Scalar || !(parsed instanceof JsonValue.Scalar))
                .map(parsed -> respell(parsed, type))
                .map(parsed -> isString(parsed)
                        ? parsed.text()
                        : parsed instanceof JsonValue.Scalar ? parsed.withNulls() : parsed.text())
                .orElse(text);
    }

    /**
     * Returns the JSON itself if its plain text would be mistaken for another value: JSON's {@code null} for SQL's
     * NULL, or the string {@code "1"} for the number 1. Returns empty for any other value.
     */
    public static Optional<String> jsonScalar(String json) {
        return JsonValue.parse(json)
                .filter(value -> value.isNull()
                        || (isString(value)
                                && JsonValue.parse(requireNonNull(value.text())).isPresent()))
                .map(JsonValue::withNulls);
    }

    private static String json(String text) {
        return JsonValue.parse(text)
                .map(value ->
                        isString(value) ? jsonScalar(text).orElse(requireNonNull(value.text())) : value.withNulls())
                .orElse(text);
    }

    private static JsonValue respell(JsonValue value, StoredType type) {
        if (value instanceof JsonValue.Members object) {
            Map<String, JsonValue> members = new TreeMap<>();
            object.members().forEach((name, member) -> members.put(name, respell(member, type.member(name))));
            return new JsonValue.Members(members);
        }
        if (value instanceof JsonValue.Elements array) {
            return type == StoredType.Scalar.JSON
                    ? value
                    : new JsonValue.Elements(array.elements().stream()
                            .map(element -> respell(element, type.element()))
                            .toList());
        }
        String text = value.text();
        return text != null && type instanceof StoredType.Scalar scalar
                ? respell(text, scalar).orElse(value)
                : value;
    }

    private static Optional<JsonValue> respell(String text, StoredType.Scalar type) {
        return switch (type) {
            case JSON -> JsonValue.parse(text);
            case FLOAT, DOUBLE -> floating(text, type);
            case BOOLEAN -> flag(text).map(flag -> new JsonValue.Scalar(flag.toString(), JsonToken.VALUE_TRUE));
            case TIMESTAMP ->
                Optional.ofNullable(ISO.read(text)).map(ValueText::of).map(Canonical::string);
            case TIME -> timeOfDay(text).map(ValueText::of).map(Canonical::string);
            case CLOCK_TIME -> respell(text.replaceFirst("^24:", "00:"), StoredType.Scalar.TIME);
            case MILLISECONDS -> {
                String cut = BELOW_MILLIS.matcher(text).replaceFirst("$1");
                yield respell(cut, StoredType.Scalar.TIMESTAMP).or(() -> respell(cut, StoredType.Scalar.TIME));
            }
            case HSTORE -> DatabaseLiterals.hstore(text).map(Canonical::string);
            case POINT -> DatabaseLiterals.point(text).map(Canonical::string);
            case INTERVAL -> DatabaseLiterals.interval(text).map(Canonical::string);
            case MONEY -> DatabaseLiterals.money(text).map(Canonical::string);
            case BITS -> DatabaseLiterals.bits(text).map(Canonical::string);
            case NUMBER -> NUMBER.matcher(text).matches() ? JsonValue.parse(text) : Optional.empty();
            case CHAR ->
                Optional.of(ValueText.unpadded(text))
                        .filter(shorter -> !shorter.equals(text))
                        .map(Canonical::string);
            case BINARY ->
                text.length() % 2 == 0 && HEX.matcher(text).matches()
                        ? Optional.of(string(ValueText.of(HexFormat.of().parseHex(text, 2, text.length()))))
                        : Optional.empty();
            case DATE, UNKNOWN, TEXT -> Optional.empty();
        };
    }

    /** Parses a boolean in the spellings that databases and spreadsheets export. */
    public static Optional<Boolean> flag(String text) {
        String word = text.toLowerCase(Locale.ROOT);
        return TRUE.contains(word) || FALSE.contains(word) ? Optional.of(TRUE.contains(word)) : Optional.empty();
    }

    /** Returns Java's spelling of NaN or an infinity, however the text spells it. Any other text is unchanged. */
    public static String nonFinite(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> "NaN";
            case "inf", "infinity" -> "Infinity";
            case "-inf", "-infinity" -> "-Infinity";
            default -> text;
        };
    }

    private static Optional<JsonValue> floating(String text, StoredType.Scalar type) {
        Optional<BigDecimal> number = Decimals.parse(text).filter(finite -> Double.isFinite(finite.doubleValue()));
        if (number.isEmpty()) {
            return Optional.of(nonFinite(text))
                    .filter(word -> !word.equals(text))
                    .map(Canonical::string);
        }
        double wide = Double.parseDouble(text);
        float narrow = Float.parseFloat(text);
        String spelled = type == StoredType.Scalar.FLOAT && spells(number.get(), narrow)
                ? ValueText.of(narrow)
                : ValueText.of(wide);
        return Optional.of(new JsonValue.Scalar(spelled, JsonToken.VALUE_NUMBER_FLOAT));
    }

    /**
     * Returns whether the number is the given float, written with any number of digits. A number with digits that the
     * float has lost is a different value: 16777217 is not the float 16777216.
     */
    private static boolean spells(BigDecimal number, float nearest) {
        if (!Float.isFinite(nearest)) {
            return false;
        }
        BigDecimal exact = new BigDecimal((double) nearest);
        MathContext digits = new MathContext(number.stripTrailingZeros().precision(), RoundingMode.HALF_EVEN);
        return number.doubleValue() == nearest
                || exact.round(digits).compareTo(number) == 0
                || new BigDecimal(NumberOutput.toString(nearest, true)).compareTo(number) == 0;
    }

    /** Parses a time of day and converts it to UTC. A time without an offset is taken as UTC. */
    private static Optional<LocalTime> timeOfDay(String text) {
        Matcher time = TIME_OF_DAY.matcher(text);
        try {
            return time.matches()
                    ? Optional.of(LocalTime.parse(time.group(1))
                            .minusSeconds(
                                    time.group(2) == null
                                            ? 0
                                            : ZoneOffset.of(time.group(2)).getTotalSeconds()))
                    : Optional.empty();
        } catch (DateTimeException outOfRange) {
            return Optional.empty();
        }
    }

    private static JsonValue string(String text) {
        return new JsonValue.Scalar(text, JsonToken.VALUE_STRING);
    }

    private static boolean isString(JsonValue value) {
        return value instanceof JsonValue.Scalar scalar && scalar.token() == JsonToken.VALUE_STRING;
    }
}
