package dq.config;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dq.Json;
import dq.UsageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Turns JSON into nodes. YAML's parser would refuse tabs and some escapes that JSON allows. */
final class JsonNodes {
    private final IntFunction<Location> lines;

    JsonNodes(IntFunction<Location> lines) {
        this.lines = lines;
    }

    Node read(String text) {
        try (JsonParser json = Json.FACTORY.createParser(text)) {
            Node root = json.nextToken() == null ? new Node.Empty(lines.apply(1)) : convert(json);
            if (json.nextToken() != null) {
                throw new UsageException(at(json).says("not valid JSON: there is more after the closing bracket"));
            }
            return root;
        } catch (JsonProcessingException e) {
            int line = e.getLocation() == null ? 0 : e.getLocation().getLineNr();
            throw new UsageException(lines.apply(line).says("not valid JSON: " + Json.errorMessage(e)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Node convert(JsonParser json) throws IOException {
        Location location = at(json);
        if (json.hasToken(JsonToken.START_OBJECT)) {
            List<Node.Entry> entries = new ArrayList<>();
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                Location keyLocation = at(json);
                json.nextToken();
                entries.add(new Node.Entry(key, keyLocation, convert(json)));
            }
            return new Node.Mapping(entries, location);
        }
        if (json.hasToken(JsonToken.START_ARRAY)) {
            List<Node> items = new ArrayList<>();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                items.add(convert(json));
            }
            return new Node.Sequence(items, location);
        }
        return json.hasToken(JsonToken.VALUE_NULL)
                ? new Node.Empty(location)
                : new Node.Scalar(json.getText(), location);
    }

    private Location at(JsonParser json) {
        return lines.apply(json.currentTokenLocation().getLineNr());
    }
}
