package dq.sql.function;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dq.Words;
import dq.sql.parse.InvalidSqlException;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Implements {@code get_json_object}, for paths made of member names and array indexes. */
final class JsonPaths {
    /** Creates parsers that are as lenient as Spark's. */
    static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .build();

    private static final Pattern STEP =
            Pattern.compile("\\.([^.\\[*\\s][^.\\[]*)|\\['([^'?*\\s][^'?]*)'\\]|\\[([0-9]{1,9})\\]");
    private static final TextCache<List<Step>> PATHS = new TextCache<>(JsonPaths::steps);

    /** One step of a path: a member's name, or an array index if the name is null. */
    private record Step(@Nullable String name, int index) {}

    private JsonPaths() {}

    private static List<Step> steps(String path) {
        if (!path.matches("\\$(?:" + STEP + ")*")) {
            throw InvalidSqlException.unsupported("the JSON path " + Words.quoted(path));
        }
        return STEP.matcher(path)
                .results()
                .map(step -> step.group(3) != null
                        ? new Step(null, Integer.parseInt(step.group(3)))
                        : new Step(step.group(1) != null ? step.group(1) : step.group(2), -1))
                .toList();
    }

    static @Nullable String extract(String text, String path) {
        List<Step> steps = PATHS.of(path);
        try (JsonParser json = FACTORY.createParser(text)) {
            return json.nextToken() == null ? null : follow(json, steps);
        } catch (IOException malformed) {
            return null;
        }
    }

    /** Follows the path. It reads the current value to its end, so that malformed JSON after the match is noticed. */
    private static @Nullable String follow(JsonParser json, List<Step> steps) throws IOException {
        if (steps.isEmpty()) {
            return json.currentToken() == JsonToken.VALUE_STRING ? json.getText() : copy(json);
        }
        Step step = steps.get(0);
        if (json.currentToken() != (step.name() == null ? JsonToken.START_ARRAY : JsonToken.START_OBJECT)) {
            json.skipChildren();
            return null;
        }
        String found = null;
        for (int i = 0; !json.nextValue().isStructEnd(); i++) {
            boolean wanted = step.name() == null
                    ? i == step.index()
                    : step.name().equals(json.currentName()) && json.currentToken() != JsonToken.VALUE_NULL;
            if (wanted && found == null) {
                found = follow(json, steps.subList(1, steps.size()));
            } else {
                json.skipChildren();
            }
        }
        return found;
    }

    static String copy(JsonParser json) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(text)) {
            out.copyCurrentStructure(json);
        }
        return text.toString();
    }
}
