package dq.source;

import static java.util.Objects.requireNonNull;

import dq.engine.Content;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Enters in one load what workers found in their slices, as if it had read them in order, and lines up their rows. */
final class Gathering {
    /** The name of the table. */
    final String stored;

    /** The table's rows, and the rows that were read. */
    long rows;

    long read;

    private final Load load;
    private final List<Long> shifts = new ArrayList<>();

    /** For each slice, what it saw of the load's fields. */
    private final List<Map<Field, FieldNote>> notes = new ArrayList<>();

    /** The records of the current file that earlier slices have. */
    private long recordsBefore;

    Gathering(Load load, List<Slice.Extent> extents, Workers.Stage stage) {
        this.load = load;
        List<Part.Summary> summaries = stage.summaries();
        for (Part.Summary summary : summaries) {
            enter(extents.get(summary.slice()), summary);
        }
        long malformed =
                summaries.stream().mapToLong(summary -> summary.malformed).sum();
        if (malformed > 0) {
            String rejects = stage.rejects(shifts);
            load.rejects.addAll(
                    load.engine,
                    rejects,
                    load.positions(),
                    malformed,
                    summaries.stream().mapToLong(summary -> summary.misencoded).sum());
            load.engine.drop(rejects);
        }
        if (load.format == Format.TEXT) {
            load.fields.declare(List.of("value"));
            load.schemaNote = "";
        }
        load.warnOfWhole(summaries.stream()
                .map(summary -> summary.doubts)
                .filter(doubts -> !doubts.isEmpty())
                .findFirst()
                .orElse(List.of()));
        load.engine.expectRows(rows);
        stored = table(stage, summaries);
    }

    private void enter(Slice.Extent extent, Part.Summary summary) {
        // The load lines up the names of columns that differ in case between files.
        Map<String, Field> declared = new HashMap<>();
        boolean continued = extent instanceof Slice.InFile file && file.start() > 0;
        for (Heading heading : summary.headings) {
            if (heading instanceof Heading.File file) {
                if (!continued) {
                    load.beginFile(file.address(), file.label(), file.partition());
                    recordsBefore = 0;
                }
                pair(List.copyOf(file.partition().keySet()), load.attached().fields(), declared);
            } else if (heading instanceof Heading.Columns columns) {
                pair(columns.names(), load.declare(columns.names()), declared);
            }
        }
        long shift = extent instanceof Slice.InFile || extent instanceof Slice.InTable
                ? load.firstId() - 1 + recordsBefore
                : 0;
        recordsBefore += summary.read + summary.malformed;
        shifts.add(shift);
        Map<Field, FieldNote> own = new HashMap<>();
        summary.fields
                .members()
                .forEach((name, note) -> merge(
                        note,
                        declared.computeIfAbsent(name, other -> load.fields.member(load.fields.root, name)),
                        shift,
                        own));
        notes.add(own);

        rows += summary.rows;
        read += summary.read;
        load.tombstones += summary.tombstones;
        load.timeless += summary.timeless;
        load.offsets.putAll(summary.offsets);
        load.format = summary.format;
        load.schemaNote = summary.schemaNote == null ? load.schemaNote : summary.schemaNote;
        summary.warnings.forEach(load.warnings);
    }

    private static void pair(List<String> names, List<Field> fields, Map<String, Field> into) {
        for (int i = 0; i < names.size(); i++) {
            into.put(names.get(i), fields.get(i));
        }
    }

    private void merge(FieldNote note, Field field, long shift, Map<Field, FieldNote> own) {
        own.put(field, note);
        // The last ids stand for a field that no record has, and for a folder's.
        field.seen(note.firstId() >= Long.MAX_VALUE - 1 ? note.firstId() : note.firstId() + shift, note.firstIndex());
        if (note.arraySeen()) {
            field.arraySeen = true;
        }
        load.contents.merge(field, note.content(), Content::and);
        Optional.ofNullable(note.impliedType()).ifPresent(type -> load.impliedTypes.put(field, type));
        Optional.ofNullable(note.storedType()).ifPresent(type -> load.storeAs(field, type));
        note.members().forEach((name, member) -> merge(member, load.fields.member(field, name), shift, own));
        field.elements.forEach(
                (index, element) -> merge(requireNonNull(note.elements().get(index)), element, shift, own));
    }

    private String table(Workers.Stage stage, List<Part.Summary> summaries) {
        List<Haul.Cell> fixed = Haul.fixedCells(load.fields);
        List<Field> fields = load.fields.root.tree().filter(Field::isStored).toList();
        Map<String, Block.Kind> columns = new LinkedHashMap<>();
        fixed.forEach(cell -> columns.put(cell.column(), cell.kind()));
        fields.forEach(field -> columns.put(LoadedTable.columnOf(field), Block.Kind.of(field)));
        List<Block.Placement> placements = new ArrayList<>();
        for (Part.Summary summary : summaries) {
            List<Block.Place> places = new ArrayList<>();
            fixed.forEach(cell -> places.add(new Block.Place(cell.kind(), places.size(), false)));
            fields.forEach(field -> places.add(place(field, notes.get(summary.slice()))));
            placements.add(new Block.Placement(shifts.get(summary.slice()), summary, places));
        }
        return stage.table(columns, placements);
    }

    /** As in {@link PieceUnion}: where a slice never met a field under {@code [*]}, every element lacks it. */
    private static Block.Place place(Field field, Map<Field, FieldNote> own) {
        for (Field level = field; level != null; level = level.parent) {
            FieldNote note = own.get(level);
            if (note != null && (level == field || level.lengthSlot != Field.NO_SLOT)) {
                return new Block.Place(Block.Kind.of(field), note.cell(), level != field);
            }
        }
        return new Block.Place(Block.Kind.of(field), Field.NO_SLOT, false);
    }
}
