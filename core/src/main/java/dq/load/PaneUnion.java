package dq.load;

import static java.util.Objects.requireNonNull;

import dq.engine.Column;
import dq.engine.Dialect;
import dq.engine.Table;
import dq.load.schema.DistinctIntegers;
import dq.load.schema.Field;
import dq.load.schema.FieldSnapshot;
import dq.load.schema.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Combines a window's panes into one relation. A pane is a time slice of a topic that no window boundary cuts. Each
 * pane is loaded separately and finds its own fields in its own order, so the columns must be aligned.
 */
final class PaneUnion {
    private static final int MAX_UNION_WIDTH = 32;

    private record Part(String from, Map<Field, FieldSnapshot> own, boolean margin) {}

    private final SourceLoader loader;
    private final Fields fields;
    private final Dialect dialect;
    private final List<Part> parts = new ArrayList<>();

    /** Creates an empty union. The fields of each added pane are merged into the given loader. */
    PaneUnion(SourceLoader loader, Dialect dialect) {
        this.loader = loader;
        this.dialect = dialect;
        fields = loader.schema().fields();
    }

    /** Adds one of the window's own panes. */
    void add(LoadedSource pane) {
        parts.add(new Part(pane.stored(), loader.merge(pane.summary()).fields(), false));
    }

    /** Adds the pane's rows that meet the condition to the margin. */
    void addToMargin(LoadedSource pane, String condition) {
        parts.add(new Part(
                pane.stored() + " WHERE " + condition,
                loader.merge(pane.summary()).fields(),
                true));
    }

    /** Returns whether the margin's panes are known to have none of these integers in the column. */
    boolean marginLacks(String column, DistinctIntegers values) {
        return parts.stream()
                .filter(Part::margin)
                .allMatch(part -> part.own().entrySet().stream()
                        .filter(field -> field.getKey().column().equals(column))
                        .map(field -> field.getValue().integers())
                        .anyMatch(own -> own != null && !own.intersects(values)));
    }

    /**
     * Returns the relation. Its columns have the same names with or without the margin. A field that every pane also has
     * as integers gets such a column too.
     */
    String relation(boolean withMargin) {
        List<Field> stored = fields.root.tree().filter(Field::isStored).toList();
        List<Field> typed = stored.stream()
                .filter(field -> !parts.isEmpty() && parts.stream().allMatch(part -> original(field, part) != null))
                .toList();
        typed.forEach(field -> loader.schema().addOriginal(field, field.asIntegers()));
        String nothing = "(SELECT CAST(0 AS BIGINT) AS %s, CAST(0 AS BIGINT) AS %s, '' AS %s, %s AS %s) WHERE false"
                .formatted(Table.ID, Table.TIME, Table.RECORD, dialect.nesting().list(List.of()), Table.NAMES);
        List<Part> chosen =
                parts.stream().filter(part -> withMargin || !part.margin()).toList();
        if (chosen.size() == 1 && isAligned(stored, chosen.get(0))) {
            return "(SELECT *, %s AS %s FROM %s)"
                    .formatted(
                            chosen.get(0).margin(), Table.MARGIN, chosen.get(0).from());
        }
        return of((chosen.isEmpty() ? List.of(new Part(nothing, Map.of(), false)) : chosen)
                .stream().map(part -> select(stored, typed, part)).toList());
    }

    /** Returns whether a pane already has every column under its final name. Naming them takes longer to plan. */
    private boolean isAligned(List<Field> stored, Part part) {
        return fields.timeSlot != Field.NO_SLOT
                && stored.stream().allMatch(field -> value(field, part.own()).equals(field.column()));
    }

    private static Column.@Nullable Original original(Field field, Part part) {
        FieldSnapshot own = part.own().get(field);
        return own == null ? null : own.original();
    }

    /** Returns the union of the queries. A long union is nested, because DuckDB plans a flat one in quadratic time. */
    static String of(List<String> selects) {
        if (selects.size() <= MAX_UNION_WIDTH) {
            return "(" + String.join(" UNION ALL ", selects) + ")";
        }
        List<String> groups = new ArrayList<>();
        for (int start = 0; start < selects.size(); start += MAX_UNION_WIDTH) {
            groups.add(
                    "SELECT * FROM " + of(selects.subList(start, Math.min(start + MAX_UNION_WIDTH, selects.size()))));
        }
        return of(groups);
    }

    private String select(List<Field> stored, List<Field> typed, Part part) {
        List<String> columns = new ArrayList<>(List.of(
                Table.ID,
                (fields.timeSlot == Field.NO_SLOT ? Dialect.nullOf("BIGINT") + " AS " : "") + Table.TIME,
                part.margin() + " AS " + Table.MARGIN));
        if (fields.recordSlot != Field.NO_SLOT) {
            columns.add(Table.RECORD);
        }
        if (fields.namesSlot != Field.NO_SLOT) {
            columns.add(Table.NAMES);
        }
        stored.forEach(field -> columns.add(value(field, part.own()) + " AS " + field.column()));
        typed.forEach(field -> columns.add(Optional.ofNullable(original(field, part))
                        .map(Column.Original::sql)
                        .orElse(Dialect.nullOf("BIGINT"))
                + " AS " + field.asIntegers().sql()));
        return "SELECT " + String.join(", ", columns) + " FROM " + part.from();
    }

    /**
     * Returns SQL for a field's value in one pane. If the pane never saw a field under {@code [*]}, the field is null
     * in every element, and an empty array stays empty.
     */
    private String value(Field field, Map<Field, FieldSnapshot> own) {
        Field nearest = field.nearestAmong(own.keySet());
        if (nearest == null) {
            return field.repeated ? dialect.nesting().list(List.of(dialect.literal(null))) : dialect.literal(null);
        }
        String column = requireNonNull(requireNonNull(own.get(nearest)).column());
        return nearest.equals(field)
                ? column
                : dialect.nesting()
                        .map(column, item -> "CASE WHEN %1$s = %2$s THEN %1$s END".formatted(item, Table.NO_ARRAY));
    }
}
