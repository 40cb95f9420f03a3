package dq.connector.file;

import static dq.Workspace.pick;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.luben.zstd.Zstd;
import dq.InWorkspace;
import dq.RunException;
import dq.UsageException;
import dq.Workspace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class FolderTest extends InWorkspace {
    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    private String sum(String source) {
        return Workspace.metrics(work.measure(source, "type: profiling, columns: [n]"), "total columns.n.sum");
    }

    @Test
    void readsEveryPartAndNoMarker() throws IOException {
        work.file("d/0.jsonl", "{\"n\":1}")
                .file("d/1.jsonl.gz", gzip("{\"n\":2}\n{\"n\":4}"))
                .file("d/deep/2.jsonl.zst", Zstd.compress("{\"n\":8}\n".getBytes(UTF_8)))
                .file("d/_SUCCESS", "")
                .file("d/.0.jsonl.crc", "crc")
                .file("d/3.jsonl._COPYING_", "{\"n\":100}")
                .file("d/_temporary/0/4.jsonl", "{\"n\":100}");
        assertThat(sum("d")).isEqualTo("4 15");
    }

    @Test
    void aGlobChoosesAmongFiles() {
        work.file("d/a1.csv", "n\n1\n")
                .file("d/b1.csv", "n\n2\n")
                .file("d/x/y/a2.csv", "n\n4\n")
                .file("d/a.txt", "8");
        assertThat(sum("'d/a*.csv'")).isEqualTo("1 1");
        assertThat(sum("'d/{a,b}?.csv'")).isEqualTo("2 3");
        assertThat(sum("'d/**/a*.csv'")).isEqualTo("2 5");
        assertThatThrownBy(() -> sum("'d/z*.csv'"))
                .isInstanceOf(RunException.class)
                .hasMessageContaining("no file matches");
        assertThatThrownBy(() -> sum("d")).isInstanceOf(UsageException.class).hasMessageContaining("several formats");
    }

    @Test
    void aNameThatLooksLikeAGlobIsThatFile() {
        work.file("a[1].csv", "n\n1\n").file("a1.csv", "n\n2\n");
        assertThat(sum("'a[1].csv'")).isEqualTo("1 1");
    }

    @Test
    void partitionFoldersAreColumns() {
        work.file("d/day=2026-01-01/shop=a%2Fb/0.csv", "n\n1\n")
                .file("d/day=2026-01-02/shop=__HIVE_DEFAULT_PARTITION__/0.csv", "n\n2\n")
                .file("t.jsonl", "{\"n\":1,\"day\":\"2026-01-01\",\"shop\":\"a/b\"}\n{\"n\":2,\"day\":\"2026-01-02\"}");
        assertThat(Workspace.metrics(work.compare("t.jsonl", "d", "type: accuracy"), "matched extra"))
                .isEqualTo("2 0");
        assertThat(sum("{from: d, where: \"day = '2026-01-02'\"}")).isEqualTo("1 2");
    }

    @Test
    void headersLineUpByNameAndAPositionNamesItsFile() {
        work.file("d/0.csv", "id,n\n1,1\n").file("d/1.csv", "N;ID\n2;2\n;3\n");
        assertThat(sum("d")).isEqualTo("3 3");
        work.measure("d", "type: completeness");
        assertThat(pick(work.badRecords("m").get(0), "position.file position.row"))
                .endsWith("d/1.csv 2");
    }

    @Test
    void warnsOfAColumnThatOnlySomeFilesHave() {
        work.file("d/0.csv", "id,n\n1,1\n").file("d/1.csv", "id,m\n2,2\n");
        JsonNode result = work.run("{sources: {s: d}, measures: [{type: completeness, columns: [n]}]}");
        assertThat(pick(result, "status warnings.0"))
                .startsWith("fail")
                .contains("0.csv has a column \"n\" and 1.csv has not");
    }

    @Test
    void anEmptyFolderFails() {
        work.file("d/_SUCCESS", "");
        assertThat(pick(work.measure("d", "type: completeness"), "status")).isEqualTo("fail");
    }

    @Test
    void refusesATableFormatWhoseFilesHoldDeletedRows() {
        work.file("d/_delta_log/0.json", "{}").file("d/0.jsonl", "{\"n\":1}");
        assertThatThrownBy(() -> sum("d")).hasMessageContaining("Delta Lake");
    }

    @Test
    void warnsThatASparkStreamsLogIsNotFollowed() {
        work.file("d/_spark_metadata/0", "v1").file("d/0.jsonl", "{\"n\":1}");
        assertThat(pick(
                        work.run("{sources: {s: d}, measures: [{type: completeness}]}"),
                        "status measures.0.metrics.total warnings.0"))
                .startsWith("pass 1 s: a Spark stream writes ");
    }

    @Test
    void aPartThatIsCutShortStopsTheRun() throws IOException {
        String lines =
                IntStream.range(0, 5000).mapToObj(n -> "{\"n\":" + n + "}\n").collect(Collectors.joining());
        for (Map.Entry<String, byte[]> packed : Map.of(
                        "a.jsonl.gz", gzip(lines), "b.jsonl.zst", Zstd.compress(lines.getBytes(UTF_8)))
                .entrySet()) {
            for (int lost : new int[] {1, packed.getValue().length / 2}) {
                work.file(packed.getKey(), Arrays.copyOf(packed.getValue(), packed.getValue().length - lost));
                assertThatThrownBy(() -> sum(packed.getKey()))
                        .isInstanceOf(RunException.class)
                        .hasMessageContaining(packed.getKey());
            }
        }
    }
}
