package dq.sql;

import static dq.sql.SqlType.Plain.INT;
import static dq.sql.SqlType.Plain.STRING;
import static dq.sql.SqlType.Plain.VOID;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An expression in DuckDB's SQL, which needs no parentheses around it.
 *
 * @param constant a literal's value as text
 * @param json the expression of the source's text, for an array and for a number that the source stores as text
 */
record Typed(
        String sql,
        SqlType type,
        @Nullable String constant,
        @Nullable String json) {
    static final Typed NULL = nullOf(VOID);

    private static final Pattern PLACE = Pattern.compile("#([0-9])");

    Typed(String sql, SqlType type, @Nullable String constant) {
        this(sql, type, constant, null);
    }

    static Typed nullOf(SqlType type) {
        return new Typed("CAST(NULL AS " + type.physical() + ")", type, null);
    }

    /** Fills a template, in which #0, #1, … stand for the parts. */
    static Typed of(SqlType type, String template, Typed... parts) {
        return of(type, template, List.of(parts));
    }

    static Typed of(SqlType type, String template, List<Typed> parts) {
        return raw(
                type,
                PLACE.matcher(template)
                        .replaceAll(place -> Matcher.quoteReplacement(
                                parts.get(Integer.parseInt(place.group(1))).sql())));
    }

    static Typed raw(SqlType type, String sql) {
        return new Typed("(" + sql + ")", type, null);
    }

    static Typed literal(SqlType type, String value) {
        return new Typed("CAST(" + quoted(value) + " AS " + type.physical() + ")", type, value);
    }

    static Typed text(String value) {
        return literal(STRING, value);
    }

    static Typed integer(int value) {
        return literal(INT, Integer.toString(value));
    }

    static String quoted(String value) {
        return "'" + value.replace("'", "''").replace("\0", "' || chr(0) || '") + "'";
    }

    static String list(List<Typed> values) {
        return values.stream().map(Typed::sql).collect(joining(", "));
    }

    boolean is(SqlType other) {
        return type.equals(other);
    }

    boolean isNull() {
        return sql.equals(nullOf(type).sql());
    }

    Typed spelled(String text) {
        return new Typed(sql, type, constant, text);
    }

    /** A source's object or array as its JSON text, since a string that holds JSON cannot be told from one. Else itself. */
    Typed textual() {
        return json != null ? raw(STRING, json) : type instanceof SourceValues.Members ? raw(STRING, sql) : this;
    }

    /** The value by which rows are grouped or told apart. A column that its source stores as text stays that text. */
    Typed asKey() {
        return type instanceof SourceValues values && values.isStoredText() ? this : read();
    }

    /** The value with a type that operators know. */
    Typed read() {
        return type instanceof SqlType.Stored stored ? stored.read(sql) : this;
    }

    /** Converts by DuckDB's rules, for values of which they are known to agree with Spark's. */
    Typed as(SqlType other) {
        return raw(other, "try_cast(" + sql + " AS " + other.physical() + ")");
    }

    /** Maps an array's elements. The mapping must use nothing but the element. */
    Typed each(UnaryOperator<Typed> mapping) {
        Typed mapped = mapping.apply(new Typed("item", ((SqlType.Array) type).element(), null));
        return of(new SqlType.Array(mapped.type()), "list_transform(#0, lambda item: #1)", this, mapped);
    }
}
