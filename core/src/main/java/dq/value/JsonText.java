package dq.value;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dq.Json;
import java.io.IOException;

/** A value that is JSON already, as in a {@code jsonb} column. Text that does not parse stays a string. */
public record JsonText(String text) {
    void writeTo(JsonGenerator json) throws IOException {
        if (isValid()) {
            json.writeRawValue(text);
        } else {
            json.writeString(text);
        }
    }

    private boolean isValid() throws IOException {
        try (JsonParser parser = Json.FACTORY.createParser(text)) {
            return parser.nextToken() != null && parser.skipChildren().nextToken() == null;
        } catch (JsonProcessingException e) {
            return false;
        }
    }
}
