package dq;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Numbers and values as messages show them, the same in every locale. */
public final class Words {
    private static final int MAX_VALUE_LENGTH = 60;

    private Words() {}

    public static String number(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    /** A number with its thousands marked. A fraction is rounded to six digits, or to two decimals if that is more. */
    public static String amount(BigDecimal value) {
        BigDecimal shown = value.round(new MathContext(Math.max(6, value.precision() - value.scale() + 2)))
                .stripTrailingZeros();
        return Math.abs(shown.scale()) > 20
                ? shown.toString()
                : String.format(Locale.ROOT, "%,." + Math.max(0, shown.scale()) + "f", shown);
    }

    /** "1 row", "2,000 rows". */
    public static String count(long value, String noun) {
        return number(value) + " " + noun + (value == 1 ? "" : "s");
    }

    /** A share to one decimal, or to more where rounding would make it look like none or all. */
    public static String percent(long part, long whole) {
        return whole == 0
                ? "0%"
                : percent(BigDecimal.valueOf(part), whole, List.of(BigDecimal.ZERO, BigDecimal.valueOf(100)));
    }

    /** A share with enough decimals to show which side of each landmark it lies on. */
    public static String percent(BigDecimal part, long whole, List<BigDecimal> landmarks) {
        BigDecimal exact = part.movePointRight(2).divide(BigDecimal.valueOf(whole), MathContext.DECIMAL128);
        for (int decimals = 1; ; decimals++) {
            BigDecimal shown = exact.setScale(decimals, RoundingMode.HALF_UP);
            if (landmarks.stream().allMatch(mark -> shown.compareTo(mark) == exact.compareTo(mark))) {
                return shown.stripTrailingZeros().toPlainString() + "%";
            }
        }
    }

    /** A value in quotes, so that spaces and the empty string show; a long one is cut. */
    public static String quoted(@Nullable String value) {
        return value == null ? "null" : '"' + shortened(value) + '"';
    }

    /** "a" → "b". Of long values it shows the stretch where they part, and it spells out a difference that cannot be seen. */
    public static String change(@Nullable String before, @Nullable String after) {
        return before == null || after == null
                ? whereTheyPart(before, after)
                : ConfusableTexts.of(before, after)
                        .map(both -> whereTheyPart(both.first(), both.second()) + " (" + both.cause() + ")")
                        .orElseGet(() -> whereTheyPart(before, after));
    }

    private static String whereTheyPart(@Nullable String before, @Nullable String after) {
        if (before == null || after == null || Math.max(before.length(), after.length()) <= MAX_VALUE_LENGTH) {
            return quoted(before) + " → " + quoted(after);
        }
        int from = Arrays.mismatch(before.toCharArray(), after.toCharArray()) - MAX_VALUE_LENGTH / 3;
        if (from <= 0) {
            return quoted(before) + " → " + quoted(after);
        }
        from -= Character.isLowSurrogate(before.charAt(from)) ? 1 : 0;
        return quoted("…" + before.substring(from)) + " → " + quoted("…" + after.substring(from));
    }

    /** A value in quotes only where it could be misread without them. */
    public static String bare(@Nullable String value) {
        boolean plain = value != null
                && !value.isEmpty()
                && !value.equals("null")
                && value.chars().noneMatch(c -> Character.isWhitespace(c) || Character.isSpaceChar(c));
        return plain ? shortened(requireNonNull(value)) : quoted(value);
    }

    /** Spells out the characters that would move the cursor, turn the text round, or not show at all. */
    public static String safe(String text) {
        StringBuilder shown = new StringBuilder();
        text.codePoints().forEach(c -> {
            int type = Character.getType(c);
            boolean joiner = c == 0x200C || c == 0x200D;
            boolean hidden = type == Character.CONTROL
                    || (type == Character.FORMAT && !joiner)
                    || type == Character.LINE_SEPARATOR
                    || type == Character.PARAGRAPH_SEPARATOR
                    || type == Character.SURROGATE
                    || c == 0xFFFE
                    || c == 0xFFFF;
            shown.append(
                    switch (c) {
                        case '\n' -> "\\n";
                        case '\r' -> "\\r";
                        case '\t' -> "\\t";
                        default -> hidden ? String.format(Locale.ROOT, "\\u%04x", c) : Character.toString(c);
                    });
        });
        return shown.toString();
    }

    public static String shortened(String value) {
        return shortened(value, MAX_VALUE_LENGTH);
    }

    public static String shortened(String value, int longest) {
        return value.codePointCount(0, value.length()) <= longest
                ? value
                : value.substring(0, value.offsetByCodePoints(0, longest - 1)) + "…";
    }

    /** A library's failure on one line: its own message, and its first cause's if that says more. */
    public static String reason(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String outer = firstLine(failure);
        String inner = firstLine(root);
        return outer.endsWith(inner) && outer.startsWith("java.")
                ? inner
                : outer.contains(inner) ? outer : outer + ": " + inner;
    }

    private static String firstLine(Throwable failure) {
        return Objects.requireNonNullElse(failure.getMessage(), "")
                .lines()
                .findFirst()
                .orElse(failure.getClass().getSimpleName());
    }
}
