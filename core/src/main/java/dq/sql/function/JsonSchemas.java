package dq.sql.function;

import static dq.sql.type.SqlType.Plain.BOOLEAN;
import static dq.sql.type.SqlType.Plain.STRING;
import static dq.sql.type.SqlType.Plain.VOID;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dq.Json;
import dq.Spelling;
import dq.Words;
import dq.sql.analyze.NestedAccess;
import dq.sql.parse.InvalidSqlException;
import dq.sql.parse.Literals;
import dq.sql.type.SqlType;
import dq.sql.type.SqlType.Decimal;
import dq.sql.type.TypedExpr;
import dq.value.ColumnType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Implements {@code from_json}: parses a schema in Spark's DDL, and keeps only the JSON values that fit it. */
final class JsonSchemas {
    private static final Pattern MEMBER = Pattern.compile("(?s)\\s*(?:`([^`]+)`|(\\w+))\\s*[:\\s]\\s*(.+)");
    private static final TextCache<SqlType> SCHEMAS = new TextCache<>(JsonSchemas::schema);

    private record Shape(Map<String, SqlType> members) implements SqlType.Struct {
        @Override
        public List<String> names() {
            return List.copyOf(members.keySet());
        }

        @Override
        public Optional<Map.Entry<String, SqlType.Stored>> member(String name) {
            return Optional.of(members.entrySet().stream()
                    .filter(member -> member.getKey().equalsIgnoreCase(name))
                    .findFirst()
                    .map(member -> Map.<String, SqlType.Stored>entry(member.getKey(), new Conformed(member.getValue())))
                    .orElseThrow(() -> new InvalidSqlException(
                            "from_json's schema has no " + Words.quoted(name) + Spelling.hint(name, names()))));
        }
    }

    private record Conformed(SqlType type) implements SqlType.Stored {
        @Override
        public TypedExpr read(String text) {
            TypedExpr value = TypedExpr.raw(STRING, text);
            return type instanceof SqlType.Array array
                    ? NestedAccess.elements(value, new Conformed(array.element()))
                    : value.as(type);
        }

        @Override
        public @Nullable ColumnType declared() {
            return null;
        }
    }

    private JsonSchemas() {}

    static TypedExpr call(TypedExpr text, String schema) {
        return new Conformed(SCHEMAS.of(schema))
                .read(JavaUdf.FROM_JSON
                        .call(STRING, text, TypedExpr.text(schema))
                        .sql());
    }

    private static SqlType schema(String ddl) {
        SqlType type = ddl.matches("(?is)\\s*(struct|array|map)\\s*<.*") ? type(ddl) : members(ddl);
        if (!(type instanceof Shape)) {
            throw InvalidSqlException.unsupported("from_json with a schema that is no struct");
        }
        return type;
    }

    private static SqlType type(String ddl) {
        Matcher nested =
                Pattern.compile("(?is)\\s*(struct|array)\\s*<(.*)>\\s*").matcher(ddl);
        if (nested.matches()) {
            return nested.group(1).equalsIgnoreCase("array")
                    ? new SqlType.Array(type(nested.group(2)))
                    : members(nested.group(2));
        }
        SqlType type = Literals.type(ddl);
        if (type.temporal() || type instanceof Decimal) {
            throw InvalidSqlException.unsupported(type.label() + " in from_json (read it as a string, and cast that)");
        }
        return type;
    }

    private static SqlType members(String ddl) {
        Map<String, SqlType> members = new LinkedHashMap<>();
        int depth = 0;
        int start = 0;
        for (int i = 0; i <= ddl.length(); i++) {
            char c = i < ddl.length() ? ddl.charAt(i) : ',';
            depth += c == '<' || c == '(' ? 1 : c == '>' || c == ')' ? -1 : 0;
            if (c == ',' && (depth == 0 || i == ddl.length())) {
                Matcher member = MEMBER.matcher(ddl.substring(start, i));
                if (!member.matches()) {
                    throw InvalidSqlException.unsupported("the schema " + Words.quoted(ddl));
                }
                members.put(member.group(1) != null ? member.group(1) : member.group(2), type(member.group(3)));
                start = i + 1;
            }
        }
        return new Shape(members);
    }

    /** Keeps the values that fit the schema. Blank text gives null, and any other non-object a struct of nulls. */
    static @Nullable String conform(String text, String schema) {
        try (JsonParser json = JsonPaths.FACTORY.createParser(text)) {
            return json.nextToken() == null
                    ? null
                    : Objects.requireNonNullElse(conform(json, SCHEMAS.of(schema)), "{}");
        } catch (IOException malformed) {
            return "{}";
        }
    }

    private static @Nullable String conform(JsonParser json, SqlType type) throws IOException {
        JsonToken token = json.currentToken();
        if (token == JsonToken.START_OBJECT && type instanceof Shape shape) {
            Map<String, String> found = new LinkedHashMap<>();
            while (json.nextValue() != JsonToken.END_OBJECT) {
                String name = json.currentName();
                String value = conform(json, shape.members().getOrDefault(name, VOID));
                found.compute(name, (key, earlier) -> value == null ? null : quoted(key) + ":" + value);
            }
            return "{" + String.join(",", found.values()) + "}";
        }
        if (token == JsonToken.START_ARRAY && type instanceof SqlType.Array array) {
            List<String> items = new ArrayList<>();
            boolean fits = true;
            while (json.nextToken() != JsonToken.END_ARRAY) {
                boolean absent = json.currentToken() == JsonToken.VALUE_NULL;
                String item = conform(json, array.element());
                fits &= absent || item != null;
                items.add(String.valueOf(item));
            }
            return fits ? "[" + String.join(",", items) + "]" : null;
        }
        if (type == STRING && token != JsonToken.VALUE_NULL) {
            return quoted(token.isScalarValue() ? json.getText() : JsonPaths.copy(json));
        }
        boolean fits = (type == BOOLEAN && token.isBoolean())
                || (type.floating() && token.isNumeric())
                || (type.integral()
                        && token == JsonToken.VALUE_NUMBER_INT
                        && json.getBigIntegerValue().bitLength() < type.bits());
        json.skipChildren();
        return fits ? json.getText() : null;
    }

    private static String quoted(String text) {
        return Json.text(json -> json.writeString(text));
    }
}
