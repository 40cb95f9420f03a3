package dq.connector.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dq.Json;
import dq.Spelling;
import dq.Words;
import dq.spi.RowWriter;
import dq.value.StoredColumn;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses the responses of a scroll. Documents are written exactly as indexed, so that numbers keep their digits. */
final class IndexPage {
    String scroll = "";
    long total = -1;
    int hits;

    private final RowWriter rows;
    private String body = "";

    private final List<StoredColumn> metadata;

    IndexPage(RowWriter rows, List<StoredColumn> metadata) {
        this.metadata = metadata;
        this.rows = rows;
    }

    /** Reads the next response, and fails unless every shard has answered. The scroll id is kept even on failure. */
    void read(String answer) throws IOException {
        body = answer;
        total = -1;
        hits = 0;
        try (JsonParser json = Json.FACTORY.createParser(body)) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                take(token, json);
            }
        }
        if (total < 0) {
            throw new IOException("the answer is not that of a search");
        }
    }

    private void take(JsonToken token, JsonParser json) throws IOException {
        String place = json.getParsingContext().pathAsPointer().toString();
        if (token == JsonToken.START_OBJECT && place.matches("/hits/hits/\\d+")) {
            document(json);
        } else if (token == JsonToken.VALUE_STRING && place.equals("/_scroll_id")) {
            scroll = json.getText();
        } else if (token == JsonToken.VALUE_NUMBER_INT && place.matches("/hits/total(/value)?")) {
            total = json.getLongValue();
        } else if (token == JsonToken.VALUE_TRUE && place.equals("/timed_out")) {
            throw new IOException("the search timed out, so documents would be missing");
        } else if (token == JsonToken.VALUE_NUMBER_INT && place.equals("/_shards/failed") && json.getIntValue() > 0) {
            throw new IOException(Words.count(json.getIntValue(), "shard") + " failed, so documents would be missing");
        }
    }

    private void document(JsonParser json) throws IOException {
        hits++;
        Map<String, String> about = new HashMap<>();
        String source = null;
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            JsonToken token = json.nextToken();
            int start = (int) json.currentTokenLocation().getCharOffset();
            json.skipChildren();
            if (name.equals("_source") && token == JsonToken.START_OBJECT) {
                source = body.substring(start, (int) json.currentTokenLocation().getCharOffset() + 1);
            } else if (token == JsonToken.VALUE_STRING) {
                about.put(name, json.getText());
            }
        }
        if (source == null) {
            rows.malformed(about.getOrDefault("_id", ""), "the index keeps no _source of this document");
        } else {
            rows.metadata(metadata.stream()
                    .<@Nullable String>map(column -> about.get(Spelling.fold(column.name())))
                    .toList());
            byte[] json8 = source.getBytes(UTF_8);
            rows.json(json8, 0, json8.length);
        }
    }
}
