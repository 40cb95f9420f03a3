package dq.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.RunException;
import dq.UsageException;
import dq.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StreamRunTest {
    private static final String ACCURACY = "{type: accuracy, source: s, target: t, key: [id]%s}";
    private static final String COUNTS = "m.matched m.changed m.missing m.extra";

    private final StreamFixture stream = new StreamFixture("");

    @AfterEach
    void close() {
        stream.close();
    }

    private StreamFixture job(String sources, String measures, String keys) {
        stream.rules = "{name: j, sources: {%s}, measures: [%s], stream: {window: 1m%s}, sinks: [out]}"
                .formatted(sources, measures, keys);
        return stream;
    }

    private StreamFixture pair(String accuracyKeys, String keys) {
        return job("s: 'kafka:s', t: 'kafka:t'", ACCURACY.formatted(accuracyKeys), keys);
    }

    private StreamFixture single(String measure, String keys) {
        return job("s: 'kafka:s'", measure, keys);
    }

    private List<String> badRecords(long seconds, String name, String paths) throws IOException {
        return Files.readAllLines(
                        stream.work.path("out/j/" + (StreamFixture.T0 + seconds * 1000) + "/" + name + ".jsonl"))
                .stream()
                .map(line -> Workspace.pick(Workspace.parse(line), paths))
                .toList();
    }

    /** Writes one record a minute and its copy two minutes later, and runs a job whose margin is long enough to be indexed. */
    private List<String> delayedCopies(String target, String accuracy, IntFunction<String> record) {
        job("s: 'kafka:s', t: " + target, accuracy, ", grace: 12m");
        for (int minute = 0; minute < 14; minute++) {
            stream.add("s", 0, 60 * minute, record.apply(minute)).add("t", 0, 60 * minute + 120, record.apply(minute));
        }
        List<String> results = stream.run(3600, COUNTS);
        assertThat(results).hasSize(16);
        return results;
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'v':'x','id':%s}", "{'id':%s,'other':'x'}"})
    void wholeRowsFindTheirCopiesAfterTheirFieldsHaveChanged(String later) {
        assertThat(delayedCopies(
                        "'kafka:t'",
                        "{type: accuracy, source: s, target: t}",
                        minute -> (minute < 2 ? "{'id':%s,'v':'x'}" : later).formatted(minute)))
                .containsOnly("1 0 0 0", "0 0 0 0");
    }

    @Test
    void aTargetsPrepareThatLooksAtOtherRowsIsWorkedOutForEachWindow() {
        String firstOfEachId =
                "select id from (select *, row_number() over (partition by id order by _timestamp) as nth from this) where nth = 1";
        assertThat(delayedCopies(
                        "{from: 'kafka:t', prepare: ['" + firstOfEachId + "']}",
                        ACCURACY.formatted(""),
                        minute -> "{'id':" + (minute == 6 ? 0 : minute) + "}"))
                .containsOnly("1 0 0 0", "0 0 0 0");
    }

    @Test
    void aWindowThatOutgrowsMemoryLosesNoRecord() {
        single("{type: profiling, columns: [n]}", "");
        String padding = "x".repeat(100_000);
        for (int n = 1; n <= 400; n++) {
            stream.add("s", n % 2, n <= 300 ? 1 : 61, n == 7 ? null : "{'n':" + n + ",'padding':'" + padding + "'}");
        }
        assertThat(stream.run(200, "m.total m.columns.n.sum sources.s.tombstones"))
                .containsExactly("299 45143 1", "100 35050 0");
    }

    @Test
    void aTimeMayLieInAnArrayAndTakesItsFormatFromTypes() {
        job(
                        "s: {from: 'kafka:s', time: 'At[1]', types: {'at[1]': {type: timestamp, format: epoch-seconds}}}",
                        "{type: completeness}",
                        "")
                .add("s", 0, 1, "{'at':[0,1800000001]}")
                .add("s", 0, 2, "{'at':[0,1800000061]}")
                .add("s", 0, 3, "{'at':[0]}");
        assertThat(stream.run(200, "m.total sources.s.malformed")).containsExactly("1 1", "1 0");
    }

    @Test
    void aCounterpartCountsUpToTheEndOfTheGrace() {
        pair("", "")
                .add("s", 0, 1, "{'id':1}")
                .add("s", 1, 2, "{'id':2}")
                .add("t", 0, 69.999, "{'id':1}")
                .add("t", 0, 70, "{'id':2}");
        assertThat(stream.run(200, COUNTS)).containsExactly("1 0 1 0", "0 0 0 1");
    }

    @Test
    void aClaimOutlivesARestart() {
        pair("", "").add("s", 0, 59, "{'id':1}").add("s", 0, 61, "{'id':1}").add("t", 0, 62, "{'id':1}");
        assertThat(stream.run(70, COUNTS)).containsExactly("1 0 0 0");
        assertThat(stream.run(130, COUNTS)).containsExactly("0 0 1 0");
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 100})
    void claimsThatAreScatteredAmongOtherRowsLeaveThoseFree(int pairs) {
        pair("", "");
        for (int id = 0; id < 2 * pairs; id++) {
            stream.add("s", id % 2, id % 2 == 0 ? 59 : 61, "{'id':" + id + "}").add("t", 0, 62, "{'id':" + id + "}");
        }
        assertThat(stream.run(200, COUNTS)).containsExactly(pairs + " 0 0 0", pairs + " 0 0 0");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 60_000})
    void theCopyOfARowThatWhereExcludesIsNotExtraInTheNextWindowHoweverBusyThatIs(int others) {
        pair(", where: id <> -1", "").add("s", 0, 58, "{'id':-2}").add("s", 0, 59, "{'id':-1}");
        stream.add("t", 0, 58, "{'id':-2}").add("t", 0, 61, "{'id':-1}");
        IntStream.range(0, others)
                .forEach(id -> stream.add("s", 1, 62, "{'id':" + id + "}").add("t", 1, 62, "{'id':" + id + "}"));
        assertThat(stream.run(200, COUNTS)).containsExactly("1 0 0 0", others + " 0 0 0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "2.0"})
    void aLaterCopyIsFoundWhetherOrNotItsPaneHasOnlyIntegers(String two) {
        pair("", "").add("s", 0, 1, "{'id':1}").add("s", 0, 59, "{'id':2}").add("s", 0, 61, "{'id':3}");
        stream.add("t", 0, 2, "{'id':1}").add("t", 0, 61, "{'id':" + two + "}").add("t", 0, 62, "{'id':3}");
        assertThat(stream.run(200, COUNTS)).containsExactly("2 0 0 0", "1 0 0 0");
    }

    @Test
    void aWindowTakesItsOwnRowBeforeTheNextWindows() {
        pair("", "")
                .add("s", 0, 5, "{'id':1}")
                .add("s", 0, 61, "{'id':1}")
                .add("t", 1, 6, "{'id':1}")
                .add("t", 0, 62, "{'id':1}");
        assertThat(stream.run(200, COUNTS)).containsExactly("1 0 0 0", "1 0 0 0");
    }

    @Test
    void withAnyMatchAClaimedRowAnswersAgainAndIsNotExtra() {
        pair(", match: any", "")
                .add("s", 0, 59, "{'id':1}")
                .add("s", 0, 59, "{'id':2}")
                .add("s", 0, 61, "{'id':1}")
                .add("t", 0, 62, "{'id':1}")
                .add("t", 0, 62, "{'id':2}");
        assertThat(stream.run(200, COUNTS)).containsExactly("2 0 0 0", "1 0 0 0");
    }

    @Test
    void underWaitForACounterpartCountsHoweverLateAndAMarginMayBeHuge() {
        pair("", ", wait-for: g")
                .add("s", 0, 1, "{'id':1}")
                .add("s", 0, 61, "{'id':2}")
                .add("t", 0, 58, "{'id':2}")
                .add("t", 0, 900, "{'id':1}");
        IntStream.range(0, 60_000).forEach(i -> stream.add("t", 1, 901, "{'id':-1}"));
        assertThat(stream.run(1000)).isEmpty();
        assertThat(stream.notices).anyMatch(line -> line.contains("waits for group g, which is 1 record behind"));
        stream.committed.put("s", Map.of(0, 2L));
        assertThat(stream.run(1001, COUNTS)).containsExactly("1 0 0 1", "1 0 0 0", "0 0 0 60000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "'k%s'"})
    void aBacklogUnderWaitForFindsEachCopyInWhicheverLaterWindowItIs(String key) {
        int windows = 14;
        pair("", ", wait-for: g");
        for (int minute = 0; minute < windows; minute++) {
            for (int row = 0; row < 3; row++) {
                stream.add("s", 0, 60 * minute + 1, "{'id':" + key.formatted(10 * minute + row) + ",'v':1}");
            }
            // Each window has a changed copy at once, a true one at the end of the backlog, and a lost record.
            stream.add("t", 0, 60 * minute + 2, "{'id':" + key.formatted(10 * minute) + ",'v':2}");
        }
        for (int minute = 0; minute < windows; minute++) {
            stream.add("t", 1, 60 * (windows - 1) + 3, "{'id':" + key.formatted(10 * minute + 1) + ",'v':1}");
        }
        stream.committed.put("s", Map.of(0, 3L * windows));
        assertThat(stream.run(2000, COUNTS)).hasSize(windows).containsOnly("1 1 1 0");
    }

    @Test
    void maxWaitIsCountedAcrossRunsAndTheWindowStillCloses() {
        pair("", ", wait-for: g, max-wait: 5m").add("s", 0, 1, "{'id':1}");
        assertThat(stream.run(100)).isEmpty();
        assertThat(stream.run(399)).isEmpty();
        assertThat(stream.run(400, "status window measures.0.reasons.0"))
                .singleElement()
                .asString()
                .startsWith("error (absent)")
                .contains("group g");
        stream.add("t", 0, 1, "{'id':1}").committed.put("s", Map.of(0, 1L));
        assertThat(stream.run(401, "status m.matched")).containsExactly("pass 1");
    }

    @Test
    void aLateRecordIsCountedOnceAndKept() throws IOException {
        single("{type: completeness}", "").add("s", 0, 61, "{'n':1}").add("s", 0, 500, "{'n':2}");
        assertThat(stream.run(130)).hasSize(1);
        stream.add("s", 0, 5, "{'n':3}");
        assertThat(stream.run(131, "window status sources.s.late")).containsExactly("(absent) fail 1");
        assertThat(badRecords(131, "s.late", "reason position.offset record.n")).containsExactly("late 2 3");
        assertThat(stream.run(600, "m.total sources.s.late")).containsExactly("1 0");
    }

    @Test
    void aRecordFarAheadIsMalformedOnceEvenWhenItsTimeHasCome() {
        single("{type: completeness}", "").add("s", 0, 100, "{'n':1}").add("s", 0, 3800, "{'n':2}");
        assertThat(stream.run(110, "sources.s.malformed")).containsExactly("1");
        assertThat(stream.run(9000, "m.total sources.s.malformed")).containsExactly("1 0");
    }

    @Test
    void fieldTimeSetsAsideWhatHasNoReadableTime() throws IOException {
        job(
                        "s: {from: 'kafka:s', time: {column: meta.at, format: epoch-seconds}}",
                        "{type: completeness, columns: [meta.at]}",
                        "")
                .add("s", 0, 9999, "{'Meta':{'at':1800000005}}")
                .add("s", 0, 0, "{'meta':{'at':'noon'}}")
                .add("s", 0, 0, "{}")
                .add("s", 0, 0, "{'me")
                .add("s", 0, 0, null);
        assertThat(stream.run(100, "window.start m.total sources.s.malformed sources.s.tombstones"))
                .containsExactly("2027-01-15T08:00:00Z 1 3 1");
        assertThat(badRecords(0, "s.malformed", "cause"))
                .satisfiesExactly(
                        cause -> assertThat(cause).contains("\"noon\""),
                        cause -> assertThat(cause).contains("is missing"),
                        cause -> assertThat(cause).contains("not JSON"));
    }

    @Test
    void slidingWindowsShareRecords() {
        single("{type: duplication}", ", slide: 20s").add("s", 0, 10, "{'n':1}").add("s", 0, 45, "{'n':1}");
        assertThat(stream.run(35, "m.total")).containsExactly("1");
        assertThat(stream.run(200, "m.total m.duplicate")).containsExactly("1 0", "2 1", "1 0", "1 0");
    }

    @Test
    void aLongLookbackSeesEachOfItsWindowsThoughMostLackAField() {
        int windows = 70;
        single("{type: duplication, columns: [k, rare], lookback: 2h}", "");
        for (int window = 0; window < windows; window++) {
            stream.add("s", 0, 60 * window, "{'k':%d%s}".formatted(window, window == 40 ? ",'rare':'x'" : ""));
        }
        for (int key = 0; key < windows; key++) {
            stream.add("s", 0, 60 * windows, "{'k':%d}".formatted(key));
        }
        assertThat(stream.run(60 * windows + 100, "m.total m.duplicate"))
                .hasSize(windows + 1)
                .endsWith("1 0", "70 69");
    }

    @Test
    void lookbackSeesEarlierWindowsAfterARestartAndNoFurther() throws IOException {
        single("{type: duplication, columns: [k], lookback: 2m, by: [g]}", "")
                .add("s", 1, 5, "{'x':0,'g':1,'k':'a'}")
                .add("s", 0, 61, "{'k':'b','g':1}");
        assertThat(stream.run(130, "m.duplicate")).containsExactly("0", "0");
        stream.add("s", 0, 150, "{'k':'a','g':1}")
                .add("s", 0, 151, "{'k':'c','g':1}")
                .add("s", 0, 241, "{'k':'b','g':1}");
        assertThat(stream.run(400, "m.total m.duplicate m.distinct m.unique measures.0.groups.0.metrics.duplicate"))
                .containsExactly("2 1 2 1 1", "1 0 1 1 0");
        assertThat(badRecords(120, "duplication", "position.partition position.offset"))
                .containsExactly("0 1");
    }

    @Test
    void keysThatRiseInEachPaneMayRepeatInAWindow() {
        single("{type: duplication, columns: [k]}", ", slide: 30s")
                .add("s", 0, 1, "{'k':1}")
                .add("s", 0, 2, "{'k':2}")
                .add("s", 0, 31, "{'k':2}")
                .add("s", 0, 32, "{'k':3}");
        assertThat(stream.run(200, "m.total m.duplicate")).containsExactly("2 0", "4 1", "2 0");
    }

    @Test
    void aFieldThatAWindowLacksIsNullWithAWarning() {
        single("{type: completeness, columns: [n, 'xs[*].q']}", ", slide: 30s")
                .add("s", 0, 1, "{'xs':[]}")
                .add("s", 0, 31, "{'n':1,'xs':[{'q':1}]}");
        List<String> results = stream.run(200, "m.columns warnings.0");
        assertThat(results.get(0)).startsWith("{\"n\":1,\"xs[*].q\":0}").contains("no column \"n\"");
        assertThat(results.get(1)).isEqualTo("{\"n\":1,\"xs[*].q\":0} (absent)");
    }

    @Test
    void everyMeasureWorksOnAnEmptySide() {
        job(
                        "s: 'kafka:s', t: 'kafka:t'",
                        "{type: profiling, source: s}, {type: schema, source: s, closed: true, columns: {a: int}}, {type: freshness, source: s, within: 1h},"
                                + " {type: reference, source: s, target: t, key: [a]}, {type: duplication, source: s}, {type: completeness, source: s}",
                        "")
                .add("t", 0, 1, "{'a':1}")
                .add("s", 0, 61, "{'a':1}")
                .add("t", 0, 125, "{'a':1}");
        assertThat(stream.run(130, "status measures.2.metrics.age")).containsExactly("warn null", "pass 69000");
    }

    @Test
    void aFileIsReferenceDataThatIsNeverUsedUpOrExtra() {
        stream.work.file("t.csv", "id\n1\n2\n");
        job("s: 'kafka:s', t: t.csv", ACCURACY.formatted(""), "")
                .add("s", 0, 1, "{'id':1}")
                .add("s", 0, 2, "{'id':1}")
                .add("s", 0, 61, "{'id':1}")
                .add("s", 0, 62, "{'id':3}");
        assertThat(stream.run(200, COUNTS + " sources.t.rows")).containsExactly("2 0 0 0 2", "1 0 1 0 2");
    }

    @ParameterizedTest
    @CsvSource({"latest, 1", "'2027-01-15T08:01:00Z', 1 1", "earliest, 1 1 1"})
    void startAppliesOnlyWithoutACheckpoint(String start, String totals) {
        single("{type: completeness}", ", start: '" + start + "'")
                .add("s", 0, 61, "{'n':1}")
                .add("s", 0, 1, "{'n':1}");
        List<String> seen = new ArrayList<>(stream.run(200, "m.total"));
        seen.addAll(stream.add("s", 0, 201, "{'n':1}").run(300, "m.total"));
        assertThat(String.join(" ", seen)).isEqualTo(totals);
    }

    @Test
    void refusesACheckpointOfOtherWindowsOrTopicsAndKeepsIt() {
        single("{type: completeness}", "").add("s", 0, 1, "{'n':1}").run(100);
        assertThatThrownBy(() -> single("{type: completeness}", ", slide: 30s").run(100))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("made with window 1m and no slide");
        assertThatThrownBy(() ->
                        job("s: 'kafka:other'", "{type: completeness}", "").run(100))
                .hasMessageContaining("is the topic s");
        assertThat(single("{type: duplication}", ", grace: 1s").run(100)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"version": 1, "job": | damaged
            {"version": 1} | damaged
            {"version": 4, "new": 1} | later dq
            """)
    void neverStartsAfreshFromACheckpointThatItCannotRead(String text, String complaint) {
        single("{type: completeness}", "").run(0);
        stream.work.file(".dq/j/checkpoint.json", text);
        assertThatThrownBy(() -> stream.run(1)).isInstanceOf(RunException.class).hasMessageContaining(complaint);
    }

    private void restore(String checkpoint) throws IOException {
        Files.createDirectories(stream.work.path(".dq/j/unsent"));
        try (InputStream in = getClass().getResourceAsStream(checkpoint)) {
            stream.work
                    .file(".dq/j/checkpoint.json", in.readAllBytes())
                    .file(".dq/j/unsent/accuracy.jsonl", "{\"reason\":\"missing\"}\n");
        }
    }

    @Test
    void opensACheckpointOfFormatOne() throws IOException {
        restore("checkpoint-1.json");
        pair("", "")
                .add("s", 0, 58, "{'id':9}")
                .add("s", 0, 59, "{'id':1}")
                .add("s", 0, 61, "{'id':1}")
                .add("t", 0, 62, "{'id':1}");
        assertThat(stream.run(200, COUNTS)).containsExactly("1 0 1 0", "0 0 1 0");
        assertThat(badRecords(0, "accuracy", "reason")).containsExactly("missing");
    }

    @Test
    void opensACheckpointOfFormatTwo() throws IOException {
        restore("checkpoint-2.json");
        String greatest = "{type: sql, source: s, query: 'SELECT max(v) AS v FROM s'}";
        job("s: 'kafka:s', t: 'kafka:t'", ACCURACY.formatted("") + ", " + greatest, "")
                .add("s", 0, 58, "{'id':9,'v':'a'}")
                .add("s", 0, 59, "{'id':1}")
                .add("s", 0, 61, "{'id':1,'v':9}")
                .add("s", 0, 62, "{'id':2,'v':10}")
                .add("t", 0, 62, "{'id':1}");
        // The checkpoint has v as a string, so 9 is greater than 10.
        assertThat(stream.run(200, COUNTS + " measures.1.metrics.v")).containsExactly("1 0 1 0 a", "0 0 2 0 9");
        assertThat(badRecords(0, "accuracy", "reason")).containsExactly("missing");
    }

    @Test
    void aSinkThatRefusesHoldsTheResultBackUntilItWorks() throws IOException {
        single("{type: completeness}", "")
                .add("s", 0, 1, "{'n':1}")
                .add("s", 0, 61, "{'n':1}")
                .work
                .file("out", "a file");
        assertThatThrownBy(() -> stream.run(200))
                .isInstanceOf(RunException.class)
                .hasMessageContaining("out");
        Files.delete(stream.work.path("out"));
        assertThat(stream.run(201, "time")).containsExactly("2027-01-15T08:03:20Z", "2027-01-15T08:03:21Z");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            s: 'kafka:s', t: 'kafka:t' | , slide: 10s | cannot go with slide
            s: s.csv, t: 'kafka:t' | `` | reference data
            s: s.csv, t: t.csv | `` | needs a Kafka topic
            s: 'kafka:s', t: 'kafka:t' | , slide: 2m | longer than window
            s: 'kafka:s', t: 'kafka:t' | , start: soon | earliest, latest
            """)
    void refusesWhatWindowsCannotDo(String sources, String keys, String complaint) {
        assertThatThrownBy(() -> job(sources, ACCURACY.formatted(""), keys).run(0))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(complaint);
    }

    @Test
    void thePartnerOfARowThatWhereLeftOutIsNotExtraInTheNextWindow() {
        try (StreamFixture stream = new StreamFixture(
                "{sources: {s: 'kafka:s', t: 'kafka:t'}, measures: [{type: accuracy, source: s, target: t, key: [id], where: v = 1}], stream: {window: 1m, grace: 30s}}")) {
            stream.add("s", 0, 10, "{'id':1,'v':1}").add("t", 0, 11, "{'id':1,'v':1}");
            stream.add("s", 0, 58, "{'id':2,'v':0}").add("t", 0, 61, "{'id':2,'v':0}");
            // The pipeline drops this one, and must not lose the key's next version to it.
            stream.add("s", 0, 59, "{'id':3,'v':0}");
            stream.add("s", 0, 62, "{'id':3,'v':1}").add("t", 0, 63, "{'id':3,'v':1}");
            assertThat(stream.run(300, "m.matched m.bad m.extra")).containsExactly("1 0 0", "1 0 0");
        }
    }
}
