package dq.load.spool;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dq.ScratchFolder;
import dq.engine.ColumnStats.Fact;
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
import org.junit.jupiter.params.provider.CsvSource;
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

    private List<String> read(String columns) {
        spool.finish();
        List<String> read = new ArrayList<>();
        database.query(
                "SELECT %s FROM (%s) ORDER BY _id".formatted(columns, spool.query(database)),
                row -> read.add(row.text(0)));
        return read;
    }

    /** A dictionary holds up to 256 texts. A page starts one after its first rows, and drops it when it is full. */
    @ParameterizedTest
    @CsvSource({"1,3001", "256,3001", "257,3001", "256,100", "257,100"})
    void textsComeBackWithOrWithoutADictionary(int different, int perBuffer) {
        List<String> written = IntStream.range(0, 3001)
                .map(row -> row / 7 % different)
                // The texts have all lengths, and differ only between the places that the dictionary looks at first.
                .mapToObj(kind -> kind == 0 ? "" : "x".repeat(kind % 11) + kind + "x".repeat(kind % 5 * 9))
                .toList();
        RowBuffer buffer = new RowBuffer(fields);
        for (int id = 0; id < written.size(); id++) {
            buffer.begin();
            buffer.put(slot(0), written.get(id));
            buffer.commit(id);
            if (buffer.rows() == perBuffer) {
                spool.write(buffer);
            }
        }
        spool.write(buffer);
        assertThat(read("c0")).isEqualTo(written);
    }

    /** The last text is the only one that is no integer. It is either new to the dictionary, or finds it full. */
    @ParameterizedTest
    @ValueSource(ints = {3, 256})
    void statisticsCoverEveryText(int different) {
        RowBuffer buffer = new RowBuffer(fields);
        for (int id = 0; id < 2000; id++) {
            buffer.begin();
            buffer.put(slot(0), String.valueOf(id % different));
            buffer.commit(id);
        }
        spool.write(buffer);
        assertThat(spool.stats(slot(0)).all(Fact.INTEGER)).isTrue();
        buffer.begin();
        buffer.put(slot(0), "1.5");
        buffer.commit(2000);
        spool.write(buffer);
        assertThat(spool.stats(slot(0)).all(Fact.INTEGER)).isFalse();
        assertThat(spool.stats(slot(0)).scale()).isEqualTo(1);
    }

    /** The numbers step evenly, apart from one stretch with steps of so many bits. Some rows have no number. */
    @ParameterizedTest
    @CsvSource({
        "0,1138", "1,1139", "8,1140", "9,5000", "24,5000", "31,5000", "33,5000", "48,5000", "56,5000", "63,5000",
        "64,5000", "64,1200"
    })
    void numbersComeBackWithOrWithoutDeltas(int bits, int rows) {
        Random random = new Random(bits);
        Projection timed = new Projection();
        timed.add(Projection.Extra.TIMES);
        Fields times = new Fields("s", timed, List.of());
        Spool numbers = new Spool(scratch, times);
        RowBuffer buffer = new RowBuffer(times);
        List<String> written = new ArrayList<>();
        long number = Long.MIN_VALUE + 5;
        for (int id = 0; id < rows; id++) {
            number += id > rows - 400 && bits > 0 ? random.nextLong() >> (Long.SIZE - bits) : -3;
            buffer.begin();
            if (id % 10 != 3) {
                buffer.put(times.timeSlot, number);
            }
            written.add(id % 10 == 3 ? null : String.valueOf(number));
            buffer.commit(id);
        }
        numbers.write(buffer);
        numbers.finish();
        String query = numbers.query(database);
        List<String> read = new ArrayList<>();
        database.query("SELECT _time FROM (%s) ORDER BY _id".formatted(query), row -> read.add(row.text(0)));
        database.query(
                "SELECT _time FROM (%s) WHERE _id = %s".formatted(query, rows - 1), row -> read.add(row.text(0)));
        written.add(written.get(rows - 1));
        assertThat(read).isEqualTo(written);
        assertThat(numbers.files().get(0).toFile().length()).isLessThan(8L * rows + 2000);
    }

    /** One column is never null, and one first shows in the second row group, which starts a wider file. */
    @Test
    void everyValueComesBackInItsRow() {
        Random random = new Random(8);
        List<String> written = new ArrayList<>();
        RowBuffer buffer = new RowBuffer(fields);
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
                buffer = new RowBuffer(fields);
            }
        }
        spool.write(buffer);

        spool.finish();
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
            RowBuffer buffer = new RowBuffer(fields);
            buffer.begin();
            buffer.put(slot(0), String.valueOf(999_999_999_999_999_990L + id));
            buffer.put(slot(1), String.valueOf(id % 2));
            buffer.commit(id);
            spool.write(buffer);
        }
        assertThat(spool.original(fields.member(fields.root, "f1"))).isEmpty();
        String numbers =
                spool.original(fields.member(fields.root, "f0")).orElseThrow().sql();
        spool.finish();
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
            RowBuffer buffer = new RowBuffer(fields);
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
                    buffer = new RowBuffer(fields);
                }
            }
            fresh.write(buffer);
            assertThat(fresh.knownUnique(slot(0))).as("trial %s", trial).isEqualTo(spoiled >= 14);
        }
    }

    @Test
    void theFieldsThatARowBringsTakeLittleMemory() {
        RowBuffer buffer = new RowBuffer(fields);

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

    /** In the second case, the last slot has no value, so the file lacks it. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void theRelationIsReadByIdAndTakesItsFileWithIt(int lastColumn) {
        IntStream.rangeClosed(0, lastColumn).forEach(this::slot);
        RowBuffer buffer = new RowBuffer(fields);
        for (long id : new long[] {1L << 48, 3, 5}) {
            buffer.begin();
            buffer.put(slot(0), "x");
            buffer.commit(id);
        }
        spool.write(buffer);
        spool.finish();
        String view = database.adopt(spool.relation(database), spool.files());
        assertThat(database.count("(FROM %s WHERE c%s IS NULL)".formatted(view, lastColumn)))
                .isEqualTo(3L * lastColumn);
        assertThat(database.count("(FROM " + view + " WHERE _id = 3)")).isEqualTo(1);
        assertThat(database.count("(FROM " + view + " WHERE _id > 5)")).isEqualTo(1);
        database.drop(view);
        assertThat(spool.files())
                .singleElement()
                .satisfies(file -> assertThat(file).doesNotExist());
    }
}
