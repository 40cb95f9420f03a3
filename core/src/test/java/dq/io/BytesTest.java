package dq.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each loop against the obvious one, for every byte value at every place of two words. */
class BytesTest {
    private static final int LENGTH = 19;

    private static int first(byte[] bytes, IntPredicate stops) {
        return IntStream.range(0, bytes.length)
                .filter(i -> stops.test(bytes[i] & 0xFF))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void theLoopsStopWhereTheObviousOnesDo() {
        for (int filler : new int[] {'0', '9', ' ', '#', ']', 0x80, 0xFF}) {
            byte[] plain = new byte[LENGTH + Bytes.SLACK];
            Arrays.fill(plain, 0, LENGTH, (byte) filler);
            for (int place = 0; place < LENGTH; place++) {
                for (int value = 0; value < 256; value++) {
                    byte[] bytes = plain.clone();
                    bytes[place] = (byte) value;
                    int digits = first(bytes, b -> b < '0' || b > '9');
                    assertThat(Bytes.skipPlainText(bytes, 0))
                            .isEqualTo(first(bytes, b -> b < ' ' || b == '"' || b == '\\'));
                    assertThat(Bytes.skipDigits(bytes, 0, bytes.length)).isEqualTo(digits);
                    assertThat(Bytes.indexOf(bytes, 0, LENGTH, (byte) ',', (byte) 0xFE))
                            .isEqualTo(value == ',' || value == 0xFE ? place : LENGTH);
                    assertThat(Bytes.skipDigits(bytes, 0, place + 1) > place).isEqualTo(digits > place);
                }
            }
        }
    }

    @Test
    void digitsOfAnyLengthAreParsed() {
        for (String digits : List.of("918273645546372819", "999999999999999999", "100000000000000000")) {
            byte[] bytes = ("7" + digits + "7".repeat(Bytes.SLACK)).getBytes(UTF_8);
            for (int length = 1; length <= digits.length(); length++) {
                assertThat(Bytes.parseDigits(bytes, 1, 1 + length))
                        .isEqualTo(Long.parseLong(digits.substring(0, length)));
            }
        }
    }
}
