package dq.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class Utf8Test {
    /** The bytes on each side of every boundary in the standard's table. */
    private static final int[] EDGES = {
        0, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1, 0xC2, 0xDF, 0xE0, 0xE1, 0xED, 0xEF, 0xF0, 0xF1, 0xF4,
        0xF5, 0xFF
    };

    @Test
    void everySequenceOfFourIsJudgedAsTheJdkJudgesIt() {
        int sequences = (int) Math.pow(EDGES.length, 4);
        List<String> wrong = new ArrayList<>();
        for (int sequence = 0; sequence < sequences; sequence++) {
            byte[] bytes = "x".repeat(76).getBytes(UTF_8);
            int place = 1 + sequence % 71;
            for (int i = 0, rest = sequence; i < 4; i++, rest /= EDGES.length) {
                bytes[place + i] = (byte) EDGES[rest % EDGES.length];
            }
            for (int end : new int[] {place + 2, place + 4, bytes.length}) {
                boolean valid = !UTF_8.newDecoder()
                        .decode(ByteBuffer.wrap(bytes, 1, end - 1), CharBuffer.allocate(end), true)
                        .isError();
                if (Utf8.isValid(bytes, 1, end) != valid) {
                    wrong.add(HexFormat.of().formatHex(bytes, 1, end));
                }
            }
        }
        assertThat(wrong).isEmpty();
    }
}
