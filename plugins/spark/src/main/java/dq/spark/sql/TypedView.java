package dq.spark.sql;

import static java.util.Objects.requireNonNull;

import dq.Spelling;
import dq.engine.Column;
import dq.engine.Table;
import dq.sql.InferredTypes;
import dq.sql.analyze.SourceValues;
import dq.sql.analyze.TranslationContext;
import dq.sql.parse.Names;
import dq.sql.parse.References;
import dq.value.ColumnType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A table with typed columns, as a rule's SQL sees it on Spark. The embedded engine resolves each name while it
 * translates the SQL. Spark instead analyses the whole query, and this view is adjusted after each error it reports.
 */
public final class TypedView {
    /**
     * A column of the view.
     *
     * @param text the column's name in the table's relation
     * @param starred whether {@code *} includes it, which is false for a Kafka key or a missing column
     */
    public record Slot(String text, ColumnShape shape, boolean starred) {}

    private final Table table;
    private final EagerTypeInference eagerTypeInference;
    private final TranslationContext translation;
    private final Set<String> paths;
    private final Set<String> words;
    private final Map<String, Column> columns = new LinkedHashMap<>();
    private final Set<String> starred = new HashSet<>();

    /** The columns selected only by a {@code *}. Their types are not inferred unless the SQL uses their values. */
    private final Set<String> unread = new HashSet<>();

    /** The case-folded names of arrays and objects to expose as JSON text, and of nulls to expose as arrays. */
    private final Set<String> respelled = new HashSet<>();

    /** The paths that are missing from the table and allowed to be, with their declared types. */
    private final Map<String, Optional<ColumnType>> absent = new LinkedHashMap<>();

    TypedView(
            Table table,
            References references,
            Set<String> words,
            EagerTypeInference eagerTypeInference,
            TranslationContext translation) {
        this.table = table;
        this.words = words;
        this.eagerTypeInference = eagerTypeInference;
        this.translation = translation;
        paths = references.paths();
        if (references.takesAll()) {
            table.columns().forEach(column -> columns.put(column.path(), column));
            starred.addAll(columns.keySet());
            unread.addAll(starred);
        }
        for (String path : paths) {
            table.find(translation.column(path))
                    .filter(column -> column.path().equals(column.root()))
                    .ifPresent(column -> {
                        columns.putIfAbsent(column.path(), column);
                        unread.remove(column.path());
                    });
        }
    }

    public Table table() {
        return table;
    }

    /** Returns the view's current columns. */
    public List<Slot> slots() {
        List<Slot> slots = new ArrayList<>();
        columns.forEach((path, column) -> slots.add(new Slot(
                column.sql(),
                unread.contains(path) && column.type() == null
                        ? ColumnShape.of(path, InferredTypes.Kind.STRING)
                        : shape(unread.contains(path) ? path : path.strip(), values(column)),
                starred.contains(path))));
        lacking("").forEach(shape -> slots.add(new Slot(Table.NOTHING, shape, false)));
        return slots;
    }

    private SourceValues values(Column column) {
        return SourceValues.of(translation, table, column);
    }

    private ColumnShape shape(String name, SourceValues values) {
        if (values.declared() != null) {
            return new ColumnShape(name, values.declared(), null, List.of());
        }
        InferredTypes.Kind kind = eagerTypeInference.kind(values).orElse(null);
        if (kind == null) {
            return nothing(name, values.path());
        }
        ColumnShape flat = ColumnShape.of(name, kind);
        if (!flat.isNested()) {
            return flat;
        }
        if (respelled.contains(Spelling.fold(name))) {
            return ColumnShape.of(name, InferredTypes.Kind.STRING);
        }
        List<ColumnShape> parts = new ArrayList<>();
        values.parts(kind).forEach((part, inner) -> parts.add(shape(part, inner)));
        if (kind == InferredTypes.Kind.OBJECT) {
            parts.addAll(lacking(values.path() + "."));
        }
        return new ColumnShape(name, null, kind, parts);
    }

    /** Returns the shape that the SQL needs for a value that is always null. */
    private ColumnShape nothing(String name, String path) {
        List<ColumnShape> members = lacking(path + ".");
        if (!members.isEmpty()) {
            return new ColumnShape(name, null, InferredTypes.Kind.OBJECT, members);
        }
        return respelled.contains(Spelling.fold(name))
                ? new ColumnShape(name, null, InferredTypes.Kind.ARRAY, List.of(nothing("", path + "[*]")))
                : new ColumnShape(
                        name, absent.getOrDefault(path, Optional.empty()).orElse(null), null, List.of());
    }

    /** Returns the members directly under a path prefix that no record has. */
    private List<ColumnShape> lacking(String start) {
        return absent.keySet().stream()
                .filter(path ->
                        path.startsWith(start) && path.substring(start.length()).matches("[^.\\[]+"))
                .map(path -> nothing(path.substring(start.length()), path))
                .toList();
    }

    /**
     * Adds a null column for a name that Spark cannot resolve, and returns whether the view changed.
     *
     * @throws UsageException if the table does not allow that column to be missing
     */
    boolean addMissingColumn(List<String> parts) {
        Column column = table.column(translation.column(String.join(".", parts)));
        if (column.present() || absent.containsKey(String.join(".", parts))) {
            return false;
        }
        for (int length = 1; length <= parts.size(); length++) {
            absent.putIfAbsent(
                    String.join(".", parts.subList(0, length)),
                    Optional.ofNullable(length == parts.size() ? column.type() : null));
        }
        return true;
    }

    /** Adds a null member to objects whose members are exactly {@code others}, and returns whether the view changed. */
    boolean addMissingMember(String name, Set<String> others) {
        List<String> owners = new ArrayList<>();
        slots().forEach(slot -> owners(slot.shape(), slot.shape().name(), others, owners));
        // If several objects have the same members, prefer those that the SQL names together with this member.
        List<String> spelled = owners.stream()
                .filter(owner -> paths.stream().anyMatch(path -> Names.same(path, owner + "." + name)))
                .toList();
        boolean added = false;
        for (String owner : spelled.isEmpty() ? owners : spelled) {
            String path = owner + "." + name;
            added |= absent.putIfAbsent(
                            path,
                            Optional.ofNullable(
                                    table.column(translation.column(path)).type()))
                    == null;
        }
        return added;
    }

    private void owners(ColumnShape shape, String path, Set<String> members, List<String> found) {
        boolean array = shape.kind() == InferredTypes.Kind.ARRAY;
        if (!array
                && shape.declared() == null
                && (shape.kind() == null || shape.isNested())
                && shape.parts().stream()
                        .map(ColumnShape::name)
                        .collect(Collectors.toSet())
                        .equals(members)
                && words.contains(
                        Spelling.fold(path.replaceFirst("(?s).*\\.", "").replace("[*]", "")))) {
            found.add(path);
        }
        shape.parts().forEach(part -> owners(part, path + (array ? "[*]" : "." + part.name()), members, found));
    }

    /** Retypes a named array or object as JSON text, or a null as an array, and returns whether the view changed. */
    boolean retype(String name) {
        return slots().stream().anyMatch(slot -> hasOtherForm(slot.shape(), name))
                && respelled.add(Spelling.fold(name));
    }

    private static boolean hasOtherForm(ColumnShape shape, String name) {
        return (Names.same(shape.name(), name)
                        && shape.declared() == null
                        && (shape.kind() == null || shape.isNested()))
                || shape.parts().stream().anyMatch(part -> hasOtherForm(part, name));
    }

    /** Records that the SQL uses a column's values, and returns whether their type still has to be inferred. */
    public boolean read(Slot slot) {
        return column(slot)
                .filter(column -> unread.remove(column.path()) && column.type() == null)
                .isPresent();
    }

    /** Warns about values that become null in SQL, both in the column and in the members that the SQL names. */
    public void warn(Slot slot) {
        column(slot).ifPresent(column -> warn(slot.shape(), values(column)));
    }

    private void warn(ColumnShape shape, SourceValues values) {
        eagerTypeInference.warn(values);
        if (shape.isNested() && eagerTypeInference.kind(values).isPresent()) {
            values.parts(requireNonNull(shape.kind()))
                    .forEach((name, inner) -> shape.parts().stream()
                            .filter(part ->
                                    part.name().equals(name) && (name.isEmpty() || words.contains(Spelling.fold(name))))
                            .forEach(part -> warn(part, inner)));
        }
    }

    private Optional<Column> column(Slot slot) {
        return columns.values().stream()
                .filter(column -> column.sql().equals(slot.text()))
                .findAny();
    }

    /** Adopts the column order of {@code first} if both tables have the same columns, as JSON fields are unordered. */
    void alignWith(TypedView first) {
        if (starred.equals(first.starred) && !(table.hasSchema() && first.table.hasSchema())) {
            Map<String, Column> own = new LinkedHashMap<>(columns);
            columns.clear();
            first.columns.keySet().stream()
                    .filter(own::containsKey)
                    .forEach(path -> columns.put(path, requireNonNull(own.get(path))));
            columns.putAll(own);
        }
    }
}
