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

/** Formats numbers and values for messages, in the same way in every locale. */
public final class Words {
    private static final int MAX_VALUE_LENGTH = 60;

    private Words() {}

    public static String number(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    /** Formats a number with thousands separators, rounded to six digits or two decimals, whichever keeps more. */
    public static String amount(BigDecimal value) {
        BigDecimal shown = value.round(new MathContext(Math.max(6, value.precision() - value.scale() + 2)))
                .stripTrailingZeros();
        return Math.abs(shown.scale()) > 20
                ? shown.toString()
                : String.format(Locale.ROOT, "%,." + Math.max(0, shown.scale()) + "f", shown);
    }

    /** Formats a count with its noun, such as "1 row" or "2,000 rows". */
    public static String count(long value, String noun) {
        return number(value) + " " + noun + (value == 1 ? "" : "s");
    }

    /** Formats a percentage with one decimal, or with more if rounding would wrongly give 0% or 100%. */
    public static String percent(long part, long whole) {
        return whole == 0
                ? "0%"
                : percent(BigDecimal.valueOf(part), whole, List.of(BigDecimal.ZERO, BigDecimal.valueOf(100)));
    }

    /** Formats a percentage with enough decimals to show on which side of each given percentage it lies. */
    public static String percent(BigDecimal part, long whole, List<BigDecimal> landmarks) {
        BigDecimal exact = part.movePointRight(2).divide(BigDecimal.valueOf(whole), MathContext.DECIMAL128);
        for (int decimals = 1; ; decimals++) {
            BigDecimal shown = exact.setScale(decimals, RoundingMode.HALF_UP);
            if (landmarks.stream().allMatch(mark -> shown.compareTo(mark) == exact.compareTo(mark))) {
                return shown.stripTrailingZeros().toPlainString() + "%";
            }
        }
    }

    /** Formats a share from 0 to 1 as "none", "all" or a percentage. */
    public static String share(double share) {
        return share == 0
                ? "none"
                : share == 1
                        ? "all"
                        : percent(BigDecimal.valueOf(share), 1, List.of(BigDecimal.ZERO, BigDecimal.valueOf(100)));
    }

    /** Puts a value in quotes, so that spaces and the empty string are visible. A long value is shortened. */
    public static String quoted(@Nullable String value) {
        return value == null ? "null" : '"' + shortened(value) + '"';
    }

    /** Formats a change as "a" → "b". Long values are cut to where they differ; look-alikes are escaped. */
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

    /** Returns the value, in quotes only if it could be misread without them. */
    public static String bare(@Nullable String value) {
        boolean plain = value != null
                && !value.isEmpty()
                && !value.equals("null")
                && value.chars().noneMatch(c -> Character.isWhitespace(c) || Character.isSpaceChar(c));
        return plain ? shortened(requireNonNull(value)) : quoted(value);
    }

    /** Escapes the characters that would move the cursor, reverse the direction of the text, or be invisible. */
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

    /** Returns a library's failure as one line: its own message, plus its root cause's if that adds anything. */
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
