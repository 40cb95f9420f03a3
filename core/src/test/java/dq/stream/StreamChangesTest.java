package dq.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.UsageException;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Versions of a key, deletes, late records and sequences, across windows and restarts. */
class StreamChangesTest {
    private static final String COUNTS = "m.matched m.changed m.missing m.extra";
    private static final String PLAIN = "s: 'kafka:s', t: 'kafka:t'";

    private final StreamFixture stream = new StreamFixture("");

    @AfterEach
    void close() {
        stream.close();
    }

    private void job(String sources, String measure, String keys) {
        stream.rules = "{name: j, sources: {%s}, measures: [{%s}], stream: {window: 1m, grace: 90s%s}}"
                .formatted(sources, measure, keys);
    }

    private void accuracy(String sources, String measureKeys, String streamKeys) {
        job(sources, "type: accuracy, source: s, target: t, key: [id]" + measureKeys, streamKeys);
    }

    private void version(String topic, double seconds, int version) {
        stream.add(topic, 0, seconds, "{'id':1,'v':" + version + "}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", match: any", ", tolerance: {v: 0.5}"})
    void aLostVersionIsMissingOnceAndTakesNoLaterCopy(String keys) {
        accuracy(PLAIN, keys, "");
        for (int v = 0; v < 3; v++) {
            version("s", 1 + 60 * v, v);
        }
        version("t", 62, 1);
        version("t", 122, 2);
        assertThat(stream.run(400, COUNTS)).containsExactly("0 0 1 0", "1 0 0 0", "1 0 0 0");
    }

    @Test
    void underWaitForTheNextVersionMayBeFarAheadInABacklog() {
        accuracy(PLAIN, "", ", wait-for: g");
        version("s", 1, 0);
        for (int other = 2; other < 3002; other++) {
            stream.add("s", 0, 600, "{'id':" + other + "}").add("t", 0, 601, "{'id':" + other + "}");
        }
        version("s", 1200, 1);
        version("t", 1201, 1);
        stream.committed.put("s", Map.of(0, 3002L));
        assertThat(stream.run(2000, COUNTS)).containsExactly("0 0 1 0", "3000 0 0 0", "1 0 0 0");
    }

    @Test
    void theCopyOfALateRecordIsNotExtraEvenAfterARestart() {
        accuracy(PLAIN, "", "");
        stream.add("s", 0, 1, "{'id':1}").add("t", 0, 2, "{'id':1}");
        assertThat(stream.run(200, COUNTS)).containsExactly("1 0 0 0");

        stream.add("s", 0, 30, "{'id':2,'v':1}").add("s", 0, 31, "{'id':3,'v':1}");
        assertThat(stream.run(210, "sources.s.late")).containsExactly("2");

        // One copy is right. The others repeat it, are changed, or repeat a record that was on time.
        stream.add("t", 0, 211, "{'id':2,'v':1}");
        stream.add("t", 0, 211, "{'id':2,'v':1}")
                .add("t", 0, 212, "{'id':3,'v':2}")
                .add("t", 0, 213, "{'id':1}");
        assertThat(stream.run(400, COUNTS + " sources.s.late")).containsExactly("0 0 0 3 0");

        stream.add("t", 0, 401, "{'id':9}");
        assertThat(stream.run(600, COUNTS)).containsExactly("0 0 0 1");
        stream.add("t", 0, 601, "{'id':2,'v':1}");
        assertThat(stream.run(800, COUNTS))
                .as("a late record is not kept for ever")
                .containsExactly("0 0 0 1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            debezium | {'op':'c','after':{'id':%s,'v':1}} | {'op':'d','before':{'id':%s}}
            connect  | {'id':%s,'v':1}                    | null
            connect  | {'id':%s,'v':1}                    | {'id':%s,'v':null,'__deleted':'true'}
            connect  | {'id':%s,'v':1}                    |
            """)
    void aDeleteMustArriveWhateverItsForm(String envelope, String create, String delete) {
        accuracy(
                "s: {from: 'kafka:s', envelope: debezium}, t: {from: 'kafka:t', envelope: %s}".formatted(envelope),
                "",
                "");
        for (int id = 1; id <= 3; id++) {
            String key = "{'id':" + id + "}";
            stream.add("s", 0, id, key, "{'op':'c','after':{'id':%s,'v':1}}".formatted(id))
                    .add("s", 0, id, key, "{'op':'d','before':{'id':%s,'v':null}}".formatted(id))
                    .add("s", 0, id, key, null)
                    .add("t", 0, id, key, create.formatted(id));
            if (id > 1) {
                stream.add("t", 0, id, key, delete == null ? null : delete.formatted(id));
            }
        }
        assertThat(stream.run(400, COUNTS + " sources.s.rows sources.s.tombstones sources.t.tombstones"))
                .containsExactly("5 0 1 0 3 3 2");
    }

    @Test
    void otherMeasuresDoNotSeeTheDeletesThatAccuracyCompares() {
        job(
                PLAIN,
                "type: completeness, source: s}, {type: accuracy, source: s, target: t, key: [id], tombstones: compare",
                "");
        stream.add("s", 0, 1, "a", "{'id':1}").add("s", 0, 2, "a", null).add("s", 0, 61, "b", null);
        stream.add("t", 0, 1, "a", "{'id':1}").add("t", 0, 62, "b", null);
        assertThat(stream.run(400, "m.total m.bad measures.1.metrics.matched measures.1.metrics.missing warnings"))
                .containsExactly("1 0 1 1 (absent)", "0 0 1 0 (absent)");
    }

    @Test
    void aDeleteWithAKeyOfSeveralFieldsPairsWithAPlainTombstone() {
        job(
                "s: {from: 'kafka:s', envelope: debezium}, t: 'kafka:t'",
                "type: accuracy, source: s, target: t, key: [a, b], tombstones: compare",
                "");
        stream.add("s", 0, 1, "{'a':1,'b':2}", "{'op':'d'}")
                .add("s", 0, 1, "{'a':1,'b':3}", "{'op':'d'}")
                .add("t", 0, 2, "{'b':2,'a':1}", null);
        assertThat(stream.run(400, COUNTS)).containsExactly("1 0 1 0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        , time: {column: at, format: epoch-millis} | `` | deletes are not compared
        `` | , where: at > 0 | where leaves out 1 delete
        """)
    void warnsOfDeletesThatAreNotCompared(String sourceKeys, String measureKeys, String warning) {
        accuracy(
                "s: {from: 'kafka:s', envelope: debezium%1$s}, t: {from: 'kafka:t', envelope: debezium%1$s}"
                        .formatted(sourceKeys),
                measureKeys,
                "");
        String create = "{'op':'c','after':{'id':1,'at':" + StreamFixture.T0 + "}}";
        stream.add("s", 0, 1, "1", create).add("t", 0, 1, "1", create).add("s", 0, 2, "1", "{'op':'d'}");
        assertThat(stream.run(400, "warnings")).singleElement().asString().contains(warning);
    }

    @Test
    void aSequenceIsOutOfOrderOnlyWithinAPartition() {
        job("s: 'kafka:s'", "type: sequence, column: n", "");
        stream.add("s", 0, 1, "{'n':1}")
                .add("s", 0, 2, "{'n':3}")
                .add("s", 1, 61, "{'n':2}")
                .add("s", 1, 62, "{'n':4}");
        assertThat(stream.run(400, "m.gaps m.outOfOrder")).containsExactly("0 0", "0 0");
    }

    @Test
    void aVersionThatIsOvertakenFromTheNextWindowIsReordered() {
        accuracy(PLAIN, ", ordered: true", "");
        version("s", 59, 1);
        version("s", 61, 2);
        version("s", 62, 3);
        version("t", 63, 2);
        version("t", 64, 1);
        version("t", 65, 3);
        assertThat(stream.run(400, "m.matched m.reordered status")).containsExactly("1 1 fail", "2 0 pass");
    }

    @Test
    void aSequenceCarriesOnAcrossWindowsAndRestarts() {
        job("s: 'kafka:s'", "type: sequence, column: n, per: [device]", "");
        stream.add("s", 0, 1, "{'n':1}")
                .add("s", 0, 2, "{'n':3}")
                .add("s", 1, 3, "{'device':'b''s','n':7}".replace("''", "\\u0027"));
        stream.add("s", 0, 61, "{'n':2}").add("s", 0, 62, "{'n':6}");
        String counts = "m.gaps m.skipped m.outOfOrder";
        assertThat(stream.run(300, counts)).containsExactly("0 0 0", "1 2 1");

        stream.add("s", 0, 301, "{'n':7}")
                .add("s", 1, 302, "{'device':'b\\u0027s','n':9}")
                .add("s", 1, 303, "{'device':'c','n':50}");
        assertThat(stream.run(600, counts)).containsExactly("1 1 0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type: sequence, source: s, column: n | , slide: 30s | sequence cannot go with slide
            type: accuracy, source: s, target: t, key: [id], settle: 1s | , start: earliest | settle is for a batch run
            """)
    void refusesWhatWindowsCannotDo(String measure, String keys, String complaint) {
        job(PLAIN, measure, keys);
        assertThatThrownBy(() -> stream.run(1))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(complaint);
    }
}
