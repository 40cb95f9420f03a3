package dq.load.parquet;

import static java.util.stream.Collectors.joining;

import dq.Json;
import dq.engine.ColumnStats;
import dq.engine.ColumnStats.Fact;
import dq.engine.Dialect;
import dq.engine.duckdb.DuckDb;
import dq.value.StoredType;
import dq.value.ValueText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The type of a Parquet column or of a part of one. It builds the SQL that converts values to the same text that they
 * would have in any other source.
 *
 * @param name the type as DuckDB spells it; for a nested type, only {@code STRUCT}, {@code LIST} or {@code MAP}
 * @param parts a struct's members by their names in the file, a list's element, or a map's key and value
 */
record ParquetType(String name, List<Map.Entry<String, ParquetType>> parts) {
    private static final String WHOLE_NUMBER = "U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|BOOLEAN";
    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\(([0-9]+), ?([0-9]+)\\)");
    private static final Set<Fact> ONE_SPELLING = Set.of(Fact.CANONICAL, Fact.VISIBLE, Fact.SCALAR);
    private static final Pattern MEMBER = Pattern.compile("(?s)(?:\"((?:[^\"]|\"\")*+)\"|(\\S+)) (.*)");

    /**
     * Parses a type as {@code DESCRIBE} prints it.
     *
     * @param restore maps DuckDB's names for a struct's members back to their names in the file
     */
    static ParquetType parse(String text, UnaryOperator<List<String>> restore) {
        if (text.endsWith("]")) {
            return new ParquetType(
                    "LIST", List.of(Map.entry("", parse(text.substring(0, text.lastIndexOf('[')), restore))));
        }
        if (text.startsWith("MAP(")) {
            return new ParquetType(
                    "MAP",
                    items(text).stream()
                            .map(item -> Map.entry("", parse(item, restore)))
                            .toList());
        }
        if (!text.startsWith("STRUCT(")) {
            return new ParquetType(text, List.of());
        }
        List<MatchResult> members = items(text).stream()
                .flatMap(item -> MEMBER.matcher(item).results())
                .toList();
        List<String> names = restore.apply(members.stream()
                .map(member -> member.group(1) == null
                        ? member.group(2)
                        : member.group(1).replace("\"\"", "\""))
                .toList());
        return new ParquetType(
                "STRUCT",
                IntStream.range(0, names.size())
                        .mapToObj(i ->
                                Map.entry(names.get(i), parse(members.get(i).group(3), restore)))
                        .toList());
    }

    /** Splits the text inside the outer parentheses at its top-level commas. */
    private static List<String> items(String text) {
        List<String> items = new ArrayList<>();
        int from = text.indexOf('(') + 1;
        int depth = 0;
        boolean quoted = false;
        for (int at = from; at < text.length(); at++) {
            char c = text.charAt(at);
            quoted ^= c == '"';
            depth += quoted ? 0 : c == '(' ? 1 : c == ')' ? -1 : 0;
            if (!quoted && (depth < 0 || (depth == 0 && c == ','))) {
                items.add(text.substring(from, at).strip());
                from = at + 1;
            }
        }
        return items;
    }

    /** Returns whether values of this type are read as JSON. */
    boolean nested() {
        return !parts.isEmpty() || name.matches("(?s)(TUPLE|UNION|VARIANT|JSON).*");
    }

    boolean hasDouble() {
        return name.equals("DOUBLE")
                || parts.stream().anyMatch(part -> part.getValue().hasDouble());
    }

    StoredType stored() {
        return switch (name) {
            case "LIST" -> new StoredType.ListOf(part(0).stored());
            case "MAP" -> StoredType.map(part(1).stored());
            case "STRUCT" -> {
                Map<String, StoredType> members = new HashMap<>();
                parts.forEach(
                        member -> members.put(member.getKey(), member.getValue().stored()));
                yield StoredType.struct(members);
            }
            default -> StoredType.named(name);
        };
    }

    /** Returns what the type says about the texts of its values. */
    ColumnStats stats() {
        Matcher decimal = DECIMAL.matcher(name);
        if (decimal.matches()) {
            int scale = Integer.parseInt(decimal.group(2));
            return new ColumnStats(
                    scale == 0 ? ONE_SPELLING : Set.of(Fact.VISIBLE, Fact.SCALAR),
                    ColumnStats.Digits.of(Integer.parseInt(decimal.group(1)) - scale, scale));
        }
        return switch (name) {
            case "TINYINT", "SMALLINT", "INTEGER" -> new ColumnStats(ONE_SPELLING, new ColumnStats.Digits(10, 0));
            case "BIGINT" -> new ColumnStats(ONE_SPELLING, new ColumnStats.Digits(19, 0));
            case "BOOLEAN", "DATE", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE" -> new ColumnStats(ONE_SPELLING, null);
            default -> ColumnStats.UNKNOWN;
        };
    }

    /** Returns whether DuckDB's own comparison of two values agrees with that of their texts. */
    boolean comparesAsText() {
        return name.equals("DOUBLE") || !stats().equals(ColumnStats.UNKNOWN);
    }

    private ParquetType part(int place) {
        return parts.get(place).getValue();
    }

    /** Returns SQL for the text of a value that is not nested. */
    String text(String value) {
        if (name.equals("FLOAT")) {
            return "CASE WHEN abs(%1$s::DOUBLE) BETWEEN %2$s AND %3$s THEN %1$s::BIGINT || '.0' ELSE %4$s END"
                    .formatted(
                            value,
                            ValueText.LEAST_WHOLE_FLOAT,
                            ValueText.GREATEST_WHOLE_FLOAT,
                            DuckDb.fractionText(value));
        }
        if (name.matches("DECIMAL\\(([0-9]+), ?\\1\\)")) {
            // With no room for a digit before the point, DuckDB writes .5.
            return "regexp_replace(%s::VARCHAR, '^(-?)\\.', '\\10.')".formatted(value);
        }
        return switch (name) {
            case "DOUBLE" -> DuckDb.fractionText(value);
            // An infinite time has no count of microseconds.
            case "TIMESTAMP WITH TIME ZONE" ->
                "coalesce(replace(make_timestamp(epoch_us(%1$s))::VARCHAR, ' ', 'T') || 'Z', %1$s::VARCHAR)"
                        .formatted(value);
            // Parquet stores no zone offsets, so the offset is always +00.
            case "TIME WITH TIME ZONE" -> "replace(%s::VARCHAR, '+00', 'Z')".formatted(value);
            // Older writers store strings as plain binary.
            case "BLOB" -> "coalesce(try(decode(%1$s)), %1$s::VARCHAR)".formatted(value);
            default ->
                name.startsWith("TIMESTAMP") ? "replace(%s::VARCHAR, ' ', 'T')".formatted(value) : value + "::VARCHAR";
        };
    }

    /** Returns SQL for a column's value as JSON text or null. A fraction is quoted, so a decimal keeps its scale. */
    String json(String value, Dialect dialect) {
        if (name.equals("JSON")) {
            // This follows the same rule as Canonical.jsonScalar.
            return "CASE WHEN json_type(%1$s) = 'NULL' OR (json_type(%1$s) = 'VARCHAR' AND json_valid(%1$s ->> '$')) THEN %2$s ELSE %3$s END"
                    .formatted(value, quoted("json(" + value + ")::VARCHAR"), inner(value, 0, dialect));
        }
        return nested() || name.matches(WHOLE_NUMBER) ? inner(value, 0, dialect) : quoted(text(value));
    }

    /** Returns SQL that concatenates a value's JSON. DuckDB's own has spaces in timestamps and decimals as doubles. */
    private String inner(String value, int depth, Dialect dialect) {
        String item = "item" + depth;
        return switch (name) {
            case "LIST" -> joined("[]", value, item, part(0).orNull(item, depth, dialect));
            case "MAP" ->
                joined(
                        "{}",
                        "map_entries(" + value + ")",
                        item,
                        quoted(part(0).text("(" + item + ").key")) + " || ':' || "
                                + part(1).orNull("(" + item + ").value", depth, dialect));
            case "STRUCT" ->
                IntStream.range(0, parts.size())
                        .mapToObj(i -> dialect.literal(Json.text(json ->
                                                json.writeString(parts.get(i).getKey())) + ":") + ", "
                                + part(i).orNull("struct_extract_at(%s, %s)".formatted(value, i + 1), depth, dialect))
                        .collect(joining(
                                ", ',', ", "CASE WHEN " + value + " IS NOT NULL THEN concat('{', ", ", '}') END"));
            case "JSON" -> "translate(%s::VARCHAR, chr(9) || chr(10) || chr(13), '   ')".formatted(value);
            case "FLOAT", "DOUBLE" ->
                "CASE WHEN isfinite(%s) THEN %s ELSE %s END".formatted(value, text(value), quoted(text(value)));
            default ->
                nested()
                        ? variant(value)
                        : name.matches(WHOLE_NUMBER + "|DECIMAL.*") ? text(value) : quoted(text(value));
        };
    }

    private String orNull(String value, int depth, Dialect dialect) {
        return "coalesce(" + inner(value, depth + 1, dialect) + ", 'null')";
    }

    private static String joined(String brackets, String list, String item, String each) {
        return "'%s' || array_to_string(list_transform(%s, lambda %s: %s), ',') || '%s'"
                .formatted(brackets.charAt(0), list, item, each, brackets.charAt(1));
    }

    private static String quoted(String text) {
        return "to_json(" + text + ")::VARCHAR";
    }

    /**
     * Returns SQL for a variant's JSON. Outside strings, DuckDB writes .5, NaN and Infinity, which JSON does not allow.
     * The SQL first marks these with chr(1) and then repairs them.
     */
    private static String variant(String value) {
        String pointed = """
                regexp_replace(%s, '("(?:[^"\\\\]|\\\\.)*"|[0-9]\\.)|(\\.)', '\\1' || chr(1) || '\\2' || chr(1), 'g')
                .replace(chr(1) || chr(1), '').replace(chr(1) || '.' || chr(1), '0.')""".formatted(quoted(value));
        return """
                regexp_replace(%s, '("(?:[^"\\\\]|\\\\.)*")|(NaN|-?Infinity)', '\\1' || chr(1) || '\\2' || chr(1), 'g')
                .replace(chr(1) || chr(1), '').replace(chr(1), '"')""".formatted(pointed);
    }
}
