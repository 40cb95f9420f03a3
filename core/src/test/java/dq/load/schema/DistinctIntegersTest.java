package dq.load.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DistinctIntegersTest {
    private static DistinctIntegers of(long... integers) {
        DistinctIntegers distinct = new DistinctIntegers();
        assertThat(distinct.addAll(integers)).isTrue();
        return distinct;
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 4095, 4096, 999_999_999_999_999_999L})
    void aRepeatIsFoundInOneBatchAcrossBatchesAndAcrossParts(long twice) {
        assertThat(new DistinctIntegers().addAll(new long[] {twice, 70_000, twice}))
                .isFalse();
        assertThat(of(twice, 70_000).addAll(new long[] {twice})).isFalse();
        DistinctIntegers merged = of(70_000);
        assertThat(merged.addAll(of(twice))).isTrue();
        assertThat(merged.addAll(of(twice + 1, twice + 4096))).isTrue();
        assertThat(merged.addAll(of(twice))).isFalse();
    }

    @Test
    void scatteredIntegersAreGivenUpRatherThanHeld() {
        assertThat(new DistinctIntegers()
                        .addAll(LongStream.range(0, 1000).map(i -> i << 20).toArray()))
                .isFalse();
    }
}
