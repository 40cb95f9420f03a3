package dq.sql.function;

import static dq.sql.type.SqlType.Plain.BIGINT;
import static dq.sql.type.SqlType.Plain.BOOLEAN;
import static dq.sql.type.SqlType.Plain.INT;
import static dq.sql.type.SqlType.Plain.STRING;
import static dq.sql.type.SqlType.Plain.VOID;
import static java.util.stream.Collectors.joining;

import dq.Words;
import dq.sql.parse.InvalidSqlException;
import dq.sql.type.Casts;
import dq.sql.type.SqlType;
import dq.sql.type.TypedExpr;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Translates Spark's string, pattern-matching and JSON functions. */
final class TextFunctions {
    private static final TypedExpr SPACE = TypedExpr.text(" ");
    private static final SqlType TEXTS = new SqlType.Array(STRING);

    private TextFunctions() {}

    static void addTo(Functions table) {
        table.add("length, len, char_length, character_length", INT, "length(#0)", STRING);
        table.add("octet_length", INT, "strlen(#0)", STRING);
        table.add("upper, ucase", 1, 1, in -> recased("upper", JavaUdf.UPPER, in.as(0, STRING)));
        table.add("lower, lcase", 1, 1, in -> recased("lower", JavaUdf.LOWER, in.as(0, STRING)));
        table.add(
                "trim, ltrim, rtrim",
                1,
                2,
                in -> TypedExpr.of(
                        STRING,
                        in.function() + "(#0, #1)",
                        in.as(in.size() - 1, STRING),
                        in.size() > 1 ? in.as(0, STRING) : SPACE));
        table.add("btrim", 1, 2, in -> TypedExpr.of(STRING, "trim(#0, #1)", in.as(0, STRING), in.or(1, SPACE)));
        table.add(
                "substring, substr",
                2,
                3,
                in -> substring(in.as(0, STRING), in.as(1, INT), in.or(2, TypedExpr.integer(Integer.MAX_VALUE))));
        table.add("left", STRING, "left(#0, CASE WHEN #1 < 0 THEN 0 ELSE #1 END)", STRING, INT);
        table.add("right", STRING, "right(#0, CASE WHEN #1 < 0 THEN 0 ELSE #1 END)", STRING, INT);
        table.add(
                "lpad, rpad",
                2,
                3,
                in -> TypedExpr.of(
                        STRING,
                        "CASE WHEN #1 <= 0 THEN left(#0 || #2, 0) WHEN #2 = '' THEN left(#0, #1) ELSE " + in.function()
                                + "(#0, #1, #2) END",
                        in.as(0, STRING),
                        in.as(1, INT),
                        in.or(2, SPACE)));
        table.add("repeat", STRING, "repeat(#0, #1)", STRING, INT);
        table.add(
                "replace",
                2,
                3,
                in -> TypedExpr.of(
                        STRING,
                        "replace(#0, #1, #2)",
                        in.as(0, STRING),
                        in.as(1, STRING),
                        in.or(2, TypedExpr.text(""))));
        table.add("translate", STRING, "translate(#0, #1, #2)", STRING, STRING, STRING);
        table.add("instr", INT, "instr(#0, #1)", STRING, STRING);
        table.add("locate, position", INT, "instr(#1, #0)", STRING, STRING);
        table.add("contains", BOOLEAN, "contains(#0, #1)", STRING, STRING);
        table.add("startswith", BOOLEAN, "starts_with(#0, #1)", STRING, STRING);
        table.add("endswith", BOOLEAN, "ends_with(#0, #1)", STRING, STRING);
        table.add("md5", 1, 1, in -> TypedExpr.of(STRING, "md5(#0)", bytes(in)));
        table.add("sha1, sha", 1, 1, in -> TypedExpr.of(STRING, "sha1(#0)", bytes(in)));
        table.add("sha2", 2, 2, in -> {
            if (in.wholeConstant(1) != 256) {
                throw InvalidSqlException.unsupported("sha2 with " + in.constant(1) + " bits");
            }
            return TypedExpr.of(STRING, "sha256(#0)", bytes(in));
        });
        table.add("concat", 1, Functions.MANY, TextFunctions::concat);
        table.add("concat_ws", 2, Functions.MANY, TextFunctions::joined);
        table.add(
                "substring_index",
                STRING,
                """
                CASE WHEN #1 = '' OR #2 = 0 THEN left(#0 || #1 || #2, 0)
                     WHEN #2 > 0 THEN %s
                     WHEN #2 < 0 THEN %s END""".formatted(
                                joinedBySecond("string_split(#0, #1)[:#2]"),
                                joinedBySecond("string_split(#0, #1)[greatest(#2, -len(string_split(#0, #1))):]")),
                STRING,
                STRING,
                INT);
        addPatterns(table);
        table.add("get_json_object", 2, 2, in -> {
            JsonPaths.extract("", in.constant(1));
            return JavaUdf.JSON_PATH.call(STRING, in.as(0, STRING), in.as(1, STRING));
        });
        table.add("from_json", 2, 2, in -> JsonSchemas.call(in.as(0, STRING), in.constant(1)));
    }

    private static void addPatterns(Functions table) {
        table.add("like", 2, 3, in -> like(in, in.as(0, STRING), in.as(1, STRING)));
        table.add(
                "ilike", 2, 3, in -> like(in, Functions.call("lower", in.get(0)), Functions.call("lower", in.get(1))));
        table.add("rlike, regexp, regexp_like", 2, 2, in -> {
            TypedExpr text = in.as(0, STRING);
            TypedExpr exact = JavaUdf.RLIKE.call(BOOLEAN, text, pattern(in));
            String pattern = in.get(1).constant();
            return pattern != null && Regexes.isPortable(pattern)
                    ? TypedExpr.of(
                            BOOLEAN,
                            "CASE WHEN regexp_full_match(#0, '[ -~]*') THEN regexp_matches(#0, #1) ELSE #2 END",
                            text,
                            pattern(in),
                            exact)
                    : exact;
        });
        table.add("regexp_extract", 2, 3, in -> JavaUdf.EXTRACT.call(STRING, in.as(0, STRING), pattern(in), group(in)));
        table.add(
                "regexp_extract_all",
                2,
                3,
                in -> JavaUdf.EXTRACT_ALL.call(TEXTS, in.as(0, STRING), pattern(in), group(in)));
        table.add(
                "regexp_replace",
                3,
                3,
                in -> JavaUdf.REPLACE.call(STRING, in.as(0, STRING), pattern(in), in.as(2, STRING)));
        table.add(
                "split",
                2,
                3,
                in -> JavaUdf.SPLIT.call(TEXTS, in.as(0, STRING), pattern(in), in.or(2, TypedExpr.integer(-1))));
    }

    private static TypedExpr pattern(Arguments in) {
        Optional.ofNullable(in.get(1).constant()).ifPresent(Regexes::of);
        return in.as(1, STRING);
    }

    private static TypedExpr group(Arguments in) {
        int group = in.size() > 2 ? in.wholeConstant(2) : 1;
        String pattern = in.get(1).constant();
        if (group < 0
                || (pattern != null && group > Regexes.of(pattern).matcher("").groupCount())) {
            throw new InvalidSqlException(
                    in.function() + " asks for group " + group + ", which its pattern lacks; 0 is the whole match");
        }
        return TypedExpr.integer(group);
    }

    private static TypedExpr like(Arguments in, TypedExpr text, TypedExpr pattern) {
        String escape = in.size() > 2 ? in.constant(2) : "\\";
        if (!escape.matches("\\p{Punct}")) {
            throw InvalidSqlException.unsupported("LIKE with the escape " + Words.quoted(escape));
        }
        String written = in.get(1).constant();
        return written != null && !written.contains(escape)
                ? TypedExpr.of(BOOLEAN, "#0 LIKE #1", text, pattern)
                : TypedExpr.of(BOOLEAN, "#0 LIKE #1 ESCAPE #2", text, pattern, TypedExpr.text(escape));
    }

    /** Changes case. Non-ASCII text goes to Java, which may map a letter to several, or by its place in the word. */
    private static TypedExpr recased(String function, JavaUdf exact, TypedExpr text) {
        return TypedExpr.of(
                STRING,
                "CASE WHEN strlen(#0) = length(#0) THEN " + function + "(#0) ELSE #1 END",
                text,
                exact.call(STRING, text));
    }

    /** Translates substring. Position 0 means 1. A negative one counts from the end, even to before the start. */
    private static TypedExpr substring(TypedExpr text, TypedExpr position, TypedExpr length) {
        TypedExpr start = TypedExpr.of(
                BIGINT,
                "CASE WHEN #1 > 0 THEN #1::BIGINT WHEN #1 = 0 THEN 1 ELSE length(#0) + #1 + 1 END",
                text,
                position);
        return TypedExpr.of(
                STRING,
                "CASE WHEN #1 + #2 IS NOT NULL THEN substring(#0, greatest(#1, 1), greatest(#1 + #2 - greatest(#1, 1), 0)) END",
                text,
                start,
                length);
    }

    private static TypedExpr bytes(Arguments in) {
        if (!in.get(0).is(STRING) && !in.get(0).is(VOID)) {
            throw new InvalidSqlException(
                    in.function() + " takes string, not " + in.get(0).type().label() + "; cast it");
        }
        return in.as(0, STRING);
    }

    private static TypedExpr concat(Arguments in) {
        if (in.values().stream().anyMatch(value -> value.type() instanceof SqlType.Array)) {
            throw InvalidSqlException.unsupported("concat of arrays");
        }
        return TypedExpr.raw(
                STRING,
                IntStream.range(0, in.size())
                        .mapToObj(i -> in.as(i, STRING).sql())
                        .collect(joining(" || ")));
    }

    /** Translates {@code concat_ws}. Nulls are left out, and an array contributes its elements. */
    private static TypedExpr joined(Arguments in) {
        List<TypedExpr> lists = IntStream.range(1, in.size())
                .mapToObj(i -> in.get(i).type() instanceof SqlType.Array
                        ? Casts.cast(in.get(i), TEXTS)
                        : TypedExpr.of(TEXTS, "[#0]", in.as(i, STRING)))
                .toList();
        return join(
                TypedExpr.raw(TEXTS, "list_concat([]::VARCHAR[], " + TypedExpr.list(lists) + ")"), in.as(0, STRING));
    }

    static TypedExpr join(TypedExpr texts, TypedExpr separator) {
        return TypedExpr.of(
                STRING,
                "CASE WHEN #0 IS NOT NULL AND #1 IS NOT NULL THEN coalesce(%s, '') END".formatted(joinedBySecond("#0")),
                texts,
                separator);
    }

    /** Joins a list's non-null strings with #1, since DuckDB's own function needs a constant separator. */
    private static String joinedBySecond(String list) {
        return "substr(array_to_string(list_transform(%s, lambda part: #1 || part), ''), length(#1) + 1)"
                .formatted(list);
    }
}
