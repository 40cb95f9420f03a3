package dq.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dq.Address;
import dq.Spelling;
import dq.UsageException;
import dq.Words;
import dq.engine.Column;
import dq.engine.Content;
import dq.engine.Table;
import dq.result.Positions;
import dq.rule.ColumnRef;
import dq.value.ColumnType;
import dq.value.StoredType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Binds rules' column names to what a load found. */
class LoadedTable implements Table {
    private final Load load;
    private final String relation;
    private final long rows;
    private final Map<Field, ColumnType> types;

    /** The names that {@code types} declares and no record has, folded. */
    private final Map<String, ColumnType> declaredOnly = new HashMap<>();

    LoadedTable(Load load, String stored, long rows) {
        this.load = load;
        this.rows = rows;
        String nothing = load.engine.dialect().literal(null);
        String noRecord = load.fields.recordSlot == Field.NO_SLOT ? ", " + nothing + " AS " + RECORD : "";
        String withNulls = load.fields
                .root
                .tree()
                .filter(field -> field.name.equals(Field.WITH_NULLS))
                .map(field -> ", coalesce(%s, %s) AS n%s"
                        .formatted(columnOf(field), columnOf(requireNonNull(field.parent)), field.slot))
                .collect(joining());
        relation = "(SELECT *, %s AS %s%s%s FROM %s)".formatted(nothing, NOTHING, noRecord, withNulls, stored);
        types = new HashMap<>(load.impliedTypes);
        load.source.types().forEach(this::declare);
    }

    private void declare(ColumnRef column, ColumnType type) {
        Optional<Field> field = field(column);
        if (field.isPresent()) {
            types.put(field.get(), type);
            return;
        }
        // A misspelled name would leave the real column without its type.
        if (hasSchema() && !load.selection.isOptional(column) && !mayLackAnything()) {
            throw new UsageException(column.location().says(lacks(column)));
        }
        if (rows > 0 && !hasSchema()) {
            load.warn("types declares " + Words.quoted(column.name()) + ", which no record has" + nearest(column));
        }
        declaredOnly.put(Spelling.fold(column.name()), type);
    }

    /** The name in the relation of a field that has a slot. */
    static String columnOf(Field field) {
        return "c" + (field.slot == Field.NO_SLOT ? field.lengthSlot : field.slot);
    }

    @Override
    public String source() {
        return load.source.name();
    }

    @Override
    public String relation() {
        return relation;
    }

    @Override
    public long rows() {
        return rows;
    }

    @Override
    public boolean hasSchema() {
        return load.schemaNote != null;
    }

    @Override
    public boolean hasTimes() {
        return load.source.address() instanceof Address.Topic;
    }

    @Override
    public boolean knownUnique(String expression) {
        return load.unique.stream().anyMatch(field -> columnOf(field).equals(expression));
    }

    @Override
    public boolean toleratesMisfits() {
        return load.source.infer == Source.Infer.MOST;
    }

    @Override
    public List<String> names() {
        return load.fields.root.seenMembers().stream().map(field -> field.name).toList();
    }

    @Override
    public List<Column> columns() {
        return load.fields.root.seenMembers().stream()
                .map(field -> bind(field.name, field))
                .toList();
    }

    @Override
    public Optional<Column> find(ColumnRef column) {
        return field(column).map(field -> bind(column.name(), field));
    }

    private Optional<Field> field(ColumnRef column) {
        List<Field> found = FieldLookup.find(load.fields.root, column.name());
        if (found.size() > 1) {
            throw new UsageException(column.location()
                    .says(Words.quoted(column.name()) + " could mean "
                            + found.stream()
                                    .map(field -> Words.quoted(field.path))
                                    .sorted()
                                    .collect(joining(" or "))
                            + " in " + source() + "; spell it exactly"));
        }
        return found.stream()
                .filter(field -> field.slot != Field.NO_SLOT || field.lengthSlot != Field.NO_SLOT)
                .findFirst()
                .or(() -> load.fields.onRequest.stream()
                        .filter(field -> field.name.equals(column.name()))
                        .findAny());
    }

    private Column bind(String name, Field field) {
        Field withNulls = field.members.get(Field.WITH_NULLS);
        ColumnType undeclared = load.source.infer == Source.Infer.NONE ? ColumnType.Simple.STRING : null;
        return new Column(
                name,
                field.path,
                field.topLevel().name,
                columnOf(field),
                types.getOrDefault(field, undeclared),
                field.repeated,
                load.contents.getOrDefault(field, Content.UNKNOWN),
                storedType(field),
                withNulls == null ? columnOf(field) : "n" + withNulls.slot);
    }

    private StoredType storedType(Field field) {
        Field parent = field.parent;
        if (parent == null || parent.parent == null) {
            return load.storedTypes.getOrDefault(field, StoredType.Scalar.UNKNOWN);
        }
        StoredType whole = storedType(parent);
        return whole instanceof StoredType.ListOf ? whole.element() : whole.member(field.name);
    }

    @Override
    public Column column(ColumnRef column) {
        return find(column).orElseGet(() -> {
            String folded = Spelling.fold(column.name());
            if (!mayLackAnything() && !load.selection.isOptional(column) && !declaredOnly.containsKey(folded)) {
                missing(column);
            }
            return Column.absent(column.name(), declaredOnly.get(folded));
        });
    }

    /** Answers a rule that names a column which the source should have, and lacks. */
    void missing(ColumnRef column) {
        throw new UsageException(column.location().says(lacks(column)));
    }

    /** Without a row or a flat header, nothing says which columns there should be. */
    private boolean mayLackAnything() {
        return rows == 0 && (!hasSchema() || !(load.format.delimited() || load.format == Format.TEXT));
    }

    @Override
    public String lacks(ColumnRef column) {
        List<String> known = FieldLookup.known(load.fields.root);
        String nearest = nearest(column);
        return source() + " has no column " + Words.quoted(column.name()) + nearest
                + (known.isEmpty()
                        ? ""
                        : (nearest.isEmpty() ? "; it has " : " It has ")
                                + Spelling.list(
                                        known.stream().map(Words::shortened).toList()))
                + (nearest.isEmpty() ? Objects.requireNonNullElse(load.schemaNote, "") : "");
    }

    private String nearest(ColumnRef column) {
        return Spelling.suggestion(column.name(), FieldLookup.known(load.fields.root))
                .orElse("");
    }

    @Override
    public Positions positions() {
        return load.positions();
    }
}
