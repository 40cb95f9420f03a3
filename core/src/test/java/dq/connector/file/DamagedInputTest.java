package dq.connector.file;

import static dq.Workspace.metrics;
import static dq.Workspace.pick;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.InWorkspace;
import dq.RunException;
import dq.Tasks;
import dq.io.Compression;
import dq.io.Utf8;
import dq.result.Result;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No record vanishes or changes as it is read, and a message names the cause. */
class DamagedInputTest extends InWorkspace {
    private static final String ROWS = "{\"id\":1}\n".repeat(100_000);

    private static byte[] joined(byte[] first, byte[] second) {
        return ByteBuffer.allocate(first.length + second.length)
                .put(first)
                .put(second)
                .array();
    }

    private void copy(String resource, String name) throws IOException {
        try (InputStream in = getClass().getResourceAsStream(resource)) {
            work.file(name, in.readAllBytes());
        }
    }

    /** Reads a file, and changes it once a part of it has been read. */
    private Result readWhile(String name, Callable<?> change) {
        AtomicBoolean changed = new AtomicBoolean();
        return work.progress((source, done, total) -> {
                    if (done > 1000 && !changed.getAndSet(true)) {
                        Tasks.await(Tasks.start("change", change));
                    }
                })
                .result("{sources: {s: " + name + "}, measures: [{type: completeness}]}");
    }

    @ParameterizedTest
    @CsvSource({"s.jsonl, 0", "s.jsonl, 100000", "s.jsonl, 200000", "s.txt, 50000", "s.csv, 10"})
    void aFileThatIsRewrittenInPlaceStopsTheRun(String name, int rows) throws IOException {
        Path file = work.file(name, ROWS.replace("\"", name.endsWith("csv") ? "_" : "\""))
                .path(name);
        Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        assertThatThrownBy(() -> readWhile(name, () -> Files.writeString(file, "{\"id\":2}\n".repeat(rows))))
                .isInstanceOf(RunException.class)
                .hasMessageContaining("truncated or rewritten while it was read");
    }

    @Test
    void oneThatIsAppendedToOrReplacedWholeIsRead() {
        Path file = work.file("s.jsonl", ROWS).path("s.jsonl");
        Result grown = readWhile("s.jsonl", () -> Files.writeString(file, ROWS, StandardOpenOption.APPEND));
        assertThat(grown.sources().get(0).counts().rows()).isEqualTo(200_000);
        assertThat(grown.warnings()).singleElement().asString().contains("grew while it was read");
        Path other = work.file("other", "{}").path("other");
        Result replaced = readWhile("s.jsonl", () -> Files.move(other, file, StandardCopyOption.ATOMIC_MOVE));
        assertThat(replaced.sources().get(0).counts().rows()).isEqualTo(200_000);
    }

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "ZSTD"})
    void everyMemberOfACompressedFileCounts(Compression compression) throws IOException {
        String name = compression == Compression.GZIP ? "s.jsonl.gz" : "s.jsonl.zst";
        byte[] member = compression.pack("{\"id\":1}\n".getBytes(UTF_8));
        assertThat(metrics(work.file(name, joined(member, member)).measure(name, "type: completeness"), "total"))
                .isEqualTo("2");
        byte[] damaged = member.clone();
        damaged[0] = 0;
        List<byte[]> tails = new ArrayList<>(List.of(damaged, "{\"id\":2}\n".getBytes(UTF_8)));

        IntStream.range(1, member.length).forEach(length -> tails.add(Arrays.copyOf(member, length)));
        for (byte[] tail : tails) {
            assertThatThrownBy(() -> compression
                            .unpack(new ByteArrayInputStream(joined(member, tail)))
                            .readAllBytes())
                    .as("%s more bytes", tail.length)
                    .isInstanceOf(IOException.class);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [{"a":1} {"a":2},,,] | 1 4
            [,{"a":1}]           | 1 1
            [{"a":1},]           | 1 1
            [{"a":1} , {"a":2}]  | 2 0
            [ ]                  | 0 0
            [{"a":1}][{"a":2}]   | 2 0
            """)
    void aMissingOrStrayCommaInAnArrayIsMalformed(String json, String counts) {
        assertThat(pick(
                        work.file("s.json", json).run("{sources: {s: s.json}, measures: [{type: completeness}]}"),
                        "sources.s.rows sources.s.malformed"))
                .isEqualTo(counts);
    }

    @Test
    void paddingAfterGzipDataIsNoDamage() throws IOException {
        byte[] member = Compression.GZIP.pack("{\"id\":1}\n".getBytes(UTF_8));
        work.file("s.jsonl.gz", joined(joined(member, new byte[512]), joined(member, new byte[] {'\n'})));
        assertThat(metrics(work.measure("s.jsonl.gz", "type: completeness"), "total"))
                .isEqualTo("2");
    }

    @Test
    void aFileThatIsTruncatedAndThenRemovedStopsTheRun() {
        Path file = work.file("s.jsonl", ROWS.repeat(5)).path("s.jsonl");
        assertThatThrownBy(() -> readWhile("s.jsonl", () -> Files.deleteIfExists(Files.writeString(file, ""))))
                .hasMessageContaining("truncated or rewritten");
    }

    @Test
    void aHeadersSecondRowMayBeEmpty() {
        work.file("s.csv", "a,b\n,\n1,2\n3,4\n");
        assertThat(metrics(work.measure("{from: s.csv, header-rows: 2}", "type: completeness"), "total"))
                .isEqualTo("2");
    }

    @Test
    void parquetNamesThatDifferOnlyByCaseAreDifferentColumns() throws IOException {
        copy("names-by-case.parquet", "s.parquet");
        work.file("t.jsonl", "{\"qty\":1,\"QTY\":null,\"QTY_1\":3,\"s\":{\"n\":4,\"N\":5}}");
        assertThat(metrics(work.measure("s.parquet", "type: completeness, columns: [QTY]"), "bad"))
                .isEqualTo("1");
        assertThat(metrics(work.measure("s.parquet", "type: schema, columns: {s.N: {min: 5}, QTY_1: {min: 3}}"), "bad"))
                .isEqualTo("0");
        assertThat(metrics(work.compare("s.parquet", "t.jsonl", "type: accuracy"), "matched"))
                .isEqualTo("1");
    }

    /** The file was written by pyarrow 25 from these values. */
    @Test
    void oldTimesInAnOrcFileFromArrowAreRight() throws IOException {
        copy("arrow-old-times.orc", "s.orc");
        work.file("t.csv", """
                id,t,d
                1,1965-03-04T05:06:07.25,0001-01-01
                2,1969-12-31T23:59:59.5,1000-03-01
                3,1965-03-04T05:06:07.9995,1582-10-10
                4,2020-01-01T00:00:00.25,2020-01-01
                """);
        assertThat(metrics(work.compare("s.orc", "t.csv", "type: accuracy, key: [id]"), "matched"))
                .isEqualTo("4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.parquet.gzip", "s.parquet.snappy", "s.parquet.zst"})
    void aCodecInAParquetFilesNameIsOnlyAName(String name) throws IOException {
        copy("names-by-case.parquet", name);
        assertThat(metrics(work.measure(name, "type: duplication"), "total")).isEqualTo("1");
    }

    @ParameterizedTest
    @CsvSource({
        "names-by-case.parquet, 000000_0, a Parquet file",
        "arrow-old-times.orc, s.csv, an ORC file",
        "arrow-old-times.orc, s.parquet, an ORC file"
    })
    void aFileOfAnotherFormatIsNamed(String resource, String name, String kind) throws IOException {
        copy(resource, name);
        assertThatThrownBy(() -> work.measure(name, "type: duplication"))
                .hasMessageContaining("it is " + kind)
                .hasMessageNotContaining("encoding");
    }

    @Test
    void soAreGzipBytesAndBinaryRecordsButNotAHeaderThatStartsLikeThem() throws IOException {
        work.file("s.csv", Compression.GZIP.pack("a\n1\n".getBytes(UTF_8)));
        assertThatThrownBy(() -> work.measure("s.csv", "type: duplication")).hasMessageContaining("it is gzip data");
        assertThat(metrics(work.file("s.csv", "ORCID\n1\n").measure("s.csv", "type: duplication"), "total"))
                .isEqualTo("1");
        byte[] protobuf = {8, (byte) 0x96, 1, 0x12, 2, 'h', 'i'};
        assertThat(Utf8.errorMessage(protobuf, 0, protobuf.length)).contains("Protobuf");
        for (String charset : List.of("UTF-16", "UTF-16LE", "UTF-16BE", "windows-1252")) {
            byte[] text = "{\"ö\":1}".getBytes(Charset.forName(charset));
            assertThat(Utf8.errorMessage(text, 0, text.length)).as(charset).isEqualTo(Utf8.COMPLAINT);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id,who,amount/1,Ada,10.50/2,Ben,20/,Total,30.50   | footer-rows: 1 | 2
            id,who,amount/1,Ada,10.50/2,Ben,20/,,30.50        | footer-rows: 1 | 2
            who;amount/Ada;1,5/Ben;2,5/Summe:;4,0             | footer-rows: 1 | 2
            id,mass,speed/,kg,m per s/1,2.5,3/2,3.5,4         | header-rows: 2 | 2
            who,mass/,[kg]/Ada,2.5/Ben,3.5                    | header-rows: 2 | 2
            kind,n/Total,1/Total,2/Grand Total,3              | footer-rows: 1 | 2
            kind,n/A,1/B,2/Total (2 kinds),3                  | footer-rows: 1 | 2
            who,a,b/Bob,missing,missing/Ben,1,2/Chen,3,4      |                | 3
            kind,n/Total,1/Part,2/Total,3                     |                | 3
            id,who,amount/1,Ada,10/2,Ben,20/,Chen,31          |                | 3
            who,a,b/Ada,NA,NA/Ben,1,2/Chen,3,4                |                | 3
            """)
    void rowsOfTotalsAndUnitsAreReportedAndCanBeSkipped(String lines, String key, int rows) {
        work.file("s.csv", lines.replace('/', '\n'));
        String rules = "{sources: {s: {from: s.csv, infer: none, %s}}, measures: [{type: duplication}]}";
        if (key != null) {
            assertThat(work.result(rules.formatted("")).warnings())
                    .singleElement()
                    .asString()
                    .contains(key + " skips it");
        }
        Result skipped = work.result(rules.formatted(key == null ? "" : key));
        assertThat(skipped.warnings()).isEmpty();
        assertThat(skipped.sources().get(0).counts().rows()).isEqualTo(rows);
    }
}
