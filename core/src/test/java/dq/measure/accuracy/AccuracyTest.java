package dq.measure.accuracy;

import static dq.Workspace.metrics;
import static dq.Workspace.pick;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccuracyTest extends InWorkspace {
    private JsonNode accuracy(String source, String target, String keys) {
        return work.file("s.csv", source).file("t.csv", target).compare("s.csv", "t.csv", "type: accuracy, " + keys);
    }

    @Test
    void pairsExactMatchesBeforeOthersOfTheKey() {
        JsonNode found = accuracy("id,v\n1,b\n1,a\n1,a\n2,x\n", "id,v\n1,c\n1,b\n3,y\n", "key: [id]");
        assertThat(metrics(found, "total matched changed missing extra miss matchedFraction"))
                .isEqualTo("4 1 1 2 1 3 0.25");
    }

    @ParameterizedTest
    @CsvSource({"equal, 2", "empty, 3", "unequal, 1"})
    void nullsSaysWhatANullEquals(String nulls, String matched) {
        JsonNode found =
                accuracy("id,v\n1,a\n2,\n3,\n4,\n", "id,v\n1,a\n2,\n3,\"\"\n4,d\n", "match: any, nulls: " + nulls);
        assertThat(metrics(found, "total matched")).isEqualTo("4 " + matched);
    }

    @Test
    void countsARepeatOfOnlyTheTargetAsExtra() {
        assertThat(metrics(
                        accuracy("id,v\n1,a\n2,b\n", "id,v\n1,z\n1,a\n", "key: [id]"), "matched changed missing extra"))
                .isEqualTo("1 0 1 1");
    }

    /** A key of different integers is joined as numbers, but only if the other side's is one too. */
    @ParameterizedTest
    @CsvSource({"7, 2 0 0", "7.0, 2 0 0", "07, 1 1 1", "x, 1 1 1", "'', 1 1 1", "999999999999999998, 1 1 1"})
    void aKeyOfIntegersMeetsAnySpellingOfThem(String seven, String counts) {
        JsonNode found = accuracy(
                "id,v\n7,a\n999999999999999999,b\n", "id,v\n999999999999999999,b\n" + seven + ",a\n", "key: [id]");
        assertThat(metrics(found, "matched missing extra")).isEqualTo(counts);
    }

    @Test
    void appliesToleranceExactlyToRenamedColumns() {
        JsonNode found = accuracy(
                "id,amt\n1,0.3\n1,0.3\n2,0.3\n",
                "no,sum\n1,0.4\n2,0.4000000000000001\n",
                "key: [id], rename: {id: no, amt: sum}, tolerance: {amt: 0.1}, match: any");
        assertThat(metrics(found, "matched changed missing")).isEqualTo("2 1 0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            3.10 | 3.100 | 1
            12 | 12.0 | 1
            null | `` | 1
            1e-5 | 0.00001 | 1
            "" | "" | 1
            "" | `` | 0
            "042" | 42 | 0
            18014398509481985 | 18014398509481984 | 0
            123456789012345678901234567890 | 123456789012345678901234567891 | 0
            """)
    void comparesJsonWithCsvByValue(String json, String cell, String matched) {
        work.file("s.jsonl", "{\"id\":1,\"v\":" + json + "}").file("t.csv", "id,v\n1," + cell + "\n");
        assertThat(metrics(work.compare("s.jsonl", "t.csv", "type: accuracy, key: [id]"), "matched"))
                .isEqualTo(matched);
    }

    @Test
    void comparesByDeclaredTypes() {
        work.file("s.csv", "at,code\n2026-01-01T01:00:00+01:00,1.0\n").file("t.csv", "at,code\n01.01.2026 00:00,1\n");
        JsonNode found = work.compare(
                "{from: s.csv, types: {at: timestamp, code: string}}",
                "{from: t.csv, types: {at: {type: timestamp, format: 'dd.MM.yyyy HH:mm'}}}",
                "type: accuracy, key: [at]");
        assertThat(metrics(found, "changed changedColumns.code")).isEqualTo("1 1");
    }

    @Test
    void failsOnAnEmptyTarget() {
        assertThat(pick(accuracy("id\n1\n", "id\n", "key: [id]"), "status metrics.missing metrics.matchedFraction"))
                .isEqualTo("fail 1 0");
    }

    @Test
    void keepsTheDefaultOnExtraUntilAThresholdNamesIt() {
        assertThat(pick(accuracy("id\n1\n", "id\n1\n2\n", "key: [id], warn: bad > 5%"), "status"))
                .isEqualTo("fail");
        assertThat(pick(accuracy("id\n1\n", "id\n1\n2\n", "key: [id], warn: extra > 0"), "status"))
                .isEqualTo("warn");
        assertThat(pick(accuracy("id\n1\n", "id\n1\n2\n", "key: [id], fail: []"), "status"))
                .isEqualTo("pass");
    }

    @Test
    void writesEachBadRecordWithItsPlaceAndPartner() {
        accuracy("id,v\n1,a\n2,b\n3,c\n", "id,v\n4,d\n2,B\n1,a\n", "key: [id]");
        assertThat(work.badRecords("m").stream()
                        .map(record -> pick(record, "reason columns.0 position.row record.v target.v")))
                .containsExactly("changed v 2 b B", "missing (absent) 3 c (absent)", "extra (absent) 1 d (absent)");
    }
}
