package dq.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Pattern;

/** Numbers as text. The patterns mean the same to Java and to RE2. */
public final class Decimals {
    /** Any decimal number. The exponent is kept short, so that exact arithmetic on it is cheap. */
    public static final String NUMBER = "[+-]?(?:[0-9]+\\.?[0-9]*|\\.[0-9]+)(?:[eE][+-]?[0-9]{1,3})?";

    private static final Pattern NUMBER_PATTERN = Pattern.compile(NUMBER);

    private Decimals() {}

    public static Optional<BigDecimal> parse(String text) {
        return NUMBER_PATTERN.matcher(text).matches() ? Optional.of(new BigDecimal(text)) : Optional.empty();
    }

    /** The shortest decimal that reads back as this finite double; the JDK's own is not always, before 19. */
    public static BigDecimal shortest(double value) {
        return new BigDecimal(NumberOutput.toString(value, true));
    }

    /**
     * A JSON fraction as a plain decimal with every digit, and at least one after the point: 2.50 is 2.5, and 1e3 is
     * 1000.0. One with an exponent of four digits stays as it is, since it could stand for more digits than memory holds.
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
