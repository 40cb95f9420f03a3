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

    public static boolean isValid(byte[] bytes, int start, int end) {
        long all = 0;
        int i = start;
        for (; i + Long.BYTES <= end; i += Long.BYTES) {
            all |= Bytes.word(bytes, i);
        }
        for (; i < end; i++) {
            all |= bytes[i];
        }
        return (all & Bytes.HIGH_BITS) == 0
                || !UTF_8.newDecoder()
                        .decode(ByteBuffer.wrap(bytes, start, end - start), CharBuffer.allocate(end - start), true)
                        .isError();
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
