package dq.load.spool;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dq.ScratchFolder;
import dq.engine.Projection;
import dq.engine.duckdb.DuckDb;
import dq.load.schema.Fields;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpoolTest {
    private static final List<String> VALUES =
            List.of("", "7", "a\tb\r\n", "\0", "\1s", "\2", "ä€😀", "longer than what DuckDB keeps inline");

    @AutoClose
    private final ScratchFolder scratch = ScratchFolder.create();

    @AutoClose
    private final DuckDb database = new DuckDb(scratch, OptionalLong.empty());

    private final Fields fields = fields();
    private final Spool spool = new Spool(scratch, fields);

    private static Fields fields() {
        Projection all = new Projection();
        all.add(Projection.Extra.ALL_COLUMNS);
        return new Fields("s", all, List.of());
    }

    private int slot(int column) {
        return fields.member(fields.root, "f" + column).slot;
    }

    /** A dictionary holds up to 256 texts. These differ only in the middle, where its hash does not look. */
    @ParameterizedTest
    @ValueSource(ints = {1, 256, 257})
    void textsComeBackWithOrWithoutADictionary(int different) {
        List<String> written = IntStream.range(0, 1501)
                // The texts have all lengths, and differ only in the middle.
                .map(row -> row % different)
                .mapToObj(kind -> kind == 0 ? "" : "x".repeat(kind % 11) + kind + "x".repeat(kind % 13))
                .toList();
        RowBuffer buffer = new RowBuffer(fields, 64);
        for (int id = 0; id < written.size(); id++) {
            buffer.begin();
            buffer.put(slot(0), written.get(id));
            buffer.commit(id);
        }
        spool.write(buffer);
        List<String> read = new ArrayList<>();
        database.query(
                "SELECT %s FROM (%s) ORDER BY _id"
                        .formatted(fields.member(fields.root, "f0").column(), spool.query(database)),
                row -> read.add(row.text(0)));
        assertThat(read).isEqualTo(written);
    }

    /** One column is never null, and one first shows in the second row group, which starts a wider file. */
    @Test
    void everyValueComesBackInItsRow() {
        Random random = new Random(8);
        List<String> written = new ArrayList<>();
        RowBuffer buffer = new RowBuffer(fields, 64);
        for (int id = 0; id < 150_000; id++) {
            if (random.nextInt(50) == 0) {
                buffer.begin();
                buffer.put(slot(1), "in a row that is dropped");
            }
            buffer.begin();
            StringBuilder row = new StringBuilder().append(id);
            for (int column = 0; column < 3; column++) {
                boolean absent = column > 0 && (random.nextBoolean() || (column == 2 && id < 140_001));
                String value = absent ? null : VALUES.get(random.nextInt(VALUES.size()));
                if (value != null) {
                    buffer.put(slot(column), "replaced");
                    buffer.put(slot(column), value);
                }
                row.append('|').append(value);
            }
            buffer.commit(id);
            written.add(row.toString());
            if (random.nextInt(id < 1000 ? 9 : 5000) == 0) {
                spool.write(buffer);
                buffer = new RowBuffer(fields, 64);
            }
        }
        spool.write(buffer);

        List<String> read = new ArrayList<>();
        database.query(
                "SELECT _id, c0, c1, c2 FROM (" + spool.query(database) + ") ORDER BY _id",
                row -> read.add(String.join(
                        "|", IntStream.range(0, 4).mapToObj(row::text).toList())));
        assertThat(spool.files()).hasSize(2);
        assertThat(read).isEqualTo(written);
    }

    @Test
    void integersAreAlsoStoredAsNumbersUntilOneRepeats() {
        for (int id = 0; id < 3; id++) {
            RowBuffer buffer = new RowBuffer(fields, 64);
            buffer.begin();
            buffer.put(slot(0), String.valueOf(999_999_999_999_999_990L + id));
            buffer.put(slot(1), String.valueOf(id % 2));
            buffer.commit(id);
            spool.write(buffer);
        }
        assertThat(spool.original(fields.member(fields.root, "f1"))).isEmpty();
        String numbers =
                spool.original(fields.member(fields.root, "f0")).orElseThrow().sql();
        List<String> read = new ArrayList<>();
        database.query(
                "SELECT %s %% 100, c1 FROM (%s) ORDER BY _id".formatted(numbers, spool.query(database)),
                row -> read.add(row.text(0) + " " + row.text(1)));
        assertThat(read).containsExactly("90 0", "91 1", "92 0");
    }

    /** Numbers in order, in buffers of any size, with at most one of them replaced by an earlier one or left out. */
    @Test
    void aColumnIsKnownUniqueOnlyWhileEveryRowRises() {
        Random random = new Random(9);
        for (int trial = 0; trial < 300; trial++) {
            Spool fresh = new Spool(scratch, fields);
            int spoiled = random.nextInt(20);
            boolean repeated = spoiled > 0 && random.nextBoolean();
            RowBuffer buffer = new RowBuffer(fields, 64);
            for (int row = 0; row < 14; row++) {
                buffer.begin();
                if (row != spoiled) {
                    buffer.put(slot(0), "é" + 9 * row);
                } else if (repeated) {
                    buffer.put(slot(0), "é" + 9 * (random.nextBoolean() ? row - 1 : random.nextInt(row)));
                }
                buffer.commit(row);
                if (random.nextInt(3) == 0) {
                    fresh.write(buffer);
                    buffer = new RowBuffer(fields, 64);
                }
            }
            fresh.write(buffer);
            assertThat(fresh.knownUnique(slot(0))).as("trial %s", trial).isEqualTo(spoiled >= 14);
        }
    }

    @Test
    void fieldsThatARowBringsShareTheCapacity() {
        RowBuffer buffer = new RowBuffer(fields, 1 << 19);

        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        buffer.begin();
        IntStream.range(0, 2000).forEach(column -> buffer.put(slot(column), "x"));
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(64 << 20);
    }

    @Test
    void listsKeepTheirItems() {
        List<String> read = new ArrayList<>();
        database.query(
                "SELECT unnest(%s)".formatted(ListCells.items(database.dialect().literal(ListCells.join(VALUES)))),
                row -> read.add(row.text(0)));
        assertThat(read).isEqualTo(VALUES);
    }

    @Test
    void aViewIsReadByIdAndTakesItsFileWithIt() {
        RowBuffer buffer = new RowBuffer(fields, 64);
        for (long id : new long[] {1L << 48, 3, 5}) {
            buffer.begin();
            buffer.put(slot(0), "x");
            buffer.commit(id);
        }
        spool.write(buffer);
        String view = database.view(spool.query(database), spool.files());
        assertThat(database.count("(FROM " + view + " WHERE _id = 3)")).isEqualTo(1);
        assertThat(database.count("(FROM " + view + " WHERE _id > 5)")).isEqualTo(1);
        database.drop(view);
        assertThat(spool.files())
                .singleElement()
                .satisfies(file -> assertThat(file).doesNotExist());
    }
}
