package dq.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dq.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A parsed JSON value. It is used for the fields that a path reaches into or that are compared as a whole. */
public sealed interface JsonValue {
    /** A string, number or boolean, held as its text. The text is null for JSON's null. */
    record Scalar(@Nullable String text, JsonToken token) implements JsonValue {}

    record Members(Map<String, JsonValue> members) implements JsonValue {}

    record Elements(List<JsonValue> elements) implements JsonValue {}

    /** Parses the text, or returns empty if it is not exactly one JSON value. */
    static Optional<JsonValue> parse(String text) {
        try (JsonParser json = Json.FACTORY.createParser(text)) {
            return json.nextToken() == null ? Optional.empty() : lastOf(json);
        } catch (IOException notJson) {
            return Optional.empty();
        }
    }

    private static Optional<JsonValue> lastOf(JsonParser json) throws IOException {
        JsonValue value = read(json);
        return json.nextToken() == null ? Optional.of(value) : Optional.empty();
    }

    /** Reads the value whose first token the parser is on. A fraction keeps every digit. */
    static JsonValue read(JsonParser json) throws IOException {
        JsonToken token = json.currentToken();
        if (token == JsonToken.START_OBJECT) {
            Map<String, JsonValue> members = new TreeMap<>();
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                json.nextToken();
                members.put(name, read(json));
            }
            return new Members(members);
        }
        if (token == JsonToken.START_ARRAY) {
            List<JsonValue> elements = new ArrayList<>();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                elements.add(read(json));
            }
            return new Elements(elements);
        }
        if (token == JsonToken.VALUE_NULL) {
            return new Scalar(null, token);
        }
        return new Scalar(
                token == JsonToken.VALUE_NUMBER_FLOAT ? Decimals.plainFraction(json.getText()) : json.getText(), token);
    }

    /**
     * Returns the value's text. Equal objects and arrays have the same text: members are sorted, null members are left
     * out like absent ones, and 1.0 is written as 1.
     */
    default @Nullable String text() {
        StringBuilder text = new StringBuilder();
        write(this, member -> !member.isNull(), text);
        return text.toString();
    }

    /** Returns the value as JSON, spelled as in {@link #text} but with null members kept. */
    default String withNulls() {
        StringBuilder text = new StringBuilder();
        write(this, member -> true, text);
        return text.toString();
    }

    default boolean isNull() {
        return this instanceof Scalar scalar && scalar.text() == null;
    }

    /** Returns whether any object in this value has a null member. */
    default boolean hasNullMember() {
        Collection<JsonValue> parts = this instanceof Members object
                ? object.members().values()
                : this instanceof Elements array ? array.elements() : List.of();
        for (JsonValue part : parts) {
            if ((this instanceof Members && part.isNull()) || part.hasNullMember()) {
                return true;
            }
        }
        return false;
    }

    private static void write(JsonValue value, Predicate<JsonValue> kept, StringBuilder out) {
        if (value instanceof Members object) {
            out.append('{');
            int empty = out.length();
            object.members().forEach((name, member) -> {
                if (kept.test(member)) {
                    writeString(name, out.append(out.length() > empty ? "," : ""));
                    write(member, kept, out.append(':'));
                }
            });
            out.append('}');
        } else if (value instanceof Elements array) {
            out.append('[');
            for (int i = 0; i < array.elements().size(); i++) {
                write(array.elements().get(i), kept, out.append(i > 0 ? "," : ""));
            }
            out.append(']');
        } else if (value instanceof Scalar scalar) {
            String text = String.valueOf(scalar.text());
            if (scalar.token() == JsonToken.VALUE_STRING) {
                writeString(text, out);
            } else {
                String whole = text.endsWith(".0") ? text.substring(0, text.length() - 2) : text;
                out.append(whole.equals("-0") ? "0" : whole);
            }
        }
    }

    private static void writeString(String text, StringBuilder out) {
        JsonStringEncoder.getInstance().quoteAsString(text, out.append('"'));
        out.append('"');
    }
}
