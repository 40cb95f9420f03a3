package dq.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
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
                    assertThat(Bytes.startsWith(bytes, 0, plain, place)).isTrue();
                    assertThat(Bytes.startsWith(bytes, 0, plain, place + 1)).isEqualTo(value == filler);
                    assertThat(Bytes.startsWith(bytes, 0, plain, LENGTH)).isEqualTo(value == filler);
                }
            }
        }
    }
}
