package dq.load.parquet;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dq.Json;
import dq.ScratchFolder;
import dq.Words;
import dq.engine.Column;
import dq.engine.ColumnStats;
import dq.engine.Table;
import dq.engine.duckdb.DuckDb;
import dq.io.RecordReader;
import dq.load.schema.Field;
import dq.load.schema.Fields;
import dq.load.schema.MetadataColumns;
import dq.value.StoredColumn;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Reads Parquet files through DuckDB, which casts flat columns to text in one scan for all files of the same schema. If
 * a selected column is nested, the rows go through the JSON decoder instead, so that paths and equality mean the same
 * as for JSON. Not thread-safe.
 */
public final class ParquetFileReader {
    /** Files that are smaller on average are quicker to copy into a table than to open for each query. */
    private static final long LARGE_FILE = 1 << 20;

    private record File(String literal, long firstId, MetadataColumns partition) {}

    /** The needed columns of a file, keyed by field. Files with equal layouts are read in one scan. */
    private record Layout(Map<Field, ParquetColumn> columns, long alone) {}

    private final DuckDb database;
    private final Fields fields;
    private final ScratchFolder scratch;
    private final Map<Layout, List<File>> flat = new LinkedHashMap<>();

    private long bytes;
    private boolean temporary;

    public ParquetFileReader(DuckDb database, Fields fields, ScratchFolder scratch) {
        this.database = database;
        this.fields = fields;
        this.scratch = scratch;
    }

    /**
     * Adds a file, which must exist until the queries have run.
     *
     * @param declare declares the file's columns, and returns the fields of the needed ones by column index
     * @param json receives each row as a line of JSON, if a needed column is nested
     */
    public void add(
            Path path,
            Consumer<Set<String>> fetch,
            long firstId,
            MetadataColumns partition,
            Function<List<StoredColumn>, SortedMap<Integer, Field>> declare,
            Consumer<RecordReader> json)
            throws IOException {
        File file = new File(database.file(path), firstId, partition);
        List<ParquetColumn> stored = ParquetColumn.describe(database, file.literal(), from(List.of(file)));
        // A file column with one of these names hides DuckDB's virtual column of the same name.
        boolean hidden = stored.stream().anyMatch(column -> column.name().matches("(?i)file_row_number|file_index"));
        Map<Field, ParquetColumn> columns = new LinkedHashMap<>();
        declare.apply(stored.stream()
                        .map(column ->
                                new StoredColumn(column.name(), column.type().stored()))
                        .toList())
                .forEach((place, field) -> columns.put(field, stored.get(place)));
        fetch.accept(columns.values().stream().map(ParquetColumn::name).collect(toSet()));
        refuseWideDecimals(file, stored, columns);
        if (columns.entrySet().stream()
                .anyMatch(column ->
                        column.getKey().isSelected() && column.getValue().nested())) {
            throughJson(columns, file, json);
            return;
        }
        bytes += Files.size(path);
        temporary |= scratch.holds(path);
        flat.computeIfAbsent(new Layout(columns, hidden ? file.firstId() : 0), layout -> new ArrayList<>())
                .add(file);
    }

    /** Rejects decimals of over 38 digits. DuckDB reads them as DOUBLE, which would make different values equal. */
    private void refuseWideDecimals(File file, List<ParquetColumn> stored, Map<Field, ParquetColumn> columns)
            throws IOException {
        List<ParquetColumn> doubles = columns.entrySet().stream()
                .filter(column ->
                        column.getKey().isSelected() && column.getValue().type().hasDouble())
                .map(Map.Entry::getValue)
                .toList();
        if (doubles.isEmpty()) {
            return;
        }
        Set<String> wide = new HashSet<>();
        database.query(
                "SELECT name FROM parquet_schema(%s) WHERE precision > 38".formatted(file.literal()),
                row -> wide.add(requireNonNull(row.text(0))));
        boolean inside = !stored.stream()
                .filter(column -> !column.nested())
                .map(ParquetColumn::name)
                .toList()
                .containsAll(wide);
        for (ParquetColumn column : doubles) {
            if (column.nested() ? inside : wide.contains(column.name())) {
                throw new IOException(
                        "its column " + Words.quoted(column.name())
                                + " has decimals of over 38 digits, which cannot be read exactly; export them as text, or name the other columns in the rules");
            }
        }
    }

    public boolean isEmpty() {
        return flat.isEmpty();
    }

    /** Returns whether the files outlast the load, and are worth querying where they are. */
    public boolean suitsAView() {
        return !temporary
                && flat.size() == 1
                && flat.keySet().stream().allMatch(layout -> layout.alone() == 0)
                && bytes
                        >= LARGE_FILE
                                * flat.values().stream().mapToLong(List::size).sum();
    }

    /** Describes the columns that have one type in all files. */
    public void describe(BiConsumer<Field, ColumnStats> stats, BiConsumer<Field, Column.Original> originals) {
        typed().forEach((field, column) -> {
            stats.accept(field, column.type().stats());
            originals.accept(
                    field,
                    new Column.Original(field.originalColumn(), column.type().name()));
        });
    }

    private Map<Field, ParquetColumn> typed() {
        Map<Field, ParquetColumn> typed = new LinkedHashMap<>();
        if (flat.size() == 1) {
            flat.forEach((layout, files) -> {
                typed.putAll(layout.columns());
                files.forEach(file -> file.partition().fields().forEach(typed::remove));
            });
        }
        typed.entrySet()
                .removeIf(column -> column.getKey().slot == Field.NO_SLOT
                        || !column.getValue().type().comparesAsText());
        return typed;
    }

    /**
     * Returns queries for the rows that are not in the spool. Each leaves out the columns that its files lack.
     *
     * @param withOriginals whether to select the typed columns that {@link #describe} names too
     */
    public List<String> queries(boolean withOriginals) {
        List<String> originals = new ArrayList<>();
        if (withOriginals) {
            typed().forEach((field, column) -> originals.add(column.value() + " AS " + field.originalColumn()));
        }
        return flat.entrySet().stream()
                .map(group -> query(group.getKey(), group.getValue(), originals))
                .toList();
    }

    private String query(Layout layout, List<File> files, List<String> originals) {
        String row = layout.alone() != 0 ? "row_number() OVER () - 1" : "p.file_row_number";
        List<String> selected = new ArrayList<>(List.of("(%s + %s)::BIGINT AS %s"
                .formatted(row, byFile(files, file -> file.firstId() + "::BIGINT"), Table.ID)));
        selected.addAll(originals);
        Map<Field, String> values = new LinkedHashMap<>();
        layout.columns().forEach((field, column) -> values.put(field, column.text()));
        files.stream()
                .flatMap(file -> file.partition().fields().stream())
                .distinct()
                .forEach(field -> values.merge(
                        field,
                        byFile(files, file -> shared(file, field)),
                        (own, shared) -> "coalesce(" + own + ", " + shared + ")"));
        values.forEach((field, value) -> {
            if (field.slot != Field.NO_SLOT) {
                selected.add(value + " AS " + field.column());
            }
        });
        if (fields.recordSlot != Field.NO_SLOT) {
            selected.add(object(layout.columns()) + " AS " + Table.RECORD);
        }
        return "SELECT " + String.join(", ", selected) + " FROM " + from(files);
    }

    private String shared(File file, Field field) {
        int place = file.partition().fields().indexOf(field);
        String value = place < 0 ? null : file.partition().values().get(place);
        return value == null ? "NULL::VARCHAR" : database.dialect().literal(value);
    }

    private static String byFile(List<File> files, Function<File, String> value) {
        return files.size() == 1
                ? value.apply(files.get(0))
                : files.stream().map(value).collect(joining(", ", "[", "][p.file_index::BIGINT + 1]"));
    }

    /**
     * Returns SQL that scans the files. It matches columns by name, because files of one layout may still differ in
     * column order and in the columns that are not needed.
     */
    private static String from(List<File> files) {
        return "read_parquet([%s], hive_partitioning = false, union_by_name = %s) AS p"
                .formatted(files.stream().map(File::literal).collect(joining(", ")), files.size() > 1);
    }

    /** Returns SQL that concatenates a row's JSON. {@code json_object} would reparse each member and round decimals. */
    private String object(Map<Field, ParquetColumn> columns) {
        return columns.entrySet().stream()
                .map(column -> "%s, coalesce(%s, 'null')"
                        .formatted(
                                database.dialect()
                                        .literal(Json.text(json -> json.writeString(column.getKey().name)) + ":"),
                                column.getValue().json(database.dialect())))
                .collect(joining(", ',', ", "concat('{', ", ", '}')"));
    }

    private void throughJson(Map<Field, ParquetColumn> columns, File file, Consumer<RecordReader> json)
            throws IOException {
        Path lines = scratch.newPath("jsonl");
        database.execute(
                "COPY (SELECT j FROM (SELECT row_number() OVER () AS n, %s AS j FROM %s) ORDER BY n) TO %s (FORMAT csv, HEADER false, QUOTE '', ESCAPE '', DELIMITER '\\t')"
                        .formatted(
                                object(columns),
                                from(List.of(file)),
                                database.dialect().literal(lines.toString())));
        try (InputStream in = Files.newInputStream(lines, StandardOpenOption.DELETE_ON_CLOSE)) {
            for (RecordReader line = RecordReader.ofLines(in); line.next(); ) {
                json.accept(line);
            }
        }
    }
}
