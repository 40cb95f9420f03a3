package dq.pipeline.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.UsageException;
import dq.io.Address;
import dq.pipeline.Framing;
import dq.pipeline.LineInput;
import dq.pipeline.PipelineContext;
import dq.pipeline.PipelineRecord;
import dq.result.Position;
import dq.value.JsonValue;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A source record that a list of bad records calls missing or changed.
 *
 * @param kafkaKey the key that the record had when it was measured, if it had one
 * @param keyColumns the columns that identified the record to its measure
 * @param values the record's top-level values, by their names
 */
public record ListedRecord(
        String reason,
        Position position,
        @Nullable String kafkaKey,
        List<String> keyColumns,
        Map<String, JsonValue> values) {
    private static final Set<String> LOST = Set.of("missing", "changed");

    /**
     * Reads a file that {@code --bad-records} wrote, or a sink's topic.
     *
     * @param others is told the reason of each bad record that sending again cannot mend
     */
    public static void read(
            Address list, PipelineContext context, Consumer<ListedRecord> records, Consumer<String> others) {
        Consumer<PipelineRecord> each = line -> parse(line, list).ifPresent(fields -> {
            String reason = text(fields, "reason");
            if (LOST.contains(reason)) {
                records.accept(of(reason, fields));
            } else {
                others.accept(reason);
            }
        });
        if (list instanceof Address.Topic topic) {
            new TopicScan(topic, context).all(each);
            return;
        }
        try (LineInput lines = new LineInput(list, context.stdin(), Framing.TEXT)) {
            while (!lines.ended()) {
                lines.poll().messages().forEach(each);
            }
        }
    }

    /** Returns a bad record's fields, or empty for one of the results that a sink's topic also holds. */
    private static Optional<Map<String, JsonValue>> parse(PipelineRecord line, Address list) {
        Map<String, JsonValue> fields = members(
                line.value == null
                        ? null
                        : JsonValue.parse(new String(line.value, UTF_8)).orElse(null));
        if (fields.containsKey("measures") && list instanceof Address.Topic) {
            return Optional.empty();
        }
        if (!fields.containsKey("reason") || !fields.containsKey("position")) {
            throw new UsageException(
                    list + " is no list of bad records; give a file that dq measure --bad-records wrote");
        }
        return Optional.of(fields);
    }

    private static ListedRecord of(String reason, Map<String, JsonValue> fields) {
        Map<String, JsonValue> at = members(fields.get("position"));
        Position position = at.containsKey("topic")
                ? new Position.InTopic(
                        text(at, "topic"), Math.toIntExact(number(at, "partition")), number(at, "offset"))
                : at.containsKey("table")
                        ? new Position.InTable(text(at, "table"), number(at, "row"))
                        : new Position.InFile(text(at, "file"), text(at, "file"), number(at, "row"));
        return new ListedRecord(
                reason,
                position,
                fields.containsKey("key") ? text(fields, "key") : null,
                fields.get("keyColumns") instanceof JsonValue.Elements names
                        ? names.elements().stream()
                                .map(name -> String.valueOf(name.text()))
                                .toList()
                        : List.of(),
                members(fields.get("record")));
    }

    private static Map<String, JsonValue> members(@Nullable JsonValue value) {
        return value instanceof JsonValue.Members object ? object.members() : Map.of();
    }

    private static String text(Map<String, JsonValue> fields, String name) {
        return fields.get(name) instanceof JsonValue.Scalar scalar ? String.valueOf(scalar.text()) : "";
    }

    private static long number(Map<String, JsonValue> position, String name) {
        if (!text(position, name).matches(name.equals("partition") ? "\\d{1,5}" : "\\d{1,18}")) {
            throw new UsageException(
                    "A bad record's position has no " + name + "; give the list as dq measure wrote it");
        }
        return Long.parseLong(text(position, name));
    }
}
