package dq;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The shared JSON configuration: strict RFC 8259 in UTF-8, with no length limit on strings or numbers. */
public final class Json {
    public static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private static final Pattern JARGON = Pattern.compile(
            ": (enable|was expecting \\(JSON).*|\\s*\\((for|start marker|not recognized).*|, from `[^`]*`| \\(code [^)]*\\)",
            Pattern.DOTALL);

    private Json() {}

    /** Writes one JSON value. */
    public interface Content {
        void writeTo(JsonGenerator json) throws IOException;
    }

    /** Returns the content as JSON text on one line. */
    public static String text(Content content) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = FACTORY.createGenerator(text)) {
            content.writeTo(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    /** Returns a JSON object with the given field names, whose values are strings or nulls. */
    public static String objectOf(List<String> names, @Nullable String[] values) {
        return text(json -> {
            json.writeStartObject();
            for (int i = 0; i < values.length; i++) {
                json.writeStringField(names.get(i), values[i]);
            }
            json.writeEndObject();
        });
    }

    /** Returns the parser's error message without the advice that is meant for programmers. */
    public static String errorMessage(JsonProcessingException failure) {
        return JARGON.matcher(failure.getOriginalMessage()).replaceAll("");
    }
}
