package dq.http;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dq.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * An Elasticsearch response. A bulk request returns 200 even if its item is rejected, so the item's status is used.
 *
 * @param ofItem whether the status is that of a bulk request's item
 * @param reason the error's type and reason, and those of its causes; empty if the body has none
 */
public record IndexResponse(int status, boolean ofItem, String reason) {
    public static IndexResponse read(Endpoint.Reply reply) {
        int status = reply.status();
        boolean ofItem = false;
        List<String> reasons = new ArrayList<>();
        try (JsonParser json = Json.FACTORY.createParser(reply.body())) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                String place = json.getParsingContext().pathAsPointer().toString();
                if (token == JsonToken.VALUE_NUMBER_INT && place.equals("/items/0/index/status")) {
                    status = json.getIntValue();
                    ofItem = true;
                } else if (token == JsonToken.VALUE_STRING
                        && place.matches("(/items/0/index)?/error((/caused_by)*/(type|reason))?|/message")) {
                    reasons.add(json.getText());
                }
            }
        } catch (IOException notJson) {
            // The body may be a proxy's error page. The status alone is enough then.
        }
        return new IndexResponse(status, ofItem, String.join(": ", reasons));
    }

    public boolean isSuccess() {
        return status / 100 == 2;
    }

    /** Returns the reason to retry, if the request or its item was rejected only temporarily. */
    public static Optional<String> busy(Endpoint.Reply reply) {
        return Optional.of(read(reply))
                .filter(answer -> answer.status == 429 || answer.status >= 500)
                .map(IndexResponse::describe);
    }

    public String describe() {
        return "status " + status + (reason.isEmpty() ? "" : ", " + reason);
    }
}
