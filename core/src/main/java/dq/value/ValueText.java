package dq.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The text of a typed value. It is the same wherever the value is stored, so that any two sources can be compared. */
public final class ValueText {
    /** From here on a float is a whole number, and its shortest spelling may be another one: 89271140 for 89271136. */
    public static final int LEAST_WHOLE_FLOAT = 1 << 24;

    /** Beyond this, a float's exact digits would only be noise. */
    public static final double GREATEST_WHOLE_FLOAT = 1e15;

    private ValueText() {}

    /** The text of a single value. One of a class that is not named here is its {@code toString}. */
    public static String of(@Nullable Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof Double number && Double.isFinite(number)) {
            return Decimals.plainFraction(NumberOutput.toString(number.doubleValue(), true));
        } else if (value instanceof Float number && Float.isFinite(number)) {
            return Math.abs(number) >= LEAST_WHOLE_FLOAT && Math.abs(number) <= GREATEST_WHOLE_FLOAT
                    ? number.longValue() + ".0"
                    : Decimals.plainFraction(NumberOutput.toString(number.floatValue(), true));
        } else if (value instanceof Instant instant) {
            return of(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "Z";
        } else if (value instanceof OffsetDateTime time) {
            return of(time.toInstant());
        } else if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        } else if (value instanceof OffsetTime time) {
            return DateTimeFormatter.ISO_OFFSET_TIME.format(time.withOffsetSameInstant(ZoneOffset.UTC));
        } else if (value instanceof byte[] binary) {
            return binary(ByteBuffer.wrap(binary));
        } else if (value instanceof ByteBuffer binary) {
            return binary(binary.duplicate());
        }
        return String.valueOf(value);
    }

    /** The value of a {@code char(n)} column, without the spaces that pad it. */
    public static String unpadded(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    /** Many writers store strings as plain binary, so UTF-8 is its text. Other bytes are spelled as DuckDB does. */
    private static String binary(ByteBuffer bytes) {
        try {
            return UTF_8.newDecoder().decode(bytes.duplicate()).toString();
        } catch (CharacterCodingException notText) {
            StringBuilder text = new StringBuilder();
            while (bytes.hasRemaining()) {
                byte b = bytes.get();
                boolean plain = b >= ' ' && b <= '~' && "\\'\"".indexOf(b) < 0;
                text.append(
                        plain
                                ? Character.toString(b)
                                : "\\x" + HexFormat.of().withUpperCase().toHexDigits(b));
            }
            return text.toString();
        }
    }
}
