package dq.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Pattern;

/** Parses and formats decimal numbers. The regular expressions mean the same in Java and in RE2. */
public final class Decimals {
    /** Any decimal number. The exponent is kept short, so that exact arithmetic on it is cheap. */
    public static final String NUMBER = "[+-]?(?:[0-9]+\\.?[0-9]*|\\.[0-9]+)(?:[eE][+-]?[0-9]{1,3})?";

    private static final Pattern NUMBER_PATTERN = Pattern.compile(NUMBER);

    private Decimals() {}

    public static Optional<BigDecimal> parse(String text) {
        return NUMBER_PATTERN.matcher(text).matches() ? Optional.of(new BigDecimal(text)) : Optional.empty();
    }

    /** Returns the shortest decimal that parses back to this finite double. JDKs before 19 do not always find it. */
    public static BigDecimal shortest(double value) {
        return new BigDecimal(NumberOutput.toString(value, true));
    }

    /**
     * Rewrites a JSON fraction as a plain decimal with at least one digit after the point: 2.50 becomes 2.5, and 1e3
     * becomes 1000.0. An exponent of four or more digits is kept, since expanding it could exhaust memory.
     */
    public static String plainFraction(String text) {
        String plain = text;
        if (text.indexOf('e') >= 0 || text.indexOf('E') >= 0) {
            if (!NUMBER_PATTERN.matcher(text).matches()) {
                return text;
            }
            BigDecimal decimal = new BigDecimal(text);
            plain = decimal.setScale(Math.max(1, decimal.scale())).toPlainString();
        }
        int end = plain.length();
        while (plain.charAt(end - 1) == '0' && plain.charAt(end - 2) != '.') {
            end--;
        }
        return plain.substring(0, end);
    }
}
