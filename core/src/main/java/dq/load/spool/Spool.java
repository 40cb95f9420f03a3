package dq.load.spool;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dq.ScratchFolder;
import dq.engine.Column;
import dq.engine.ColumnStats;
import dq.engine.Table;
import dq.engine.duckdb.DuckDb;
import dq.load.schema.DistinctIntegers;
import dq.load.schema.Field;
import dq.load.schema.Fields;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The spool: temporary Parquet files that hold a source's selected values for the engine to read. Each field's values
 * are in a numbered column called a slot. A new file starts when rows need more slots. Not thread-safe.
 */
public final class Spool {

    /** A row group is built in memory, so it is small. Only a wide table's is larger, so that its pages repay their headers. */
    private static final int GROUP_BYTES = 8 << 20;

    private static final int WIDE_GROUP_BYTES = 32 << 20;
    private static final int WIDE = 100;

    private static final int MAX_TYPED = 4;
    private static final int FEW_ROWS = 10_000;
    private static final int MANY_CELLS = 2_000_000;

    private final ScratchFolder scratch;
    private final Fields fields;
    private final List<SpoolFile> files = new ArrayList<>();

    private final RowGroupBuffer group;

    /** The last text of each slot whose texts have so far ascended from row to row, as sequence numbers do. */
    private final Map<Integer, byte[]> rising = new HashMap<>();

    /** The values of each slot that has so far held only different integers, in any order. */
    private final Map<Integer, DistinctIntegers> integers = new HashMap<>();

    /** For a few of those slots, a second slot with the same values as numbers. They are usually keys, and join faster. */
    private final Map<Integer, Integer> typed = new HashMap<>();

    /** The column names of the slots, which are known when the last row has been written. */
    private final SortedMap<Integer, String> names = new TreeMap<>();

    private long rows;

    public Spool(ScratchFolder scratch, Fields fields) {
        this.scratch = scratch;
        this.fields = fields;
        group = new RowGroupBuffer(fields);
    }

    /** Moves the buffer's rows to the spool. The buffer is then empty, and can be filled again. */
    public void write(RowBuffer buffer) {
        buffer.dropUncommitted();
        if (buffer.rows() > 0) {
            group.add(buffer);
            watchDistinct(buffer);
            rows += buffer.rows();
        }
        buffer.reset();
        if (group.rows() >= DuckDb.GROUP_ROWS
                || group.size() >= (group.width() > WIDE ? WIDE_GROUP_BYTES : GROUP_BYTES)) {
            flush();
        }
    }

    /** Notes which slots still have no repeats, and fills the {@link #typed} slots of the buffer's rows. */
    private void watchDistinct(RowBuffer buffer) {
        if (rows == 0) {
            IntStream.range(0, buffer.width())
                    .filter(slot -> !fields.holdsNumbers(slot))
                    .forEach(slot -> {
                        rising.put(slot, new byte[0]);
                        integers.put(slot, new DistinctIntegers());
                    });
        }
        Predicate<Integer> hasNulls = slot -> buffer.column(slot).count() < buffer.rows();
        rising.keySet().removeIf(hasNulls);
        integers.entrySet().removeIf(slot -> {
            long[] values = hasNulls.test(slot.getKey())
                            || !ColumnStatsCollector.areIntegers(group.page(slot.getKey()).statsMask)
                    ? null
                    : buffer.column(slot.getKey()).integers(buffer.bytes());
            if (values == null || !slot.getValue().addAll(values)) {
                typed.remove(slot.getKey());
                return true;
            }
            if (rows == 0 && typed.size() < MAX_TYPED && buffer.width() <= WIDE) {
                typed.put(slot.getKey(), fields.newNumberSlot());
            }
            Optional.ofNullable(typed.get(slot.getKey())).ifPresent(second -> group.addToLastRows(second, values));
            return false;
        });
        for (int slot : List.copyOf(rising.keySet())) {
            rising.computeIfPresent(slot, (same, last) -> buffer.column(slot).lastIfRising(buffer.bytes(), last));
        }
    }

    /** Returns whether the slot is known to differ in every row. This saves the search for repeated keys. */
    public boolean knownUnique(int slot) {
        return rising.containsKey(slot) || integers.containsKey(slot);
    }

    /** Returns the slot's values if they are known to be different integers. */
    public @Nullable DistinctIntegers integers(int slot) {
        return integers.get(slot);
    }

    /** Returns the column of {@link #query} that has the field's values as numbers, if there is one. */
    public Optional<Column.Original> original(Field field) {
        return typed.containsKey(field.slot) && !field.repeated ? Optional.of(field.asIntegers()) : Optional.empty();
    }

    private void flush() {
        if (group.rows() == 0) {
            return;
        }
        if (files.isEmpty() || files.get(files.size() - 1).width < group.width()) {
            files.add(new SpoolFile(scratch.newPath("parquet"), group.width(), fields::holdsNumbers));
        }
        files.get(files.size() - 1).append(group);
        group.reset();
    }

    public List<Path> files() {
        return files.stream().map(file -> file.path).toList();
    }

    /** Returns whether to query the spool in place. A copy is cheaper for few rows, or if columns must be computed. */
    public boolean canStayInPlace() {
        return (rows >= FEW_ROWS || rows * group.width() >= MANY_CELLS)
                && files.size() == 1
                && fields.namesSlot == Field.NO_SLOT
                && fields.root.tree().noneMatch(field -> field.repeated);
    }

    public ColumnStats stats(int slot) {
        return ColumnStatsCollector.toStats(group.page(slot).statsMask);
    }

    public long rows() {
        return rows;
    }

    /** Writes the last rows, and ends the files. No rows can be added afterwards. */
    public void finish() {
        flush();
        group.release();
        nameSlots();
        files.forEach(file -> file.finish(this::name));
    }

    /**
     * Returns a query for the rows of a finished spool. It selects the special columns of {@link Table}, and one column
     * for each field that has a slot.
     */
    public String query(DuckDb database) {
        List<String> columns = new ArrayList<>(List.of(Table.ID));
        columns.addAll(names.values());
        if (fields.namesSlot != Field.NO_SLOT) {
            columns.add(ListCells.items(unnamed(fields.namesSlot)) + " AS " + Table.NAMES);
        }
        fields.root
                .tree()
                .filter(field -> field.repeated && field.isStored())
                .forEach(field -> columns.add(elements(field) + " AS " + field.column()));
        return "SELECT " + String.join(", ", columns) + " FROM " + relation(database);
    }

    /** Gives each slot that is a column of the table as it stands the name of that column. */
    private void nameSlots() {
        names.put(fields.recordSlot, Table.RECORD);
        names.put(fields.timeSlot, Table.TIME);
        for (int half = 0; half < Table.HASHES.size() && !fields.hashed().isEmpty(); half++) {
            names.put(fields.hashSlot + half, Table.HASHES.get(half));
        }
        fields.root.tree().filter(field -> !field.repeated).forEach(field -> {
            names.put(field.slot, field.column());
            original(field).ifPresent(original -> names.put(requireNonNull(typed.get(field.slot)), original.sql()));
        });
        names.remove(Field.NO_SLOT);
    }

    private String name(int slot) {
        return names.getOrDefault(slot, unnamed(slot));
    }

    private static String unnamed(int slot) {
        return "_slot" + slot;
    }

    /**
     * Returns a relation with the id and every slot of a finished spool. If the spool {@link #canStayInPlace}, it has
     * every column of the {@link #query}, and is quicker to plan.
     */
    public String relation(DuckDb database) {
        Function<SpoolFile, String> read =
                file -> "read_parquet(%s, hive_partitioning = false)".formatted(database.file(file.path));
        if (files.isEmpty()) {
            return "(SELECT 0::BIGINT AS " + Table.ID + nulls(0, fields.slots()) + " WHERE false)";
        }
        return files.size() == 1 && files.get(0).width == fields.slots()
                ? read.apply(files.get(0))
                : files.stream()
                        .map(file -> "SELECT *" + nulls(file.width, fields.slots()) + " FROM " + read.apply(file))
                        .collect(joining(" UNION ALL ", "(", ")"));
    }

    private String nulls(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(slot ->
                        ", NULL::%s AS %s".formatted(fields.holdsNumbers(slot) ? "BIGINT" : "VARCHAR", name(slot)))
                .collect(joining());
    }

    /**
     * Returns SQL for the list of a field's values under {@code [*]}, with a null added if the array is absent or an
     * element lacks the field. The spool holds no nulls in lists, so a missing value shows as fewer values than
     * elements. A row that has something else where an array belongs gets {@link Table#NO_ARRAY} instead.
     */
    private static String elements(Field field) {
        List<Integer> levels = new ArrayList<>();
        for (Field level = field; level != null; level = level.parent) {
            if (level.lengthSlot != Field.NO_SLOT) {
                levels.add(0, level.lengthSlot);
            }
        }
        List<String> gaps = new ArrayList<>();
        List<String> unwindowed = new ArrayList<>();
        String expected = "1";
        for (int level : levels) {
            unwindowed.add("contains(%s, '%s')".formatted(unnamed(level), ListCells.NO_ARRAY));
            gaps.add("len(%s) < %s".formatted(ListCells.plainItems(unnamed(level)), expected));
            expected = "coalesce(list_sum(%s::BIGINT[]), 0)".formatted(ListCells.plainItems(unnamed(level)));
        }
        String values = field.slot == Field.NO_SLOT ? "[]::VARCHAR[]" : ListCells.items(unnamed(field.slot));
        gaps.add("len(%s) < %s".formatted(values, expected));
        return "CASE WHEN %s THEN [%s] WHEN %s THEN list_append(%4$s, NULL) ELSE %4$s END"
                .formatted(String.join(" OR ", unwindowed), Table.NO_ARRAY, String.join(" OR ", gaps), values);
    }
}
