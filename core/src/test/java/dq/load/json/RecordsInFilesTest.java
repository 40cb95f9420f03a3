package dq.load.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.InWorkspace;
import dq.result.BadRecord;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/** The bad records of a large JSON-lines file are fetched from it afterwards. Those of a compressed one are copied. */
class RecordsInFilesTest extends InWorkspace {
    private static final String RULES = """
        mask: [secret]
        sources: {s: s.%1$s, t: t.%1$s}
        measures:
        - {name: a, type: accuracy, source: s, target: t, key: [id], compare: [v]}
        - {name: b, type: completeness, source: t, columns: [v]}
        - {name: c, type: duplication, source: t, columns: [id]}
        - {name: d, type: sql, query: 'SELECT * FROM t', bad: id = 7}
        - {name: e, type: sequence, source: t, column: id}
        """;

    private void write(String name, IntFunction<String> line) throws IOException {
        byte[] text = IntStream.range(0, 50)
                .mapToObj(line)
                .collect(joining("", "\uFEFF", ""))
                .stripTrailing()
                .getBytes(UTF_8);
        work.file(name + ".jsonl", text);
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(work.path(name + ".jsonl.gz")))) {
            out.write(text);
        }
    }

    private static String line(int id, String value) {
        return " {\"id\":%s,\"v\":%s,\"secret\":\"hush\",\"note\":\"%s\"}\t\r\n\n"
                .formatted(id, value, "é".repeat(50_000 + id));
    }

    private List<String> badRecords(String extension) {
        work.run(RULES.formatted(extension));
        return Stream.of("a", "b", "c", "d", "e")
                .flatMap(name -> work.badRecords(name).stream())
                .map(record -> record.toString().replace(".gz", "").replaceAll("#[0-9a-f]+", "#"))
                .toList();
    }

    @Test
    void theyAreTheSameEitherWay() throws IOException {
        write("s", row -> line(row, "1"));
        write("t", row -> row == 3 ? "{broken\n" : line(row == 20 ? 21 : row, row % 49 == 0 ? "null" : "1"));
        assertThat(badRecords("jsonl"))
                .hasSizeGreaterThan(8)
                .noneMatch(record -> record.contains("hush"))
                .isEqualTo(badRecords("jsonl.gz"));
    }

    @Test
    void aFileMayBeAppendedToAndDeletedButNotRewritten() throws IOException {
        byte[] text = ("{}" + " ".repeat(5 << 20)).getBytes(UTF_8);
        Path file = work.file("a.jsonl", text).path("a.jsonl");
        try (RecordsInFiles inFiles = new RecordsInFiles()) {
            BadRecord.Located pointer = new BadRecord.Located(
                    null, new String(RecordsInFiles.pointer(inFiles.open(file), text, 0, 2), UTF_8), null);
            Files.writeString(file, "[]");
            assertThatThrownBy(() -> inFiles.fetch(pointer)).hasMessageContaining("rewritten");
            Files.writeString(file, "{}\n{}");
            Files.delete(file);
            assertThat(inFiles.fetch(pointer).content()).isEqualTo("{}");
        }
    }
}
