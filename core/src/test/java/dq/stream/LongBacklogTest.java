package dq.stream;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A backlog under {@code wait-for} that is too long to be read whole at once: 40 minutes of 1,500 records each. */
class LongBacklogTest {
    private static final int MINUTES = 40;
    private static final int PER_MINUTE = 1500;
    private static final int RECORDS = MINUTES * PER_MINUTE;
    private static final String ACCURACY = "{type: accuracy, source: s, target: t, key: [id]%s}";
    private static final String COUNTS = "m.matched m.changed m.missing m.extra";
    private static final String CLEAN = "1500 0 0 0";

    private final StreamFixture stream = new StreamFixture("");
    private String maxWait = "4m";

    @AfterEach
    void close() {
        stream.close();
    }

    private static double timeOf(int record) {
        return record * 60.0 / PER_MINUTE;
    }

    private static String record(int id) {
        return "{'id':" + id + ",'v':1}";
    }

    /** Writes the source, and the copy of each record after the delay. A null copy is left out. */
    private void pipeline(double delay, IntFunction<String> original, IntFunction<String> copy) {
        for (int record = 0; record < RECORDS; record++) {
            stream.add("s", 0, timeOf(record), original.apply(record));
            if (copy.apply(record) != null) {
                stream.add("t", 0, timeOf(record) + delay, copy.apply(record));
            }
        }
        stream.committed.put("s", Map.of(0, (long) RECORDS));
    }

    /** Runs the stream at a time when its first eight windows are due. */
    private List<String> run(String measures, String paths) {
        return run(measures, paths, 8);
    }

    private List<String> run(String measures, String paths, int windows) {
        stream.rules =
                "{name: j, sources: {s: 'kafka:s', t: 'kafka:t'}, measures: [%s], stream: {window: 1m, wait-for: g, max-wait: %s}}"
                        .formatted(measures, maxWait);
        List<String> results = stream.run(60 * windows + 10, paths);
        assertThat(results).hasSize(windows);
        return results;
    }

    /** Returns how many records of the target had been read when the first window was reported. */
    private long readAtFirstResult() {
        return stream.readAtEachResult.get(0).get("t");
    }

    @Test
    void changedRowsAreFoundWithoutReadingTheWholeBacklog() {
        pipeline(30, LongBacklogTest::record, id -> id % 100 == 0 ? "{'id':" + id + ",'v':2}" : record(id));
        assertThat(run(ACCURACY.formatted(""), COUNTS)).containsOnly("1485 15 0 0");
        assertThat(readAtFirstResult()).isLessThan(RECORDS / 3);
    }

    @Test
    void aSlowPipelineIsFollowedAsFarAsMaxWait() {
        pipeline(200, LongBacklogTest::record, LongBacklogTest::record);
        assertThat(run(ACCURACY.formatted(""), COUNTS)).containsOnly(CLEAN);
        assertThat(readAtFirstResult()).isLessThan(RECORDS / 3);
    }

    /** The later panes are indexed while the look-ahead ends among them, and searched again once it has moved on. */
    @Test
    void aSlowPipelinesCopiesAreFoundInThePanesWhereTheLookAheadFirstEnded() {
        maxWait = "20m";
        pipeline(180, LongBacklogTest::record, LongBacklogTest::record);
        assertThat(run(ACCURACY.formatted(""), COUNTS, 24)).containsOnly(CLEAN);
        assertThat(readAtFirstResult()).isLessThan(RECORDS);
    }

    @ParameterizedTest(name = "live: {0}")
    @ValueSource(booleans = {false, true})
    @Timeout(60)
    void aCopyAtTheEndOfTheBacklogIsFoundAndALostRecordIsMissing(boolean live) {
        stream.liveResults = live ? 8 : 0;
        pipeline(1, LongBacklogTest::record, id -> id == 1600 || id == 3100 ? null : record(id));
        // This copy keeps its original's time, so it would be late if its window were closed.
        stream.add("t", 0, timeOf(1600), record(1600));
        List<String> results = run(ACCURACY.formatted(""), COUNTS);
        assertThat(results).containsExactly(CLEAN, CLEAN, "1499 0 1 0", CLEAN, CLEAN, CLEAN, CLEAN, CLEAN);
    }

    @Test
    void underMatchAnyACopyThatIsSentAgainMuchLaterIsNotExtra() {
        pipeline(1, LongBacklogTest::record, LongBacklogTest::record);
        stream.add("t", 1, 430, record(7));
        assertThat(run(ACCURACY.formatted(", match: any"), COUNTS)).containsOnly(CLEAN);
    }

    @Test
    void aReorderedVersionIsFoundAlthoughItRecursAtTheEdgeOfTheLookAhead() {
        int again = 160 * PER_MINUTE / 60;
        String other = "{'id':5,'v':2}";
        pipeline(
                1,
                id -> id == 6 ? other : record(id == again ? 5 : id),
                id -> id == 5 ? other : record(id == 6 || id == again ? 5 : id));
        assertThat(run(ACCURACY.formatted(", ordered: true"), "m.reordered").get(0))
                .isEqualTo("1");
    }

    @Test
    void aRuleThatDoesNotFitTheWindowOfARestartIsOnlyAnErrorThere() {
        IntFunction<String> record = id -> id / PER_MINUTE == 2 ? record(id) : "{'id':" + id + ",'n':1}";
        pipeline(0, record, id -> id == 3100 ? null : record.apply(id));
        assertThat(run(
                                ACCURACY.formatted("") + ", " + ACCURACY.formatted(", name: near, tolerance: {n: 1}"),
                                "m.missing measures.1.status")
                        .subList(1, 4))
                .containsExactly("0 pass", "1 error", "0 pass");
    }

    @Test
    void aChangedRowWhoseKeyRepeatsMayHaveItsCopyFurtherOn() {
        pipeline(1, id -> record(id == 1 ? 0 : id), id -> id == 1 ? "{'id':0,'v':2}" : record(id));
        stream.add("t", 0, timeOf(RECORDS), record(0));
        assertThat(run(ACCURACY.formatted(""), COUNTS).get(0)).isEqualTo("1500 0 0 1");
    }

    @Test
    void aLostVersionDoesNotTakeTheCopyOfTheNextAtTheEdgeOfTheLookAhead() {
        // The first window sees target records up to 130 s. This one is at 129 s, and its original is at 184 s.
        int next = 184 * PER_MINUTE / 60;
        pipeline(1, id -> id == next ? "{'id':5,'v':2}" : record(id), id -> id == 5 || id == next ? null : record(id));
        stream.add("t", 1, 129, "{'id':5,'v':2}");
        assertThat(run(ACCURACY.formatted(""), COUNTS).get(0)).isEqualTo("1499 0 1 0");
    }

    @Test
    void theCopyOfARowThatWhereExcludesIsNotExtraHoweverLateItIs() {
        pipeline(1, LongBacklogTest::record, id -> id == 7 ? null : record(id));
        stream.add("t", 0, timeOf(RECORDS - 1), record(7));
        assertThat(run(ACCURACY.formatted(", where: id <> 7"), "m.bad m.extra", MINUTES))
                .containsOnly("0 0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{type: reference, source: s, target: t, key: [id]}",
                "{type: accuracy, name: other, source: s, target: t, condition: s.id = t.id}",
                "{type: sequence, source: t, column: id}"
            })
    void otherMeasuresSeeTheEndOfTheBacklogToo(String measure) {
        pipeline(1, LongBacklogTest::record, id -> id == 7 ? "{'id':-1,'v':1,'was':7}" : record(id));
        stream.add("t", 0, timeOf(RECORDS - 1), record(7));
        // This accuracy makes the topics a pipeline's, and finds a partner for each row at once.
        String accuracy = "{type: accuracy, source: s, target: t, compare: [v]}";
        assertThat(run(measure + ", " + accuracy, "m.bad").get(0)).isEqualTo("0");
    }
}
