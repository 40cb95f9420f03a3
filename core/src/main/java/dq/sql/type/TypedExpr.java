package dq.sql.type;

import static dq.sql.type.SqlType.Plain.INT;
import static dq.sql.type.SqlType.Plain.STRING;
import static dq.sql.type.SqlType.Plain.VOID;
import static java.util.stream.Collectors.joining;

import dq.engine.Dialect;
import dq.sql.analyze.SourceValues;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An expression in DuckDB's SQL with its Spark type. The SQL never needs parentheses around it.
 *
 * @param constant a literal's value as text
 * @param json SQL for the source's original text, if this is an array or a number that the source stores as text
 */
public record TypedExpr(
        String sql,
        SqlType type,
        @Nullable String constant,
        @Nullable String json) {
    public static final TypedExpr NULL = nullOf(VOID);

    private static final Pattern PLACE = Pattern.compile("#([0-9])");

    public TypedExpr(String sql, SqlType type, @Nullable String constant) {
        this(sql, type, constant, null);
    }

    public static TypedExpr nullOf(SqlType type) {
        return new TypedExpr(Dialect.nullOf(type.physical()), type, null);
    }

    /** Fills a template, in which #0, #1, … stand for the parts. */
    public static TypedExpr of(SqlType type, String template, TypedExpr... parts) {
        return of(type, template, List.of(parts));
    }

    public static TypedExpr of(SqlType type, String template, List<TypedExpr> parts) {
        return raw(
                type,
                PLACE.matcher(template)
                        .replaceAll(place -> Matcher.quoteReplacement(
                                parts.get(Integer.parseInt(place.group(1))).sql())));
    }

    public static TypedExpr raw(SqlType type, String sql) {
        return new TypedExpr("(" + sql + ")", type, null);
    }

    public static TypedExpr literal(SqlType type, String value) {
        return new TypedExpr("CAST(" + quoted(value) + " AS " + type.physical() + ")", type, value);
    }

    public static TypedExpr text(String value) {
        return literal(STRING, value);
    }

    public static TypedExpr integer(int value) {
        return literal(INT, Integer.toString(value));
    }

    static String quoted(String value) {
        return "'" + value.replace("'", "''").replace("\0", "' || chr(0) || '") + "'";
    }

    public static String list(List<TypedExpr> values) {
        return values.stream().map(TypedExpr::sql).collect(joining(", "));
    }

    public boolean is(SqlType other) {
        return type.equals(other);
    }

    public boolean isNull() {
        return sql.equals(nullOf(type).sql());
    }

    public TypedExpr withSourceText(String text) {
        return new TypedExpr(sql, type, constant, text);
    }

    /**
     * Returns a source's object or array as JSON text, since it may really be a string that holds JSON. A number that
     * is stored as text also gives its text. Any other value is unchanged.
     */
    public TypedExpr textual() {
        return json != null ? raw(STRING, json) : type instanceof SourceValues.Members ? raw(STRING, sql) : this;
    }

    /** Returns the value for grouping and DISTINCT. A column that its source stores as text stays text. */
    public TypedExpr asKey() {
        return isStoredText() ? this : read();
    }

    public boolean isStoredText() {
        return type instanceof SourceValues values && values.isStoredText();
    }

    /** Converts a source's raw text to its declared or inferred type. Any other value is unchanged. */
    public TypedExpr read() {
        return type instanceof SqlType.Stored stored ? stored.read(sql) : this;
    }

    /** Casts by DuckDB's rules. Use it only for values on which those rules are known to agree with Spark's. */
    public TypedExpr as(SqlType other) {
        return raw(other, "try_cast(" + sql + " AS " + other.physical() + ")");
    }

    /** Maps an array's elements. The mapping must use nothing but the element. */
    public TypedExpr each(UnaryOperator<TypedExpr> mapping) {
        TypedExpr mapped = mapping.apply(new TypedExpr("item", ((SqlType.Array) type).element(), null));
        return of(new SqlType.Array(mapped.type()), "list_transform(#0, lambda item: #1)", this, mapped);
    }
}
