package dq.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dq.Spelling;
import dq.UsageException;
import dq.Words;
import dq.config.ColumnRef;
import dq.engine.ChangeColumns;
import dq.engine.Column;
import dq.engine.Dialect;
import dq.engine.Projection;
import dq.engine.Table;
import dq.load.schema.Field;
import dq.load.schema.FieldLookup;
import dq.load.schema.Fields;
import dq.result.BadRecord;
import dq.result.Positions;
import dq.spi.ScanRequest;
import dq.value.ColumnType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The table of a loaded source. It binds the column names in rules to the fields that the load found. */
class LoadedTable implements Table {
    private final ScanRequest request;
    private final SourceSchema schema;
    private final Fields fields;
    private final Positions positions;
    private final String relation;
    private final long rows;

    /** Whether there is a row that does not stand for a delete. */
    private final boolean hasValues;

    private final Map<Field, ColumnType> types;
    private final Map<String, String> lacking = new HashMap<>();

    /** The declared types of the columns that no record has, by case-folded name. */
    private final Map<String, ColumnType> declaredOnly = new HashMap<>();

    LoadedTable(
            ScanRequest request, SourceLoader loader, Dialect dialect, String stored, long rows, boolean hasValues) {
        this.request = request;
        schema = loader.schema();
        positions = loader.positions();
        this.hasValues = hasValues;
        fields = schema.fields();
        this.rows = rows;
        String nothing = dialect.literal(null);
        String noRecord = fields.recordSlot == Field.NO_SLOT ? ", " + nothing + " AS " + RECORD : "";
        String withNulls = fields.root
                .tree()
                .filter(field -> field.name.equals(Field.WITH_NULLS))
                .map(field -> ", coalesce(%s, %s) AS n%s"
                        .formatted(field.column(), requireNonNull(field.parent).column(), field.slot))
                .collect(joining());
        String all = fields.metadataFields.stream()
                .filter(field -> field.name.equals(ChangeColumns.SHOWN_KEY))
                .findAny()
                .map(key -> "* EXCEPT (%1$s), coalesce(%2$s || chr(%3$s), '') || %1$s AS %1$s"
                        .formatted(RECORD, key.column(), (int) BadRecord.Located.KEY_END))
                .orElse(
                        request.columns().has(Projection.Extra.RECORDS_LATER)
                                ? "* EXCEPT (%1$s), %2$s || %1$s AS %1$s"
                                        .formatted(RECORD, dialect.literal(BadRecord.Located.stubOf(request.name())))
                                : "*");
        relation = "(SELECT %s, %s AS %s%s%s FROM %s)".formatted(all, nothing, NOTHING, noRecord, withNulls, stored);
        types = new HashMap<>(schema.impliedTypes());
        request.types().forEach(this::declare);
    }

    private void declare(ColumnRef column, ColumnType type) {
        Optional<Field> field = field(column);
        if (field.isPresent()) {
            types.put(field.get(), type.forStored(schema.storedType(field.get())));
            return;
        }
        // Report the unknown name, because a misspelling would leave the real column without its type.
        if (hasSchema() && !request.columns().isOptional(column) && !hasUnknownColumns()) {
            throw new UsageException(column.location().says(missingColumnMessage(column)));
        }
        if (hasValues && !hasSchema()) {
            request.warn("types declares " + Words.quoted(column.name()) + ", which no record has" + nearest(column));
        }
        declaredOnly.put(Spelling.fold(column.name()), type);
    }

    @Override
    public String source() {
        return request.name();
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
        return schema.declared() != null;
    }

    @Override
    public boolean hasTimes() {
        return request.source().hasTimestamps();
    }

    @Override
    public boolean knownUnique(String expression) {
        return schema.isUnique(expression);
    }

    @Override
    public Set<String> hashed() {
        return schema.hashed();
    }

    @Override
    public boolean isComputed() {
        return schema.isComputed();
    }

    @Override
    public boolean toleratesMismatches() {
        return request.inference() == ScanRequest.Inference.MOST;
    }

    @Override
    public List<String> names() {
        return fields.root.seenMembers().stream().map(field -> field.name).toList();
    }

    @Override
    public List<Column> columns() {
        return fields.root.seenMembers().stream()
                .map(field -> bind(field.name, field))
                .toList();
    }

    @Override
    public Optional<Column> find(ColumnRef column) {
        return field(column).map(field -> bind(column.name(), field));
    }

    private Optional<Field> field(ColumnRef column) {
        List<Field> found = FieldLookup.find(fields.root, column.name());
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
                .or(() -> fields.metadataFields.stream()
                        .filter(field -> field.name.equals(column.name()))
                        .findAny());
    }

    private Column bind(String name, Field field) {
        Field withNulls = field.members.get(Field.WITH_NULLS);
        ColumnType undeclared = request.inference() == ScanRequest.Inference.NONE ? ColumnType.Simple.STRING : null;
        ColumnType type = types.getOrDefault(field, undeclared);
        // A type from the rule file changes which values are equal.
        boolean asStored = Objects.equals(type, schema.impliedType(field));
        return new Column(
                name,
                field.path,
                field.topLevel().name,
                field.column(),
                type,
                field.repeated,
                schema.stats(field),
                schema.storedType(field),
                withNulls == null ? field.column() : "n" + withNulls.slot,
                asStored ? schema.original(field) : null);
    }

    @Override
    public Column column(ColumnRef column) {
        return find(column).orElseGet(() -> {
            String folded = Spelling.fold(column.name());
            if (!hasUnknownColumns() && !request.columns().isOptional(column) && !declaredOnly.containsKey(folded)) {
                missing(column);
            }
            return Column.absent(column.name(), declaredOnly.get(folded));
        });
    }

    /** Handles a rule that names a column which the source should have but lacks. */
    void missing(ColumnRef column) {
        String message = column.location().says(missingColumnMessage(column));
        if (hasSchema() || !request.columns().has(Projection.Extra.PARTIAL)) {
            throw new UsageException(message);
        }
        lacking.put(column.name(), message);
    }

    @Override
    public Map<String, String> lackingColumns() {
        return lacking;
    }

    /** Returns whether the source's columns are unknown, because it has neither a row nor a flat header. */
    private boolean hasUnknownColumns() {
        ReadSummary.Schema declared = schema.declared();
        return !hasValues && (declared == null || !declared.flat());
    }

    @Override
    public String missingColumnMessage(ColumnRef column) {
        List<String> known = FieldLookup.known(fields.root);
        String nearest = nearest(column);
        return source() + " has no column " + Words.quoted(column.name()) + nearest
                + (known.isEmpty()
                        ? ""
                        : (nearest.isEmpty() ? "; it has " : " It has ")
                                + Spelling.list(
                                        known.stream().map(Words::shortened).toList()))
                + (nearest.isEmpty()
                        ? Optional.ofNullable(schema.declared())
                                .map(ReadSummary.Schema::advice)
                                .orElse("")
                        : "");
    }

    private String nearest(ColumnRef column) {
        return Spelling.suggestion(column.name(), FieldLookup.known(fields.root))
                .orElse("");
    }

    @Override
    public Positions positions() {
        return positions;
    }
}
