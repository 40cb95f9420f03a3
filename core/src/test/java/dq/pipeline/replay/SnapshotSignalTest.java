package dq.pipeline.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.result.Position;
import dq.value.JsonValue;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SnapshotSignalTest {
    private static ListedRecord missing(String json, String... key) {
        return new ListedRecord(
                "missing",
                new Position.InTable("shop.orders", 1),
                null,
                List.of(key),
                ((JsonValue.Members) JsonValue.parse(json).orElseThrow()).members());
    }

    @Test
    void keysStayValuesInTheFilterAndTheFilterStaysTextInTheStatement() {
        SnapshotSignal signal = new SnapshotSignal(null, List.of());
        assertThat(signal.add(missing("{\"Id\":7,\"name\":\"o'; drop\"}", "id", "name")))
                .isTrue();
        assertThat(signal.add(missing("{\"Id\":7,\"name\":\"o'; drop\"}", "id", "name")))
                .isFalse();
        assertThat(signal.statements("shop.signal"))
                .singleElement()
                .asString()
                .startsWith("INSERT INTO \"shop\".\"signal\" (id, type, data) VALUES ('")
                .endsWith("\"filter\":\"(\\\"Id\\\"=7 AND \\\"name\\\"=''o''''; drop'')\"}]}');");
    }

    @Test
    void manyKeysAreSplitOverSignalsThatFitTheColumn() {
        SnapshotSignal signal = new SnapshotSignal(null, List.of());
        IntStream.range(0, 1000).forEach(id -> signal.add(missing("{\"id\":" + id + "}", "id")));
        List<String> data = signal.statements("s").stream()
                .map(sql -> sql.substring(sql.indexOf('{'), sql.lastIndexOf('}') + 1))
                .toList();
        assertThat(data).allSatisfy(json -> assertThat(json).hasSizeLessThanOrEqualTo(2048));
        assertThat(Pattern.compile("=(\\d+)")
                        .matcher(String.join("", data))
                        .results()
                        .map(id -> Integer.valueOf(id.group(1))))
                .isEqualTo(IntStream.range(0, 1000).boxed().toList());
    }

    @Test
    void aMaskedKeyIsRefused() {
        assertThatThrownBy(() -> new SnapshotSignal(null, List.of()).add(missing("{\"id\":\"#0123456789ab\"}", "id")))
                .hasMessageContaining("is masked");
    }
}
