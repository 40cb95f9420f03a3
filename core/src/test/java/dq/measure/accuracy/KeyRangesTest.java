package dq.measure.accuracy;

import static dq.Workspace.metrics;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import dq.ScratchFolder;
import dq.Workspace;
import dq.engine.Table;
import dq.engine.duckdb.DuckDb;
import dq.measure.Carryover;
import dq.measure.EarlierRuns;
import dq.measure.MeasureContext;
import dq.measure.Rereader;
import dq.sql.Catalog;
import dq.sql.DuckDbTranslator;
import dq.sql.InferredTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyRangesTest extends InWorkspace {
    private static final long MEMORY = 64 << 20;
    private static final List<String> ODD_KEYS = List.of(
            "NULL", "'x'", "''", "'7.5'", "'007'", "'-1'", "'-9223372036854775808'", "'9223372036854775807'", "'1e30'");

    private final ScratchFolder scratch = ScratchFolder.create();
    private final DuckDb engine = new DuckDb(scratch, OptionalLong.of(MEMORY));
    private final MeasureContext context = new MeasureContext(
            engine,
            new Catalog(
                    engine, new DuckDbTranslator(engine, Workspace.NOW, new InferredTypes(Map.of()), warning -> {})),
            Workspace.NOW,
            Carryover.none(),
            Rereader.NONE,
            EarlierRuns.NONE,
            warning -> {});

    @AfterEach
    void close() {
        engine.close();
        scratch.close();
    }

    private static List<String> rising(long first, long step) {
        return new ArrayList<>(LongStream.range(0, 100)
                .mapToObj(i -> "'" + (first + i * step) + "'")
                .toList());
    }

    private String side(List<String> keys) {
        return engine.materialize(IntStream.range(0, keys.size())
                .mapToObj(row -> "(%s, %s::VARCHAR)".formatted(row, keys.get(row)))
                .collect(joining(", ", "SELECT * FROM (VALUES ", ") v(" + Table.ID + ", k0)")));
    }

    private Optional<KeyRanges> ranges(int count, String source, String target) {
        return KeyRanges.of(context, count * engine.rowsPerJoin(), source, target);
    }

    private static String join(String sources, String targets) {
        return "SELECT concat(s.%1$s, '-', t.%1$s) FROM %2$s s FULL JOIN %3$s t ON s.k0 IS NOT DISTINCT FROM t.k0"
                .formatted(Table.ID, sources, targets);
    }

    private List<String> pairs(String query) {
        List<String> pairs = new ArrayList<>();
        engine.query(query, row -> pairs.add(row.text(0)));
        return pairs;
    }

    @ParameterizedTest
    @CsvSource({"0, 1, 2", "0, 1, 7", "1, 3, 150", "5000, -7, 10", "0, 10000000000000000, 9"})
    void theRangesGiveThePairsOfOneJoin(long first, long step, int count) {
        Random random = new Random(count);
        List<String> sourceKeys = rising(first, step);
        List<String> targetKeys = rising(first + 5 * step, step);
        targetKeys.subList(30, 60).clear();
        targetKeys.add(20, targetKeys.get(10));
        sourceKeys.add(50, sourceKeys.get(45));
        sourceKeys.add(random.nextInt(100), "NULL");
        ODD_KEYS.forEach(key -> targetKeys.add(random.nextInt(targetKeys.size()), key));
        String source = side(sourceKeys);
        String target = side(targetKeys);

        assertThat(pairs(ranges(count, source, target).orElseThrow().join(source, target, KeyRangesTest::join)))
                .containsExactlyInAnyOrderElementsOf(pairs(join(source, target)));
    }

    @Test
    void oneJoinStaysWhereRangesWouldNotPay() {
        String ordered = side(rising(0, 1));
        List<String> keys = rising(0, 1);
        Collections.shuffle(keys, new Random(1));
        String shuffled = side(keys);
        String none = "(SELECT * FROM %s WHERE false)".formatted(ordered);

        assertThat(ranges(10, ordered, ordered)).isPresent();
        assertThat(ranges(1, ordered, ordered)).isEmpty();
        assertThat(ranges(10, ordered, shuffled)).isEmpty();
        assertThat(ranges(10, shuffled, ordered)).isEmpty();
        assertThat(ranges(10, side(rising(4, 0)), ordered)).isEmpty();
        assertThat(ranges(10, none, none)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "2, 3"})
    void accuracyFindsTheSameRecordsUnderAMemoryLimit(int copies, int repeated) {
        int rows = 300_000;
        assertThat(rows / engine.rowsPerJoin()).isGreaterThan(1);
        StringBuilder source = new StringBuilder("id,v\n");
        StringBuilder target = new StringBuilder("id,v\n");
        for (int id = 0; id < rows; id++) {
            source.append(id).append(",a\n");
            if (id % 1000 != 1) {
                target.append((id + (id % 100 == 0 ? ",b\n" : ",a\n")).repeat(id % 100_000 == 7 ? copies : 1));
            }
        }
        work.file("s.csv", source.toString()).file("t.csv", target + "-4,a\n999999999,a\n");
        work.compare("s.csv", "t.csv", "type: accuracy, key: [id]");
        List<JsonNode> unlimited = work.badRecords("m");

        JsonNode limited = work.memory(MEMORY).compare("s.csv", "t.csv", "type: accuracy, key: [id]");
        assertThat(metrics(limited, "matched changed missing extra")).isEqualTo("296700 3000 300 " + (2 + repeated));
        assertThat(work.badRecords("m")).isEqualTo(unlimited);
    }
}
