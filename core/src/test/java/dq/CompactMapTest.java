package dq;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CompactMapTest {
    @Test
    void itHoldsWhatALinkedHashMapHoldsAtEverySize() {
        Random random = new Random(1);
        Map<String, Integer> compact = new CompactMap<>();
        Map<String, Integer> linked = new LinkedHashMap<>();
        for (int value = 0; value < 400; value++) {
            String key = "k" + random.nextInt(100);
            assertThat(compact.get(key)).isEqualTo(linked.get(key));
            assertThat(compact.put(key, value)).isEqualTo(linked.put(key, value));
            assertThat(List.copyOf(compact.entrySet())).isEqualTo(List.copyOf(linked.entrySet()));
        }
    }
}
