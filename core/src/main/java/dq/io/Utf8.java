package dq.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.HexFormat;

/** Validates UTF-8, and describes bytes that are not valid. */
public final class Utf8 {
    public static final String COMPLAINT =
            "not UTF-8; set the source's encoding key, as in encoding: windows-1252 or UTF-16";

    private Utf8() {}

    /** Returns the error for a record that is not UTF-8. It mentions encodings only if the record could be text. */
    public static String errorMessage(byte[] bytes, int start, int end) {
        return FileSignature.describeRecord(bytes, start, end).orElse(COMPLAINT);
    }

    /** Checks the bytes in place, by table 3-7 of the Unicode standard. The JDK's decoder takes five times as long. */
    public static boolean isValid(byte[] bytes, int start, int end) {
        int at = start;
        while (at < end) {
            while (at + 4 * Long.BYTES <= end && isAscii(bytes, at)) {
                at += 4 * Long.BYTES;
            }
            if (at == end) {
                break;
            }
            if (at + Long.BYTES <= end) {
                long high = Bytes.word(bytes, at) & Bytes.HIGH_BITS;
                if (high == 0) {
                    at += Long.BYTES;
                    continue;
                }
                at += Long.numberOfTrailingZeros(high) / Byte.SIZE;
            }
            int lead = bytes[at++] & 0xFF;
            if (lead >= 0x80) {
                int stop = at + (lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3);
                if (lead < 0xC2 || lead > 0xF4 || stop > end || !isSecondByte(lead, bytes[at++] & 0xFF)) {
                    return false;
                }
                for (; at < stop; at++) {
                    if ((bytes[at] & 0xC0) != 0x80) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    /** Returns whether the next four words are ASCII. */
    private static boolean isAscii(byte[] bytes, int at) {
        return ((Bytes.word(bytes, at)
                                | Bytes.word(bytes, at + 8)
                                | Bytes.word(bytes, at + 16)
                                | Bytes.word(bytes, at + 24))
                        & Bytes.HIGH_BITS)
                == 0;
    }

    /** The narrower ranges rule out overlong forms, surrogates and code points above U+10FFFF. */
    private static boolean isSecondByte(int lead, int second) {
        return second >= (lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80)
                && second <= (lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF);
    }

    /** Decodes the bytes, writing each byte that is not valid UTF-8 as {@code \xNN} so that none is lost. */
    public static String readable(byte[] bytes, int start, int end) {
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes, start, end - start);
        CharBuffer out = CharBuffer.allocate(Math.min(1 << 12, end - start + 2));
        StringBuilder text = new StringBuilder();
        while (in.hasRemaining()) {
            CoderResult result = decoder.decode(in, out.clear(), true);
            text.append(out.flip());
            if (result.isError()) {
                text.append("\\x").append(HexFormat.of().withUpperCase().toHexDigits(in.get()));
            }
        }
        return text.toString();
    }
}
