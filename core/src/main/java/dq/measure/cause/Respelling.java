package dq.measure.cause;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dq.Spelling;
import dq.value.Decimals;
import dq.value.Leaves;
import dq.value.TextForms;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.text.Normalizer;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The changes that one pair of values proves by itself. They are tested in this order. */
enum Respelling implements Change {
    UNCHANGED("other", "unchanged, though the rule expects another value", ""),
    BLANK_TO_NULL("nulled", "null instead of blank", "blank-as-null"),
    NULLED("nulled", "now null", ""),
    NULL_TO_BLANK("filled", "blank instead of null", "blank-as-null"),
    FILLED("filled", "no longer null", ""),
    TRIMMED("whitespace", "padded or trimmed", "trim"),
    EMPTIED("nulled", "now blank", ""),
    RESPACED("whitespace", "spaced differently", ""),
    CASE("case", "in another case", "case"),
    TRIMMED_CASE("case", "in another case, and padded or trimmed", "trim, case"),
    UNICODE("encoding", "in another Unicode form", "unicode"),
    MISREAD("encoding", "garbled, as UTF-8 is when read as Latin-1", ""),
    REPLACED("encoding", "stripped of non-ASCII characters", ""),
    ZEROS_LOST("affixed", "without leading zeros", ""),
    ZEROS_GAINED("affixed", "padded with leading zeros", ""),
    REORDERED("other", "the same elements in another order", ""),
    SAME_TIME("reformatted", "the same time, written otherwise", ""),
    SAME_NUMBER("reformatted", "the same number, written otherwise", "");

    private static final Charset WINDOWS = Charset.forName("windows-1252");
    private static final Pattern SPACE = Pattern.compile("[\\s\\p{Z}]+");
    private static final Pattern MARKS = Pattern.compile("\\p{M}");
    private static final Pattern LOST = Pattern.compile("[^\\p{ASCII}]|\\?");
    private static final Pattern AMOUNT = Pattern.compile("\\p{Sc}? ?(-?\\d[\\d,.'\\p{Z}]*+)\\p{Sc}?");
    private static final Pattern TIME_PART =
            Pattern.compile("(?i)\\b((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)\\b|(\\d{1,9})|([a-z]{3})[a-z]*");
    private static final List<String> MONTHS =
            List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");

    private final String kind;
    private final String detail;
    private final String normalize;

    Respelling(String kind, String detail, String normalize) {
        this.kind = kind;
        this.detail = detail;
        this.normalize = normalize;
    }

    @Override
    public String kind() {
        return kind;
    }

    @Override
    public String detail() {
        return detail;
    }

    @Override
    public String accept(String column) {
        return normalize.isEmpty() ? "" : "normalize: {" + column + ": [" + normalize + "]}";
    }

    @Override
    public boolean needsDistance() {
        return EnumSet.of(ZEROS_LOST, ZEROS_GAINED, SAME_TIME, SAME_NUMBER).contains(this);
    }

    @Override
    public boolean couldStrike(@Nullable String value) {
        return switch (this) {
            case NULL_TO_BLANK, FILLED -> value == null;
            case BLANK_TO_NULL -> value != null && TextForms.trimmed(value).isEmpty();
            case RESPACED -> value != null && SPACE.matcher(value).find();
            case CASE, TRIMMED_CASE -> value != null && value.codePoints().anyMatch(Character::isLetter);
            case UNICODE, MISREAD, REPLACED -> value != null && !isAscii(value);
            case ZEROS_LOST -> value != null && value.startsWith("0");
            default -> value != null;
        };
    }

    @Override
    public boolean fits(ValuePair pair) {
        String a = pair.source();
        String b = pair.target();
        if (a == null || b == null) {
            boolean blank = TextForms.trimmed(requireNonNullElse(a, requireNonNullElse(b, "")))
                    .isEmpty();
            return this == (b == null ? (blank ? BLANK_TO_NULL : NULLED) : blank ? NULL_TO_BLANK : FILLED);
        }
        BigDecimal before = pair.before();
        if (before != null && before.compareTo(pair.after()) != 0) {
            return false;
        }
        return switch (this) {
            case BLANK_TO_NULL, NULLED, NULL_TO_BLANK, FILLED -> false;
            case UNCHANGED -> a.equals(b);
            case REORDERED -> Leaves.isReordered(a, b);
            case TRIMMED -> TextForms.trimmed(a).equals(TextForms.trimmed(b));
            case EMPTIED -> TextForms.trimmed(b).isEmpty();
            case RESPACED ->
                SPACE.matcher(a).replaceAll("").equals(SPACE.matcher(b).replaceAll(""));
            case CASE -> TextForms.caseless(a).equals(TextForms.caseless(b));
            case TRIMMED_CASE ->
                TextForms.caseless(TextForms.trimmed(a)).equals(TextForms.caseless(TextForms.trimmed(b)));
            case UNICODE -> TextForms.composed(a).equals(TextForms.composed(b));
            case MISREAD -> isMisread(a, b) || isMisread(b, a);
            case REPLACED -> !isAscii(a) && isStripped(a, b);
            case ZEROS_LOST -> lacksZeros(a, b);
            case ZEROS_GAINED -> lacksZeros(b, a);
            case SAME_TIME ->
                pair.times() || (before == null && (isEpochOf(a, b) || isEpochOf(b, a) || haveSameTimeParts(a, b)));
            case SAME_NUMBER -> before != null || !Collections.disjoint(amounts(a), amounts(b));
        };
    }

    private static boolean isAscii(String text) {
        return text.chars().allMatch(c -> c < 0x80);
    }

    private static boolean isMisread(String text, String garbled) {
        return garbled.length() > text.length()
                && !isAscii(text)
                && Stream.of(ISO_8859_1, WINDOWS)
                        .anyMatch(wrong -> new String(text.getBytes(UTF_8), wrong).equals(garbled));
    }

    /** Returns whether the accents are gone, or the characters beyond ASCII are gone or have become marks such as "?". */
    private static boolean isStripped(String text, String stripped) {
        return MARKS.matcher(Normalizer.normalize(text, Normalizer.Form.NFD))
                        .replaceAll("")
                        .equals(stripped)
                || ((isAscii(stripped) || stripped.contains("\uFFFD") || stripped.contains("?"))
                        && LOST.matcher(text)
                                .replaceAll("")
                                .equals(LOST.matcher(stripped).replaceAll("")));
    }

    private static boolean lacksZeros(String padded, String bare) {
        return padded.endsWith(bare)
                && padded.chars().limit(padded.length() - (long) bare.length()).allMatch(c -> c == '0');
    }

    private static boolean isEpochOf(String count, String time) {
        BigDecimal number = ValuePair.number(count);
        BigDecimal nanos = number == null ? null : ValuePair.nanos(time, ValuePair.ISO);
        return number != null
                && nanos != null
                && Stream.of(1L, 1_000L, 1_000_000L, 1_000_000_000L, 86_400_000_000_000L)
                        .anyMatch(unit ->
                                number.multiply(BigDecimal.valueOf(unit)).compareTo(nanos) == 0);
    }

    /** Compares the numbers in two times, in any order. For example, "31 Jan 2026" has those of "2026-01-31 00:00". */
    private static boolean haveSameTimeParts(String one, String other) {
        if (Math.min(one.length(), other.length()) < 8 || Math.max(one.length(), other.length()) > 40) {
            return false;
        }
        List<Integer> parts = timeParts(one);
        return parts.size() >= 3
                && parts.stream().anyMatch(part -> part >= 1900 && part < 2200)
                && parts.equals(timeParts(other))
                && !one.replaceAll("\\d+", "0").equals(other.replaceAll("\\d+", "0"));
    }

    private static List<Integer> timeParts(String text) {
        return TIME_PART
                .matcher(text)
                .results()
                .flatMap(part -> part.group(5) != null
                        ? Stream.of(MONTHS.indexOf(Spelling.fold(part.group(5))) + 1)
                        : IntStream.rangeClosed(1, 4)
                                .mapToObj(part::group)
                                .filter(Objects::nonNull)
                                .map(Integer::valueOf))
                .filter(part -> part > 0)
                .sorted()
                .toList();
    }

    /** Returns the numbers that a text such as "1.234,50 €" may mean, with either decimal separator. */
    private static List<BigDecimal> amounts(String text) {
        Matcher amount = AMOUNT.matcher(text);
        if (!amount.matches()) {
            return List.of();
        }
        String digits = amount.group(1).replaceAll("['\\p{Z}]", "");
        return Stream.of(
                        digits.replaceAll(",(?=\\d{3}(\\D|$))", ""),
                        digits.replaceAll("\\.(?=\\d{3}(\\D|$))", "").replace(',', '.'))
                .flatMap(plain -> Decimals.parse(plain).stream())
                .map(BigDecimal::stripTrailingZeros)
                .toList();
    }
}
