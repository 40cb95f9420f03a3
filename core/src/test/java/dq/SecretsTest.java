package dq;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SecretsTest {
    @Test
    void aShortPasswordIsMaskedAnywhereOrOnlyAsAWord() {
        assertThat(Secrets.mask(List.of("a.c", ""), "pw_a.c a.c abc")).isEqualTo("pw_*** *** abc");
        assertThat(Secrets.maskWords(List.of("a.c", ""), "pw_a.c a.c abc")).isEqualTo("pw_a.c *** abc");
    }
}
