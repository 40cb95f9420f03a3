package dq.sql.analyze;

import static dq.sql.type.SqlType.Plain.BIGINT;
import static dq.sql.type.SqlType.Plain.BOOLEAN;
import static dq.sql.type.SqlType.Plain.DATE;
import static dq.sql.type.SqlType.Plain.DOUBLE;
import static dq.sql.type.SqlType.Plain.STRING;

import dq.engine.Column;
import dq.engine.ColumnStats;
import dq.engine.Dialect;
import dq.engine.Table;
import dq.sql.InferredTypes;
import dq.sql.PreparedTable;
import dq.sql.TableView;
import dq.sql.function.JavaUdf;
import dq.sql.parse.Literals;
import dq.sql.parse.Names;
import dq.sql.type.Casts;
import dq.sql.type.SqlType;
import dq.sql.type.SqlType.Decimal;
import dq.sql.type.TypedExpr;
import dq.value.ColumnType;
import dq.value.StoredType;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The values of a source's column or nested field. They have the type that the source declares, or else a type that is
 * inferred from all the source's rows, including those that {@code where} filters out.
 */
public record SourceValues(
        TranslationContext translation,
        Table table,
        String path,
        ColumnTexts texts,
        @Nullable ColumnType declared,
        StoredType stored,
        ColumnStats stats)
        implements SqlType.Stored {
    /** The struct type of a source's JSON objects. */
    public record Members(SourceValues of) implements SqlType.Struct {
        @Override
        public List<String> names() {
            return of.translation.inference.memberNames(of.texts);
        }

        @Override
        public Optional<Map.Entry<String, SqlType.Stored>> member(String name) {
            Optional<String> key = Names.find(name, names());
            if (key.isEmpty()) {
                // This throws unless the source is allowed to lack the field.
                Column unused = of.table.column(of.translation.column(of.path + "." + name));
            }
            return key.map(found -> Map.entry(found, of.inner("." + found, of.texts.member(found))));
        }
    }

    public static SourceValues of(TranslationContext translation, Table table, Column column) {
        Table whole = TableView.underlying(table);
        return new SourceValues(
                translation,
                whole,
                column.path(),
                ColumnTexts.of(
                        withoutJsonNull(column.sql(), column.stored()),
                        whole.relation(),
                        translation.inference.engine.dialect().nesting()),
                declaredFor(column),
                column.stored(),
                column.stats());
    }

    /** Converts JSON's null in a JSON column to SQL's NULL, since SQL has only one null. */
    private static String withoutJsonNull(String text, StoredType stored) {
        return stored == StoredType.Scalar.JSON ? "nullif(" + text + ", 'null')" : text;
    }

    /** Returns whether the source's schema says text, so that "1.10" and "1.1" differ even if inferred as numbers. */
    public boolean isStoredText() {
        return declared == null && stored == StoredType.Scalar.TEXT;
    }

    /** Returns the declared type, or null for JSON: SQL has no such type, so the column's type is inferred. */
    private static @Nullable ColumnType declaredFor(Column column) {
        return column.type() == ColumnType.Simple.JSON ? null : column.type();
    }

    /** Returns the null value of a column that its source lacks. */
    static TypedExpr absent(Column column) {
        ColumnType type = declaredFor(column);
        return type == null ? TypedExpr.NULL : TypedExpr.nullOf(typeOf(type));
    }

    /** Returns the members of objects by name, or the elements of arrays under the empty name. */
    public Map<String, SourceValues> parts(InferredTypes.Kind kind) {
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

    private SourceValues inner(String step, ColumnTexts values) {
        Optional<Column> column = table.find(translation.column(path + step));
        return new SourceValues(
                translation,
                table,
                path + step,
                values,
                column.map(SourceValues::declaredFor).orElse(null),
                column.map(Column::stored).orElse(StoredType.Scalar.UNKNOWN),
                ColumnStats.UNKNOWN);
    }

    InferredTypes.Key key() {
        return new InferredTypes.Key(table.source(), table instanceof PreparedTable, path);
    }

    Dialect dialect() {
        return translation
                .inference
                .engine
                .dialect()
                .on(new Column(path, path, path, "v", declared, false, stats, StoredType.Scalar.UNKNOWN, null, null));
    }

    @Override
    public TypedExpr read(String text) {
        if (declared != null) {
            return asDeclared(TypedExpr.raw(STRING, fitting(text)), declared);
        }
        TypedExpr value = TypedExpr.raw(STRING, withoutJsonNull(text, stored));
        return translation
                .inference
                .of(this)
                .map(inferred -> asInferred(value, inferred))
                .map(typed -> isStoredText() && typed.type().numeric() ? typed.withSourceText(value.sql()) : typed)
                .orElse(TypedExpr.NULL);
    }

    @Override
    public String fitting(String text) {
        return declared == null || translation.inference.allValuesFit(this, declared)
                ? text
                : "CASE WHEN %s THEN %s END".formatted(dialect().fits(text, declared), text);
    }

    private TypedExpr asInferred(TypedExpr text, TypeInference.InferredType inferred) {
        TypedExpr number = inferred.pure()
                ? text
                : TypedExpr.raw(
                        STRING,
                        "CASE WHEN %s IS NOT NULL THEN %s END"
                                .formatted(dialect().number(text.sql()), text.sql()));
        return switch (inferred.kind()) {
            case BIGINT -> number.as(BIGINT);
            case DECIMAL -> number.as(new Decimal(Decimal.MAX_PRECISION, 0));
            case DOUBLE -> number.as(DOUBLE);
            case BOOLEAN ->
                TypedExpr.of(BOOLEAN, "CASE lower(#0) WHEN 'true' THEN true WHEN 'false' THEN false END", text);
            case ARRAY ->
                NestedAccess.elements(text, inner("[*]", texts.elements())).withSourceText(text.sql());
            case OBJECT -> new TypedExpr(text.sql(), new Members(this), null);
            case STRING -> text;
        };
    }

    private TypedExpr asDeclared(TypedExpr text, ColumnType type) {
        if (!(type instanceof ColumnType.Time time)) {
            return type == ColumnType.Simple.STRING ? text : text.as(typeOf(type));
        }
        TypedExpr nanos = TypedExpr.raw(BIGINT, dialect().instant(text.sql(), time.format()));
        TypedExpr micros = TypedExpr.of(BIGINT, "#0 // 1000", nanos).as(BIGINT);
        // A date is the start of its day in the format's zone.
        boolean local = typeOf(type) == DATE && !time.format().zone().equals(ZoneOffset.UTC);
        return Casts.cast(
                Casts.timestamp(
                        local
                                ? JavaUdf.FROM_UTC.call(
                                        BIGINT,
                                        micros,
                                        TypedExpr.text(time.format().zone().getId()))
                                : micros),
                typeOf(type));
    }

    private static SqlType typeOf(ColumnType type) {
        return Literals.type(type.label());
    }
}
