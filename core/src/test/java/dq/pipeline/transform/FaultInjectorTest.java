package dq.pipeline.transform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dq.pipeline.PipelineRecord;
import dq.pipeline.RecordType;
import dq.pipeline.generate.FruitGenerator;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FaultInjectorTest {
    private static FaultInjector.Outcome apply(String field, double corrupt, String record) {
        return new FaultInjector(RecordType.FRUIT, field, corrupt, 0, 0, null, 1L)
                .apply(PipelineRecord.of(record.getBytes(UTF_8), null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            name | { "é" : 1.50, "name" : "a\\"b" , "n": 1e3 } | { "é" : 1.50, "name" : "a\\"b_#" , "n": 1e3 }
            name | {"o":{"name":"x"},"name":""} | {"o":{"name":"x"},"name":"_#"}
            o.name | {"o":{"name":"x"},"name":"y"} | {"o":{"name":"x_#"},"name":"y"}
            id | {"id": -12.50 ,"b":true} | {"id": "-12.50_#" ,"b":true}
            b | {"id":1,"b":true} | {"id":1,"b":"true_#"}
            name | {"name":null} | {"name":null}
            """)
    void changesTheFieldAndNoOtherByte(String field, String record, String expected) {
        assertThat(new String(apply(field, 1, record).message().value, UTF_8).replaceAll("_\\d", "_#"))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"name\":\"a\"", "[]", "", "{\"name\":\"a\"}{}", "{\"name\":\"a\",\"b\":tru}"})
    void setsAsideWhatIsNoObject(String record) {
        assertThat(apply("name", 0, record).action()).isEqualTo(FaultInjector.Action.UNREADABLE);
    }

    @Test
    void injectsEachShareIndependently() {
        FaultInjector faults = new FaultInjector(RecordType.FRUIT, "name", 0.2, 0.1, 0.3, null, 5L);
        FruitGenerator fruit = new FruitGenerator(new SplittableRandom(1));
        TransformCounts transformCounts = new TransformCounts();
        for (int id = 1; id <= 100_000; id++) {
            transformCounts.add(faults.apply(PipelineRecord.of(fruit.record(id, 0), null)));
        }
        // About five standard deviations each.
        assertThat(transformCounts.count(FaultInjector.Action.DROPPED)).isCloseTo(10_000, within(500L));
        assertThat(transformCounts.changed()).isCloseTo(18_000, within(600L));
        assertThat(transformCounts.written()).isCloseTo(117_000, within(950L));
    }
}
