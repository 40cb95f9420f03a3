package dq.load.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dq.ScratchFolder;
import dq.engine.Projection;
import dq.engine.duckdb.DuckDb;
import dq.load.schema.Fields;
import dq.load.schema.MetadataColumns;
import dq.load.spool.RowBuffer;
import dq.load.spool.Spool;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterContainer;

class JsonShapeTest {
    private static final String RECORD =
            "{\"a\": %s , \"b\":%s,\"c\":1.5,\"d\":\ntrue,\"e\":-3,\"a long last name\":%1$s}";

    private static final ScratchFolder SCRATCH = ScratchFolder.create();
    private static final DuckDb DATABASE = new DuckDb(SCRATCH, OptionalLong.empty());

    @AfterContainer
    static void close() {
        try (SCRATCH) {
            DATABASE.close();
        }
    }

    private static Fields fields() {
        Projection all = new Projection();
        all.add(Projection.Extra.ALL_COLUMNS);
        all.add(Projection.Extra.TIMES);
        all.add(Projection.Extra.RECORDS);
        all.add(Projection.Extra.HASHES);
        all.addHashes(List.of(), true);
        Fields fields = new Fields("s", all, List.of());
        fields.declare(List.of("a", "b", "c", "d", "e", "a long last name"));
        return fields;
    }

    private static RecordBlock block(List<String> records, int firstId, MetadataColumns metadata) {
        RecordBlock block = RecordBlock.empty();
        for (String record : records) {
            byte[] bytes = record.getBytes(UTF_8);
            int id = firstId + block.count();
            block.add(id, 10L * id, metadata, RecordsInFiles.NOWHERE, bytes, 0, bytes.length);
        }
        return block;
    }

    /** Returns the spool's bytes, which lack the malformed records. The records are in a folder that also gives b a value.
     * The first one must have no integers from 0 up, or the spool's columns would depend on the size of the blocks. */
    private static String spooled(List<String> records, int perBlock) throws IOException {
        Fields fields = fields();
        MetadataColumns folder = new MetadataColumns(List.of(fields.member(fields.root, "b")), List.of("the folder's"));
        Spool spool = new Spool(SCRATCH, fields);
        RowBuffer rows = new RowBuffer(fields);
        for (int first = 0; first < records.size(); first += perBlock) {
            new JsonDecoder(fields, block(records.subList(first, first + perBlock), first, folder), rows).decode();
            spool.write(rows);
        }
        spool.finish();
        return Files.readString(spool.files().get(0), ISO_8859_1);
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

    /** A record in a block of its own has no neighbour, so it is the parser that reads it. */
    @Property(tries = 3000, seed = "8")
    void aRecordReadsTheSameAmongOthersOfItsShape(
            @ForAll("values") String a, @ForAll("values") String b, @ForAll @IntRange(min = 1, max = 14) int place)
            throws IOException {
        List<String> records = new ArrayList<>(List.of(RECORD.formatted("1.5", "\"é\\n\"")));
        IntStream.range(1, 14).forEach(row -> records.add(RECORD.formatted(row, row % 3 == 0 ? "null" : "true")));
        records.add(place, RECORD.formatted(a, b));
        assertThat(spooled(records, records.size())).isEqualTo(spooled(records, 1));
    }

    @Example
    void aRecordThatIsCutOffIsNotCompletedByTheNextOne() throws IOException {
        String whole = RECORD.formatted(1.5, 2.5);
        for (int cut = 1; cut < whole.length() - 1; cut++) {
            List<String> records = List.of(whole, whole.substring(0, cut).strip(), whole.substring(cut + 1), whole);
            assertThat(spooled(records, records.size())).as("cut at %s", cut).isEqualTo(spooled(records, 1));
        }
    }

    @Example
    void plainValuesOfAnyKindMatch() throws IOException {
        Fields fields = fields();
        byte[] model = RECORD.formatted("1.50", "\"é\\n\"").getBytes(UTF_8);
        RecordBlock block = block(
                Stream.of("-12", "0.25", "\"ä\"", "\"\"", "true", "false", "null", "[]", "1")
                        .map(value -> RECORD.formatted(value, value))
                        .toList(),
                0,
                MetadataColumns.NONE);
        int[] starts = IntStream.range(0, block.count()).map(block::start).toArray();
        int[] ends = IntStream.range(0, block.count()).map(block::end).toArray();
        assertThat(JsonShape.of(fields, model, 0, model.length)
                        .read(block.bytes(), starts, ends, block.count(), new RowBuffer(fields)))
                .isEqualTo(7);
    }
}
