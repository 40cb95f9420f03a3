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

/** Formats typed values as text. A value has the same text in every source, so any two sources can be compared. */
public final class ValueText {
    /** From here up, floats are whole numbers whose shortest spelling may be inexact: 89271140 for 89271136. */
    public static final int LEAST_WHOLE_FLOAT = 1 << 24;

    /** The greatest float that is written with its exact digits. Above it, those digits would only be noise. */
    public static final double GREATEST_WHOLE_FLOAT = 1e15;

    private ValueText() {}

    /** Returns the text of a single value. Classes that are not handled here use their {@code toString}. */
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

    /** Removes the trailing spaces that pad the value of a {@code char(n)} column. */
    public static String unpadded(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    /** Decodes UTF-8, since many writers store strings as binary. Other bytes are escaped as DuckDB escapes them. */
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
