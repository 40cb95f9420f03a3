package dq.sql;

import static dq.sql.SqlType.Plain.BIGINT;
import static dq.sql.SqlType.Plain.BOOLEAN;
import static dq.sql.SqlType.Plain.DATE;
import static dq.sql.SqlType.Plain.DOUBLE;
import static dq.sql.SqlType.Plain.STRING;

import dq.engine.Column;
import dq.engine.Content;
import dq.engine.Dialect;
import dq.engine.Table;
import dq.sql.SqlType.Decimal;
import dq.value.ColumnType;
import dq.value.StoredType;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The values of a source's column, or of a path into one. They have the type that the source declares, or else the one
 * that is inferred from all its rows, whatever {@code where} leaves of them.
 */
record SourceValues(
        Translation translation,
        Table table,
        String path,
        Texts texts,
        @Nullable ColumnType declared,
        StoredType stored,
        Content content)
        implements SqlType.Stored {
    /** The objects in a source. */
    record Members(SourceValues of) implements SqlType.Struct {
        @Override
        public List<String> names() {
            return of.translation.inference.memberNames(of.texts);
        }

        @Override
        public Optional<Map.Entry<String, SqlType.Stored>> member(String name) {
            Optional<String> key = Names.find(name, names());
            if (key.isEmpty()) {
                // This throws unless the source may lack it.
                Column unused = of.table.column(of.translation.column(of.path + "." + name));
            }
            return key.map(found -> Map.entry(found, of.inner("." + found, of.texts.member(found))));
        }
    }

    static SourceValues of(Translation translation, Table table, Column column) {
        Table whole = TableView.underlying(table);
        return new SourceValues(
                translation,
                whole,
                column.path(),
                Texts.of(
                        withoutJsonNull(column.sql(), column.stored()),
                        whole.relation(),
                        translation.inference.engine.dialect().nesting()),
                declaredFor(column),
                column.stored(),
                column.content());
    }

    /** SQL has only one null, so JSON's null in a JSON column is that one. */
    private static String withoutJsonNull(String text, StoredType stored) {
        return stored == StoredType.Scalar.JSON ? "nullif(" + text + ", 'null')" : text;
    }

    /** Whether the source's own schema calls it text, so that "1.10" and "1.1" are two values even if SQL takes them for numbers. */
    boolean isStoredText() {
        return declared == null && stored == StoredType.Scalar.TEXT;
    }

    /** SQL has no type for JSON, so such a column is typed by its values like an undeclared one. */
    private static @Nullable ColumnType declaredFor(Column column) {
        return column.type() == ColumnType.Simple.JSON ? null : column.type();
    }

    /** A column that its source lacks. */
    static Typed absent(Column column) {
        ColumnType type = declaredFor(column);
        return type == null ? Typed.NULL : Typed.nullOf(typeOf(type));
    }

    /** The members of objects by their names, or the elements of arrays under the empty name. */
    Map<String, SourceValues> parts(InferredTypes.Kind kind) {
        if (kind == InferredTypes.Kind.ARRAY) {
            return Map.of("", inner("[*]", texts.elements()));
        }
        Map<String, SourceValues> members = new LinkedHashMap<>();
        translation
                .inference
                .memberNames(texts)
                .forEach(name -> members.put(name, inner("." + name, texts.member(name))));
        return members;
    }

    private SourceValues inner(String step, Texts values) {
        Optional<Column> column = table.find(translation.column(path + step));
        return new SourceValues(
                translation,
                table,
                path + step,
                values,
                column.map(SourceValues::declaredFor).orElse(null),
                column.map(Column::stored).orElse(StoredType.Scalar.UNKNOWN),
                Content.UNKNOWN);
    }

    InferredTypes.Key key() {
        return new InferredTypes.Key(table.source(), table instanceof PreparedTable, path);
    }

    Dialect dialect() {
        return translation
                .inference
                .engine
                .dialect()
                .on(new Column(path, path, path, "v", declared, false, content, StoredType.Scalar.UNKNOWN, null));
    }

    @Override
    public Typed read(String text) {
        if (declared != null) {
            return asDeclared(Typed.raw(STRING, fitting(text)), declared);
        }
        Typed value = Typed.raw(STRING, withoutJsonNull(text, stored));
        return translation
                .inference
                .of(this)
                .map(finding -> asInferred(value, finding))
                .map(typed -> isStoredText() && typed.type().numeric() ? typed.spelled(value.sql()) : typed)
                .orElse(Typed.NULL);
    }

    @Override
    public String fitting(String text) {
        return declared == null || translation.inference.isPure(this, declared)
                ? text
                : "CASE WHEN %s THEN %s END".formatted(dialect().fits(text, declared), text);
    }

    private Typed asInferred(Typed text, Inference.Finding finding) {
        Typed number = finding.pure()
                ? text
                : Typed.raw(
                        STRING,
                        "CASE WHEN %s IS NOT NULL THEN %s END"
                                .formatted(dialect().number(text.sql()), text.sql()));
        return switch (finding.kind()) {
            case BIGINT -> number.as(BIGINT);
            case DECIMAL -> number.as(new Decimal(Decimal.WIDEST, 0));
            case DOUBLE -> number.as(DOUBLE);
            case BOOLEAN -> Typed.of(BOOLEAN, "CASE lower(#0) WHEN 'true' THEN true WHEN 'false' THEN false END", text);
            case ARRAY -> Nested.elements(text, inner("[*]", texts.elements())).spelled(text.sql());
            case OBJECT -> new Typed(text.sql(), new Members(this), null);
            case STRING -> text;
        };
    }

    private Typed asDeclared(Typed text, ColumnType type) {
        if (!(type instanceof ColumnType.Time time)) {
            return type == ColumnType.Simple.STRING ? text : text.as(typeOf(type));
        }
        Typed nanos = Typed.raw(BIGINT, dialect().instant(text.sql(), time.format()));
        Typed micros = Typed.of(BIGINT, "#0 // 1000", nanos).as(BIGINT);
        // A date is the start of its day in the format's zone.
        boolean local = typeOf(type) == DATE && !time.format().zone().equals(ZoneOffset.UTC);
        return Casts.cast(
                Casts.timestamp(
                        local
                                ? Callback.FROM_UTC.call(
                                        BIGINT,
                                        micros,
                                        Typed.text(time.format().zone().getId()))
                                : micros),
                typeOf(type));
    }

    private static SqlType typeOf(ColumnType type) {
        return Literals.type(type.label());
    }
}
