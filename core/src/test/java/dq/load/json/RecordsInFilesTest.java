package dq.load.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SPARSE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.InWorkspace;
import dq.engine.Projection;
import dq.load.schema.Fields;
import dq.load.spool.RowBuffer;
import dq.result.BadRecord;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The bad records of a large file are fetched from it afterwards. Those of a compressed one are copied. */
class RecordsInFilesTest extends InWorkspace {
    private static final String RULES = """
        mask: [secret]
        sources: {s: {from: s.%1$s, encoding: %2$s}, t: {from: t.%1$s, encoding: %2$s}}
        measures:
        - {name: a, type: accuracy, source: s, target: t, key: [id], compare: [v]}
        - {name: b, type: completeness, source: t, columns: [v]}
        - {name: c, type: duplication, source: t, columns: [id]}
        - {name: d, type: sql, query: 'SELECT * FROM t', bad: id = 7}
        - {name: e, type: sequence, source: t, column: id}
        """;

    private void write(String name, String header, Charset encoding, IntFunction<String> line) throws IOException {
        byte[] text = IntStream.range(0, 400)
                .mapToObj(line)
                .collect(joining("", "\uFEFF" + header, ""))
                .stripTrailing()
                .getBytes(encoding);
        work.file(name, text);
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(work.path(name + ".gz")))) {
            out.write(text);
        }
    }

    private static String line(int id, String value) {
        return " {\"id\":%s,\"v\":%s,\"secret\":\"hush\",\"note\":\"%s\"}\t\r\n\n"
                .formatted(id, value, "é".repeat(6000 + id));
    }

    /** Some rows are not plain, and go through the parser. */
    private static String row(int id, String value) {
        return "%s;%s;hush;\"%s\"\r\n".formatted(id, value, "é;".repeat(4000 + id) + (id % 98 == 0 ? "\"\"" : ""));
    }

    private List<String> badRecords(String extension, Charset encoding) {
        work.run(RULES.formatted(extension, encoding));
        return Stream.of("a", "b", "c", "d", "e")
                .flatMap(name -> work.badRecords(name).stream())
                .map(record -> record.toString().replace(".gz", "").replaceAll("#[0-9a-f]+", "#"))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"jsonl, UTF-8", "jsonl, UTF-16LE", "csv, UTF-8", "csv, UTF-16LE"})
    void theyAreTheSameEitherWay(String format, Charset encoding) throws IOException {
        boolean csv = format.equals("csv");
        String header = csv ? "id;v;secret;note\r\n" : "";
        BiFunction<Integer, String, String> line = csv ? RecordsInFilesTest::row : RecordsInFilesTest::line;
        String none = csv ? "" : "null";
        write("s." + format, header, encoding, row -> line.apply(row, "1"));
        write(
                "t." + format,
                header,
                encoding,
                row -> row == 303
                        ? "{broken\n"
                        : line.apply(row == 320 ? 321 : row, row % 49 == 0 || row == 399 ? none : "1"));
        assertThat(badRecords(format, encoding))
                .hasSizeGreaterThan(8)
                .noneMatch(record -> record.contains("hush"))
                .isEqualTo(badRecords(format + ".gz", encoding));
    }

    @Test
    void largeAndSmallFilesMayBeInOneSource() {
        List<Integer> firstIds = List.of(0, 3, 403);
        for (int file = 0; file < firstIds.size(); file++) {
            int first = firstIds.get(file);
            work.file(
                    "in/" + file + ".jsonl",
                    IntStream.range(first, first + (file == 1 ? 400 : 3))
                            .mapToObj(id -> line(id, "null"))
                            .collect(joining()));
        }
        work.run("{sources: {s: in}, measures: [{name: a, type: completeness, source: s, columns: [v]}]}");
        assertThat(work.badRecords("a"))
                .map(bad -> bad.get("record").toString())
                .isEqualTo(IntStream.range(0, 406)
                        .mapToObj(id -> line(id, "null").strip())
                        .toList());
    }

    @Test
    void aFileMayBeAppendedToAndDeletedButNotRewritten() throws IOException {
        byte[] text = ("{}" + " ".repeat(5 << 20)).getBytes(UTF_8);
        Path file = work.file("a.jsonl", text).path("a.jsonl");
        try (RecordsInFiles inFiles = new RecordsInFiles()) {
            long place = inFiles.open(file, record -> new String(record, UTF_8));
            BadRecord.Located pointer = pointer(place, text, 0, 2);
            Files.writeString(file, "[]");
            assertThatThrownBy(() -> inFiles.fetch(pointer)).hasMessageContaining("rewritten");
            Files.writeString(file, "{}\n{}");
            Files.delete(file);
            assertThat(inFiles.fetch(pointer).content()).isEqualTo("{}");
        }
    }

    @Test
    void aPointerFindsItsRecordInAnyFileAtAnyOffset() throws IOException {
        Random random = new Random(20);
        byte[] text = new byte[5 << 20];
        for (int i = 0; i < text.length; i++) {
            text[i] = (byte) ('a' + random.nextInt(26));
        }
        // The text starts beyond 32 bits of offset. The gap before it takes no room on disk.
        long gap = 5L << 30;
        Path file = work.path("sparse.jsonl");
        try (FileChannel channel = FileChannel.open(file, CREATE_NEW, WRITE, SPARSE)) {
            channel.write(ByteBuffer.wrap(text), gap);
        }
        try (RecordsInFiles inFiles = new RecordsInFiles()) {
            for (int number = 0; number < 128; number++) {
                String name = number + ":";
                long first = inFiles.open(file, record -> name + new String(record, UTF_8));
                int start = random.nextInt(text.length);
                int length = random.nextInt(text.length - start) >> random.nextInt(20);

                BadRecord.Located cell = pointer(first + gap + start, text, start, start + length);

                assertThat(inFiles.fetch(cell).content()).isEqualTo(name + new String(text, start, length, UTF_8));
            }
        }
    }

    private static BadRecord.Located pointer(long place, byte[] bytes, int start, int end) {
        RowBuffer row = new RowBuffer(new Fields("s", new Projection(), List.of()));
        RecordsInFiles.putPointer(row, 0, place, bytes, start, end);
        return BadRecord.Located.of(null, new String(row.bytes(), 0, RecordsInFiles.POINTER_LENGTH, UTF_8));
    }
}
