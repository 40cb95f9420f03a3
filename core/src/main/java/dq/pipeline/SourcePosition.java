package dq.pipeline;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import dq.Json;
import dq.RunException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * The position from which an input resumes. It is stored as flat JSON, whose {@code version} rises when its meaning
 * changes.
 */
public sealed interface SourcePosition {
    int VERSION = 1;

    String json();

    /**
     * A position in a topic.
     *
     * @param next the next offset to read in each partition
     * @param notes each partition's {@link dq.pipeline.transform.TransformCounts#note}, left by a Flink worker
     */
    record Offsets(String topicId, Map<Integer, Long> next, Map<Integer, String> notes) implements SourcePosition {
        private static final String PARTITION = "partition-";
        private static final String NOTE = "note-";

        public Offsets(String topicId, Map<Integer, Long> next) {
            this(topicId, next, Map.of());
        }

        public Offsets after(int partition, long offset, String note) {
            Offsets moved = new Offsets(topicId, new HashMap<>(next), new HashMap<>(notes));
            moved.next.put(partition, offset);
            moved.notes.put(partition, note);
            return moved;
        }

        @Override
        public String json() {
            return Json.text(json -> {
                json.writeStartObject();
                json.writeNumberField("version", VERSION);
                json.writeStringField("topic-id", topicId);
                for (Map.Entry<Integer, Long> offset : new TreeMap<>(next).entrySet()) {
                    json.writeNumberField(PARTITION + offset.getKey(), offset.getValue());
                }
                for (Map.Entry<Integer, String> note : new TreeMap<>(notes).entrySet()) {
                    json.writeStringField(NOTE + note.getKey(), note.getValue());
                }
                json.writeEndObject();
            });
        }

        private static Offsets of(Map<String, String> fields) {
            Map<Integer, Long> next = new HashMap<>();
            Map<Integer, String> notes = new HashMap<>();
            fields.forEach((name, value) -> {
                if (name.startsWith(PARTITION)) {
                    next.put(Integer.valueOf(name.substring(PARTITION.length())), Long.valueOf(value));
                } else if (name.startsWith(NOTE)) {
                    notes.put(Integer.valueOf(name.substring(NOTE.length())), value);
                }
            });
            return new Offsets(requireNonNull(fields.get("topic-id")), next, notes);
        }
    }

    /**
     * A position in a log file, which may since have been renamed, copied or compressed. With offset 0 it identifies no
     * file, and means the position before every file that was modified later than {@code modified}.
     *
     * @param inode the key by which the file system identifies the file
     * @param firstLine a checksum of the file's first line
     * @param checksum a checksum of the file's first bytes and of the bytes just before the offset
     * @param modified the file's modification time, in epoch microseconds
     */
    record FilePosition(String inode, long offset, long firstLine, long checksum, long modified)
            implements SourcePosition {
        public static FilePosition after(long modified) {
            return new FilePosition("", 0, 0, 0, modified);
        }

        @Override
        public String json() {
            return Json.text(json -> {
                json.writeStartObject();
                json.writeNumberField("version", VERSION);
                json.writeStringField("inode", inode);
                json.writeNumberField("offset", offset);
                json.writeNumberField("first-line", firstLine);
                json.writeNumberField("checksum", checksum);
                json.writeNumberField("modified", modified);
                json.writeEndObject();
            });
        }

        private static FilePosition of(Map<String, String> fields) {
            return new FilePosition(
                    fields.getOrDefault("inode", ""),
                    Long.parseUnsignedLong(fields.getOrDefault("offset", "")),
                    Long.parseLong(fields.getOrDefault("first-line", "")),
                    Long.parseLong(fields.getOrDefault("checksum", "")),
                    Long.parseLong(fields.getOrDefault("modified", "")));
        }
    }

    /**
     * Parses the text that {@link #json} wrote.
     *
     * @param where the place where the position is stored, for error messages
     * @param remedy tells the user how to start again without the position
     */
    static <T extends SourcePosition> T parse(String text, Class<T> type, Object where, String remedy) {
        Map<String, String> fields = new HashMap<>();
        try (JsonParser json = Json.FACTORY.createParser(text)) {
            json.nextToken();
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                json.nextToken();
                fields.put(name, json.getText());
                json.skipChildren();
            }
            int version = Integer.parseInt(fields.getOrDefault("version", ""));
            if (version != VERSION) {
                throw new RunException(
                        "The position in %s has format %s, and this dq reads format %s. Upgrade dq, or %s"
                                .formatted(where, version, VERSION, remedy));
            }
            return type.cast(fields.containsKey("topic-id") ? Offsets.of(fields) : FilePosition.of(fields));
        } catch (IOException | NumberFormatException | ClassCastException e) {
            throw new RunException("The position in " + where + " is damaged; " + remedy, e);
        }
    }
}
