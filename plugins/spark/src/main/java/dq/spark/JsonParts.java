package dq.spark;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dq.Json;
import dq.value.Decimals;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Splits a JSON array or object into its values, each as the text that it would have in a column. */
public final class JsonParts {
    private JsonParts() {}

    static boolean isWhole(String text) {
        return members(text).isPresent() || elements(text).isPresent();
    }

    /** Returns an object's members, or empty if the text is not an object. A repeated name keeps its first value. */
    public static Optional<Map<String, @Nullable String>> members(String text) {
        Map<String, @Nullable String> members = new LinkedHashMap<>();
        return text.startsWith("{") && split(text, members::putIfAbsent) ? Optional.of(members) : Optional.empty();
    }

    /** Returns an array's elements, or empty if the text is not an array. */
    public static Optional<List<@Nullable String>> elements(String text) {
        List<@Nullable String> elements = new ArrayList<>();
        return text.startsWith("[") && split(text, (name, value) -> elements.add(value))
                ? Optional.of(elements)
                : Optional.empty();
    }

    private static boolean split(String text, BiConsumer<String, @Nullable String> parts) {
        try (JsonParser json = Json.FACTORY.createParser(text)) {
            json.nextToken();
            while (!json.nextValue().isStructEnd()) {
                parts.accept(json.currentName(), value(json));
            }
            return json.nextToken() == null;
        } catch (IOException notJson) {
            return false;
        }
    }

    private static @Nullable String value(JsonParser json) throws IOException {
        return switch (json.currentToken()) {
            case VALUE_NULL -> null;
            case VALUE_NUMBER_FLOAT -> Decimals.plainFraction(json.getText());
            case START_ARRAY, START_OBJECT -> compact(json);
            default -> json.getText();
        };
    }

    private static String compact(JsonParser json) throws IOException {
        java.io.StringWriter text = new java.io.StringWriter();
        try (JsonGenerator out = Json.FACTORY.createGenerator(text)) {
            out.copyCurrentEvent(json);
            for (int depth = 1; depth > 0; ) {
                JsonToken token = json.nextToken();
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
                if (token.isNumeric()) {
                    out.writeNumber(value(json));
                } else {
                    out.copyCurrentEvent(json);
                }
            }
        }
        return text.toString();
    }
}
