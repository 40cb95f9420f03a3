package dq.result;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import dq.Json;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record that broke a rule, or could not be read.
 *
 * @param columns the columns at fault, if the fault lies in particular columns
 * @param subject the record itself
 * @param target the matching target record, if the record was changed
 * @param description a human-readable description on one line
 */
public record BadRecord(
        String reason,
        List<String> columns,
        Located subject,
        @Nullable Located target,
        String description) {
    public static final String MALFORMED = "malformed";
    public static final String LATE = "late";

    /**
     * A record and its position.
     *
     * @param content a JSON object, or a malformed record's text; null unless whole records were loaded
     */
    public record Located(Position position, @Nullable String content) {}

    public static BadRecord malformed(Position position, String text, String cause) {
        return new BadRecord(MALFORMED, List.of(), new Located(position, text), null, cause);
    }

    /** Returns this record as one line of a bad-records file. */
    public String toJson() {
        return Json.text(json -> {
            json.writeStartObject();
            json.writeStringField("reason", reason);
            if (!columns.isEmpty()) {
                ResultJson.writeStrings(json, "columns", columns);
            }
            writePosition(json, "position", subject.position());
            if (reason.equals(MALFORMED)) {
                json.writeStringField("cause", description);
                json.writeStringField("text", subject.content());
            } else {
                writeRecord(json, "record", subject);
            }
            if (target != null) {
                writeRecord(json, "target", target);
                writePosition(json, "targetPosition", target.position());
            }
            json.writeEndObject();
        });
    }

    private static void writeRecord(JsonGenerator json, String name, Located record) throws IOException {
        json.writeFieldName(name);
        // In valid JSON a line break can only be white space between tokens.
        json.writeRawValue(requireNonNull(record.content()).replace('\n', ' ').replace('\r', ' '));
    }

    private static void writePosition(JsonGenerator json, String name, Position position) throws IOException {
        json.writeObjectFieldStart(name);
        if (position instanceof Position.InFile file) {
            json.writeStringField("file", file.file());
            json.writeNumberField("row", file.row());
        } else if (position instanceof Position.InTable table) {
            json.writeStringField("table", table.table());
            json.writeNumberField("row", table.row());
        } else if (position instanceof Position.InTopic topic) {
            json.writeStringField("topic", topic.topic());
            json.writeNumberField("partition", topic.partition());
            json.writeNumberField("offset", topic.offset());
        }
        json.writeEndObject();
    }
}
