package dq.result;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import dq.Json;
import dq.Words;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A record that broke a rule, or could not be read.
 *
 * @param columns the columns at fault, if the fault lies in particular columns
 * @param subject the record itself
 * @param target the matching target record, if the record was changed
 * @param key the values that identify the record, if its rule has a key
 * @param values the other values that the description shows
 * @param describer makes the {@link #description}. Most records only go to a file, which does not hold it
 */
public record BadRecord(
        String reason,
        List<String> columns,
        Located subject,
        @Nullable Located target,
        List<Cell> key,
        List<Cell> values,
        Supplier<String> describer) {
    public static final String MALFORMED = "malformed";
    public static final String LATE = "late";

    /**
     * A record and its position.
     *
     * @param content a JSON object, or a malformed record's text; null unless whole records were loaded
     * @param key the Kafka key, if whole records were loaded and this one has a key
     */
    public record Located(
            Position position,
            @Nullable String content,
            @Nullable String key) {
        /** Stands between a Kafka key and its record in a table's record column. JSON cannot hold this character. */
        public static final char KEY_END = '\u0001';

        /** Returns the start of a stub, which stands in for a record of this source until it has been fetched. */
        public static String stubOf(String source) {
            return '\u0002' + source + '\u0002';
        }

        public Located with(String whole) {
            return new Located(position, whole, key);
        }

        /** Reads a table's record column. */
        public static Located of(Position position, @Nullable String cell) {
            int end = cell == null ? -1 : cell.lastIndexOf(KEY_END);
            return cell == null || end < 0
                    ? new Located(position, cell, null)
                    : new Located(position, cell.substring(end + 1), cell.substring(0, end));
        }
    }

    /** A column's value, and in a changed record the target's value as well. */
    public record Cell(
            String column, @Nullable String value, @Nullable String target) {
        /** Returns the cell as in "id=4". */
        @Override
        public String toString() {
            return column + "=" + Words.bare(value);
        }

        /** Returns the cell as in {@code name: "Apple" → "Pear"}. */
        public String asChange() {
            return column + ": " + Words.change(value, target);
        }
    }

    /** Creates a record that has no key and no partner. */
    public static BadRecord of(
            String reason, List<String> columns, Located subject, List<Cell> values, String description) {
        return new BadRecord(reason, columns, subject, null, List.of(), values, () -> description);
    }

    public static BadRecord malformed(Position position, String text, String cause) {
        return of(MALFORMED, List.of(), new Located(position, text, null), List.of(), cause);
    }

    public BadRecord withRecords(UnaryOperator<Located> replaced) {
        return new BadRecord(
                reason,
                columns,
                replaced.apply(subject),
                target == null ? null : replaced.apply(target),
                key,
                values,
                describer);
    }

    /** Returns a human-readable description on one line. It quotes no value but those of the two lists. */
    public String description() {
        return describer.get();
    }

    /** Returns this record with a plain description, for when the measure's own quotes values that are masked. */
    public BadRecord describedByItsCells() {
        return new BadRecord(reason, columns, subject, target, key, values, this::plainDescription);
    }

    private String plainDescription() {
        Stream<String> cells = Stream.concat(
                key.stream().map(Cell::toString),
                values.stream().limit(4).map(cell -> reason.equals("changed") ? cell.asChange() : cell.toString()));
        return Stream.concat(Stream.of(subject.position().toString()), cells)
                .collect(joining("  ", "", "  (" + reason + ")"));
    }

    /** Returns this record as one line of a bad-records file. */
    public String toJson() {
        return Json.text(this::writeTo);
    }

    public void writeTo(JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("reason", reason);
        if (!columns.isEmpty()) {
            ResultJson.writeStrings(json, "columns", columns);
        }
        writePosition(json, "position", subject.position());
        if (subject.key() != null) {
            json.writeStringField("key", subject.key());
        }
        if (!key.isEmpty()) {
            ResultJson.writeStrings(
                    json, "keyColumns", key.stream().map(Cell::column).toList());
        }
        if (reason.equals(MALFORMED)) {
            json.writeStringField("cause", description());
            json.writeStringField("text", subject.content());
        } else {
            writeRecord(json, "record", subject);
        }
        if (target != null) {
            writeRecord(json, "target", target);
            writePosition(json, "targetPosition", target.position());
        }
        json.writeEndObject();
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
