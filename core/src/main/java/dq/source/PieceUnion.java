package dq.source;

import static java.util.Objects.requireNonNull;

import dq.engine.Content;
import dq.engine.Dialect;
import dq.engine.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Lines up pieces that each discovered their own fields, in their own order, as one relation. */
final class PieceUnion {
    private static final int WIDEST = 32;

    private record Part(Piece piece, Map<Field, Field> own, String margin, String condition) {}

    private final Fields fields;
    private final Dialect dialect;
    private final Map<Field, Content> contents;
    private final Set<Field> unique;
    private final List<Part> parts = new ArrayList<>();

    /** The fields of each piece that is added are entered in this load. */
    PieceUnion(Load load) {
        fields = load.fields;
        dialect = load.engine.dialect();
        contents = load.contents;
        unique = load.unique;
    }

    /** Adds the piece's rows that meet the condition. */
    void add(Piece piece, String margin, String condition) {
        Map<Field, Field> own = new HashMap<>();
        merge(piece.fields.root, fields.root, own);
        own.forEach(
                (field, its) -> contents.merge(field, piece.contents.getOrDefault(its, Content.UNKNOWN), Content::and));
        // Two pieces may have the same texts.
        unique.clear();
        if (parts.isEmpty()) {
            own.keySet().stream()
                    .filter(field -> piece.unique.contains(own.get(field)))
                    .forEach(unique::add);
        }
        parts.add(new Part(piece, own, margin, condition));
    }

    private void merge(Field from, Field into, Map<Field, Field> own) {
        own.put(into, from);
        into.seenAs(from);
        from.members.forEach((name, member) -> merge(member, fields.member(into, name), own));
        into.elements.forEach((index, element) -> merge(requireNonNull(from.elements.get(index)), element, own));
    }

    String relation() {
        List<Field> stored = fields.root
                .tree()
                .filter(field -> field.slot != Field.NO_SLOT || field.lengthSlot != Field.NO_SLOT)
                .toList();
        List<String> selects = new ArrayList<>();
        for (Part part : parts) {
            selects.add(select(stored, part.own(), part.margin(), part.piece().stored + " WHERE " + part.condition()));
        }
        if (selects.isEmpty()) {
            selects.add(select(
                    stored,
                    Map.of(),
                    "false",
                    "(SELECT CAST(0 AS BIGINT) AS %s, CAST(0 AS BIGINT) AS %s, '' AS %s, %s AS %s) WHERE false"
                            .formatted(
                                    Table.ID,
                                    Table.TIME,
                                    Table.RECORD,
                                    dialect.nesting().list(List.of()),
                                    Table.NAMES)));
        }
        return of(selects);
    }

    /** The rows of all these queries. A long union is nested, since DuckDB plans a flat one in quadratic time. */
    static String of(List<String> selects) {
        if (selects.size() <= WIDEST) {
            return "(" + String.join(" UNION ALL ", selects) + ")";
        }
        List<String> groups = new ArrayList<>();
        for (int start = 0; start < selects.size(); start += WIDEST) {
            groups.add("SELECT * FROM " + of(selects.subList(start, Math.min(start + WIDEST, selects.size()))));
        }
        return of(groups);
    }

    private String select(List<Field> stored, Map<Field, Field> own, String margin, String from) {
        List<String> columns = new ArrayList<>(List.of(
                Table.ID,
                (fields.timeSlot == Field.NO_SLOT ? "CAST(NULL AS BIGINT) AS " : "") + Table.TIME,
                margin + " AS " + Table.MARGIN));
        if (fields.recordSlot != Field.NO_SLOT) {
            columns.add(Table.RECORD);
        }
        if (fields.namesSlot != Field.NO_SLOT) {
            columns.add(Table.NAMES);
        }
        stored.forEach(field -> columns.add(value(field, own) + " AS " + LoadedTable.columnOf(field)));
        return "SELECT " + String.join(", ", columns) + " FROM " + from;
    }

    /** Where a piece never met a field under {@code [*]}, every element lacks it, and an empty array stays empty. */
    private String value(Field field, Map<Field, Field> own) {
        Field same = own.get(field);
        if (same != null) {
            return LoadedTable.columnOf(same);
        }
        for (Field level = field.parent; level != null; level = level.parent) {
            Field array = own.get(level);
            if (array != null && array.lengthSlot != Field.NO_SLOT) {
                return dialect.nesting()
                        .map(
                                LoadedTable.columnOf(array),
                                item -> "CASE WHEN %1$s = %2$s THEN %1$s END".formatted(item, Table.NO_ARRAY));
            }
        }
        return field.repeated ? dialect.nesting().list(List.of(dialect.literal(null))) : dialect.literal(null);
    }
}
