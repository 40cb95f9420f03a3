package dq.load.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dq.engine.Projection;
import dq.io.Bytes;
import dq.load.schema.Fields;
import dq.load.schema.MetadataColumns;
import dq.load.spool.RowBuffer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class JsonShapeTest {
    private static final String RECORD = "{\"a\": %s , \"b\":%s}";

    private static Fields fields() {
        Projection all = new Projection();
        all.add(Projection.Extra.ALL_COLUMNS);
        return new Fields("s", all, List.of());
    }

    /** The records' pages, or that the last is malformed. */
    private static String pages(String... records) throws IOException {
        Fields fields = fields();
        fields.declare(List.of("a", "b"));
        RecordBlock block = RecordBlock.empty();
        for (String record : records) {
            byte[] bytes = record.getBytes(UTF_8);
            block.add(7, ParallelDecoder.NO_TIME, MetadataColumns.NONE, RecordsInFiles.NOWHERE, bytes, 0, bytes.length);
        }
        RowBuffer rows = new RowBuffer(fields, 64);
        new JsonDecoder(fields, block, rows).decode();
        if (block.fault(records.length - 1) != null) {
            return "malformed";
        }
        ByteArrayOutputStream pages = new ByteArrayOutputStream();
        for (int slot = 0; slot < fields.slots(); slot++) {
            rows.page(slot).write(pages);
        }
        return pages.toString(ISO_8859_1);
    }

    @Provide
    Arbitrary<String> values() {
        return Arbitraries.oneOf(
                Arbitraries.strings().withChars("0019.-").ofMaxLength(6),
                Arbitraries.strings()
                        .withChars("0123456789")
                        .ofMinLength(1)
                        .ofMaxLength(17)
                        .map(digits -> "0." + digits),
                Arbitraries.longs().map(number -> number / 1000 + "." + Math.abs(number % 1000)),
                Arbitraries.strings()
                        .withChars("aä€ \\\"\tn\u007f")
                        .ofMaxLength(4)
                        .map(text -> '"' + text + '"'),
                Arbitraries.of(
                        "null",
                        "true",
                        "false",
                        "nul",
                        "truex",
                        "1e3",
                        "1.0",
                        "-0.0",
                        "10000000.0",
                        "[1]",
                        "{}",
                        "\"x",
                        "1}",
                        "x"));
    }

    @Property(tries = 3000, seed = "8")
    void aRecordReadsTheSameAfterOneOfItsShape(@ForAll("values") String a, @ForAll("values") String b)
            throws IOException {
        String record = RECORD.formatted(a, b);
        String model = RECORD.formatted("1", "\"é\\n\"");
        String ofAnotherShape = "{  " + model.substring(1);
        assertThat(pages(model, record)).isEqualTo(pages(ofAnotherShape, record));
    }

    @Test
    void plainValuesOfAnyKindMatch() throws IOException {
        Fields fields = fields();
        byte[] model = RECORD.formatted("1.50", "\"é\\n\"").getBytes(UTF_8);
        JsonShape shape = JsonShape.of(fields, model, 0, model.length);
        for (String value : List.of("-12", "0.25", "\"ä\"", "\"\"", "true", "null")) {
            byte[] record = (RECORD.formatted(value, value) + "\n".repeat(1 + Bytes.SLACK)).getBytes(UTF_8);
            assertThat(shape.read(record, 0, record.length - 1 - Bytes.SLACK, 1, new RowBuffer(fields, 64)))
                    .as(value)
                    .isTrue();
        }
    }
}
