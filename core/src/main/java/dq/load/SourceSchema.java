package dq.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dq.engine.Column;
import dq.engine.ColumnStats;
import dq.load.parquet.ParquetFileReader;
import dq.load.schema.DistinctIntegers;
import dq.load.schema.Field;
import dq.load.schema.FieldSnapshot;
import dq.load.schema.Fields;
import dq.load.schema.Headers;
import dq.load.spool.Spool;
import dq.spi.FileInfo;
import dq.spi.ScanRequest;
import dq.value.ColumnType;
import dq.value.StoredColumn;
import dq.value.StoredType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What is known so far about a source's columns: the tree of fields, their types, and which files have them. A read
 * fills this in as it goes, and the summaries of other reads can be merged into it. Only the tree of fields is
 * thread-safe.
 */
public final class SourceSchema {
    /** The stored types under which two integers are equal only if they have the same digits. */
    private static final Set<StoredType> EXACT_INTEGERS =
            Set.of(StoredType.Scalar.NUMBER, StoredType.Scalar.TEXT, StoredType.Scalar.UNKNOWN);

    private final Fields fields;
    private final Headers headers;
    private final FileIds files = new FileIds();
    private final List<ReadSummary.SchemaEvent> events = new ArrayList<>();

    /** The top-level columns' types in the source's own schema. */
    private final Map<Field, StoredType> storedTypes = new HashMap<>();

    /** The types that apply as if the {@code types} key had declared them. */
    private final Map<Field, ColumnType> impliedTypes = new HashMap<>();

    /** Statistics on the values of the fields for which there are any. */
    private final Map<Field, ColumnStats> stats = new HashMap<>();

    private final Set<Field> unique = new HashSet<>();
    private final Map<Field, DistinctIntegers> integers = new HashMap<>();
    private final Map<Field, Column.Original> originals = new HashMap<>();
    private Set<String> hashed = Set.of();
    private boolean computed;
    private ReadSummary.@Nullable Schema declared;

    SourceSchema(ScanRequest request) {
        List<StoredColumn> metadata = request.source().metadataColumns(request.columns());
        fields = new Fields(
                request.name(),
                request.columns(),
                metadata.stream().map(StoredColumn::name).toList());
        headers = new Headers(fields);
        for (int i = 0; i < metadata.size(); i++) {
            storeAs(fields.metadataFields.get(i), metadata.get(i).type());
        }
        if (!request.source().fixedHeader().isEmpty()) {
            declare(request.source().fixedHeader(), new ReadSummary.Schema(true, ""));
        }
    }

    public Fields fields() {
        return fields;
    }

    FileIds files() {
        return files;
    }

    /** Starts the next file, and returns the fields of its partition columns. */
    List<Field> beginFile(FileInfo file) {
        events.add(new ReadSummary.SchemaEvent.File(file));
        if (!file.continued() || files.isEmpty()) {
            files.begin(file.address(), file.label());
        }
        return headers.declarePartitionColumns(List.copyOf(file.partition().keySet()));
    }

    /** Declares the columns of the current file or table, and returns their fields in order. */
    List<Field> declare(List<String> names, ReadSummary.Schema kind) {
        events.add(new ReadSummary.SchemaEvent.Header(names));
        declared = kind;
        return headers.declare(names, files.label(), files.first());
    }

    /** Returns null unless a header or a schema has named the columns. */
    ReadSummary.@Nullable Schema declared() {
        return declared;
    }

    /**
     * Records a column's stored type in the current file or table. If files disagree, the type becomes unknown. A file
     * that does not know the type, as when all its values are null, is ignored.
     */
    void storeAs(Field column, StoredType type) {
        if (type != StoredType.Scalar.UNKNOWN) {
            storedTypes.merge(column, type, (one, other) -> one.equals(other) ? one : StoredType.Scalar.UNKNOWN);
        }
        if (type == StoredType.Scalar.TIMESTAMP) {
            imply(column, ColumnType.Time.TIMESTAMP);
        }
    }

    void imply(Field column, ColumnType type) {
        impliedTypes.put(column, type);
    }

    @Nullable
    ColumnType impliedType(Field column) {
        return impliedTypes.get(column);
    }

    Map<Field, ColumnType> impliedTypes() {
        return Map.copyOf(impliedTypes);
    }

    /** Returns the stored type (the type in the source's own schema) of a column, or of a field nested in a column. */
    StoredType storedType(Field field) {
        Field parent = field.parent;
        if (parent == null || parent.parent == null) {
            return storedTypes.getOrDefault(field, StoredType.Scalar.UNKNOWN);
        }
        StoredType whole = storedType(parent);
        return whole instanceof StoredType.ListOf ? whole.element() : whole.member(field.name);
    }

    /** Copies the spool's column statistics. The spool must hold every row of the source. */
    void copyStatsFrom(Spool spool) {
        hashed = fields.hashed().stream().map(Fields.Hashed::path).collect(toSet());
        fields.root
                .tree()
                .filter(field -> field.slot != Field.NO_SLOT && !field.repeated)
                .forEach(field -> {
                    stats.put(field, spool.stats(field.slot));
                    if (spool.knownUnique(field.slot)) {
                        unique.add(field);
                    }
                    Optional.ofNullable(spool.integers(field.slot)).ifPresent(values -> integers.put(field, values));
                    if (impliedType(field) == null && EXACT_INTEGERS.contains(storedType(field))) {
                        spool.original(field).ifPresent(original -> originals.put(field, original));
                    }
                });
    }

    /** Copies what the types of Parquet files say. The files must hold every row of the source. */
    void copyStatsFrom(ParquetFileReader files, boolean inPlace) {
        computed = inPlace;
        files.describe(stats::put, inPlace ? originals::put : (field, original) -> {});
    }

    void addOriginal(Field field, Column.Original original) {
        originals.put(field, original);
    }

    Column.@Nullable Original original(Field field) {
        return originals.get(field);
    }

    Set<String> hashed() {
        return hashed;
    }

    boolean isComputed() {
        return computed;
    }

    ColumnStats stats(Field field) {
        return stats.getOrDefault(field, ColumnStats.UNKNOWN);
    }

    /** Returns whether the table's column of this name is known to have a different text in every row. */
    boolean isUnique(String column) {
        return unique.stream().anyMatch(field -> field.column().equals(column));
    }

    /** Returns the values of the table's column of this name, if they are known to be different integers. */
    Optional<DistinctIntegers> integers(String column) {
        return integers.entrySet().stream()
                .filter(own -> own.getKey().column().equals(column))
                .map(Map.Entry::getValue)
                .findAny();
    }

    /** Returns warnings about needed columns that only some of the files have. */
    List<String> differences() {
        return headers.differences();
    }

    List<ReadSummary.SchemaEvent> events() {
        return List.copyOf(events);
    }

    FieldSnapshot snapshot(Field field) {
        return new FieldSnapshot(
                field.firstId(),
                field.firstIndex(),
                field.arraySeen,
                field.isStored() ? field.column() : null,
                field.repeated,
                stats(field),
                unique.contains(field),
                integers.get(field),
                originals.get(field),
                impliedTypes.get(field),
                storedTypes.get(field),
                snapshots(field.members),
                snapshots(field.elements));
    }

    private SortedMap<String, FieldSnapshot> snapshots(Map<String, Field> children) {
        SortedMap<String, FieldSnapshot> snapshots = new TreeMap<>();
        children.forEach((name, child) -> snapshots.put(name, snapshot(child)));
        return snapshots;
    }

    /** Replays another read's files and headers. Returns the columns' fields, keyed by the names that the read used. */
    Map<String, Field> replay(ReadSummary other) {
        Map<String, Field> byName = new HashMap<>();
        for (ReadSummary.SchemaEvent event : other.events()) {
            List<String> names;
            List<Field> found;
            if (event instanceof ReadSummary.SchemaEvent.File begun) {
                names = List.copyOf(begun.file().partition().keySet());
                found = beginFile(begun.file());
            } else {
                names = ((ReadSummary.SchemaEvent.Header) event).names();
                found = declare(names, requireNonNull(other.schema()));
            }
            for (int i = 0; i < names.size(); i++) {
                byName.put(names.get(i), found.get(i));
            }
        }
        return byName;
    }

    /**
     * Merges another read's fields into this schema, and returns what that read saw of each.
     *
     * @param columns the fields that {@link #replay} found, whose names may differ in case between files
     * @param shift the number to add to that read's row ids
     * @param alone whether no other read has been merged
     */
    Map<Field, FieldSnapshot> merge(FieldSnapshot root, Map<String, Field> columns, long shift, boolean alone) {
        Map<Field, FieldSnapshot> seen = new HashMap<>();
        // In the order of the read's first record, the fields mostly get the same slots as they had there.
        root.members().entrySet().stream()
                .sorted(Comparator.comparingInt(member -> member.getValue().firstIndex()))
                .forEach(member -> merge(
                        member.getValue(),
                        Optional.ofNullable(columns.get(member.getKey()))
                                .orElseGet(() -> fields.member(fields.root, member.getKey())),
                        shift,
                        seen));
        unique.clear();
        if (alone) {
            seen.forEach((field, snapshot) -> {
                integers.put(field, new DistinctIntegers());
                if (snapshot.unique()) {
                    unique.add(field);
                }
            });
        }
        integers.entrySet()
                .removeIf(own -> Optional.ofNullable(seen.get(own.getKey()))
                        .map(FieldSnapshot::integers)
                        .filter(own.getValue()::addAll)
                        .isEmpty());
        unique.addAll(integers.keySet());
        return seen;
    }

    private void merge(FieldSnapshot snapshot, Field field, long shift, Map<Field, FieldSnapshot> seen) {
        seen.put(field, snapshot);
        // The two largest ids are not shifted. They mark a field that no record has, and a partition column.
        field.seen(snapshot.firstId() + (snapshot.firstId() >= Long.MAX_VALUE - 1 ? 0 : shift), snapshot.firstIndex());
        if (snapshot.arraySeen()) {
            field.arraySeen = true;
        }
        stats.merge(field, snapshot.stats(), ColumnStats::and);
        Optional.ofNullable(snapshot.impliedType()).ifPresent(type -> imply(field, type));
        Optional.ofNullable(snapshot.storedType()).ifPresent(type -> storeAs(field, type));
        snapshot.members().forEach((name, member) -> merge(member, fields.member(field, name), shift, seen));
        field.elements.forEach(
                (index, element) -> merge(requireNonNull(snapshot.elements().get(index)), element, shift, seen));
    }
}
