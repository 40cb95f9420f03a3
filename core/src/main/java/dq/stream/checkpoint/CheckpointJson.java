package dq.stream.checkpoint;

import com.fasterxml.jackson.core.JsonGenerator;
import dq.Json;
import dq.RunException;
import dq.Spelling;
import dq.UsageException;
import dq.config.ConfigValue;
import dq.config.Problems;
import dq.config.Section;
import dq.engine.IdSet;
import dq.measure.accuracy.PairedRows;
import dq.result.Status;
import dq.result.StoredResult;
import dq.sql.InferredTypes;
import dq.stream.window.WindowCloser;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A checkpoint's file. Users keep these for months: a change to the format needs a new version, and a reader for the old. */
final class CheckpointJson {
    private static final int VERSION = 2;

    private CheckpointJson() {}

    static String write(Checkpoint checkpoint) {
        return Json.text(json -> {
                    json.useDefaultPrettyPrinter();
                    json.writeStartObject();
                    json.writeNumberField("version", VERSION);
                    json.writeStringField("job", checkpoint.job());
                    json.writeNumberField("window", checkpoint.window());
                    json.writeNumberField("slide", checkpoint.slide());
                    writeTime(json, "floor", checkpoint.floor());
                    writeTime(json, "reported", checkpoint.progress().reported());
                    writeTime(json, "lastAside", checkpoint.progress().lastAside());
                    writeTime(json, "waitingSince", checkpoint.waitingSince());
                    json.writeObjectFieldStart("sources");
                    for (Map.Entry<String, Checkpoint.Topic> topic :
                            checkpoint.progress().topics().entrySet()) {
                        json.writeFieldName(topic.getKey());
                        write(json, topic.getValue());
                    }
                    json.writeEndObject();
                    json.writeArrayFieldStart("claims");
                    for (Map.Entry<PairedRows.Owner, IdSet> claim :
                            checkpoint.claims().entrySet()) {
                        json.writeRawValue(Json.objectOf(List.of("measure", "target", "ids"), new String[] {
                            claim.getKey().measure(),
                            claim.getKey().target(),
                            claim.getValue().toString()
                        }));
                    }
                    json.writeEndArray();
                    write(json, checkpoint.types());
                    write(json, checkpoint.unsent());
                    json.writeEndObject();
                })
                + "\n";
    }

    private static void write(JsonGenerator json, Map<InferredTypes.Key, InferredTypes.Kind> types) throws IOException {
        json.writeArrayFieldStart("types");
        for (Map.Entry<InferredTypes.Key, InferredTypes.Kind> type : types.entrySet()) {
            json.writeStartObject();
            json.writeStringField("source", type.getKey().source());
            json.writeBooleanField("prepared", type.getKey().prepared());
            json.writeStringField("column", type.getKey().column());
            json.writeStringField("type", Spelling.fold(type.getValue().name()));
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void writeTime(JsonGenerator json, String name, long time) throws IOException {
        if (time != WindowCloser.NEVER) {
            json.writeNumberField(name, time);
        }
    }

    private static void write(JsonGenerator json, Checkpoint.Topic topic) throws IOException {
        json.writeStartObject();
        json.writeStringField("topic", topic.name());
        json.writeStringField("topicId", topic.id());
        json.writeStringField("time", topic.time());
        json.writeStringField("refused", topic.refused().toString());
        json.writeArrayFieldStart("partitions");
        for (Map.Entry<Integer, PartitionCheckpoint> partitionCheckpoint :
                topic.partitionCheckpoints().entrySet()) {
            json.writeStartObject();
            json.writeNumberField("partition", partitionCheckpoint.getKey());
            json.writeNumberField("resume", partitionCheckpoint.getValue().resume());
            json.writeNumberField("seen", partitionCheckpoint.getValue().seen());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private static void write(JsonGenerator json, Checkpoint.@Nullable Unsent unsent) throws IOException {
        if (unsent != null) {
            json.writeObjectFieldStart("unsent");
            json.writeNumberField("epoch", unsent.epoch());
            json.writeStringField("status", unsent.status().label());
            json.writeStringField("result", unsent.json());
            json.writeStringField("details", unsent.details());
            json.writeFieldName("files");
            json.writeArray(
                    unsent.files().toArray(String[]::new), 0, unsent.files().size());
            json.writeEndObject();
        }
    }

    /**
     * Reads a file's text.
     *
     * @throws RunException if it is damaged, or of a later version
     */
    static Checkpoint read(String file, String text, String remedy) {
        Problems problems = new Problems();
        try {
            Optional<Checkpoint> read = ConfigValue.ofJson(file, text, problems).section(keys -> {
                long version = number(keys, "version");
                if (version > VERSION) {
                    throw new RunException(
                            file + " has format " + version + ", from a later dq than this one; use that dq");
                }
                return Optional.of(read(keys));
            });
            problems.throwIfAny();
            return read.orElseThrow();
        } catch (UsageException e) {
            throw new RunException("The checkpoint is damaged. " + remedy + "\n" + e.getMessage(), e);
        }
    }

    private static Checkpoint read(Section keys) {
        Map<String, Checkpoint.Topic> topics = new LinkedHashMap<>();
        keys.require("sources")
                .map(ConfigValue::entries)
                .orElse(List.of())
                .forEach(entry -> entry.section(topic -> Optional.ofNullable(topics.put(entry.key(), topic(topic)))));
        Map<PairedRows.Owner, IdSet> claims = new LinkedHashMap<>();
        each(
                keys,
                "claims",
                claim -> claims.put(
                        new PairedRows.Owner(text(claim, "measure"), text(claim, "target")), ids(claim, "ids")));
        Optional<Checkpoint.Unsent> unsent = keys.get("unsent")
                .flatMap(value -> value.section(result -> Optional.of(new Checkpoint.Unsent(
                        number(result, "epoch"),
                        result.require("status")
                                .flatMap(status -> status.choice(Status.class))
                                .orElse(Status.ERROR),
                        text(result, "result"),
                        result.get("details").flatMap(ConfigValue::text).orElse(StoredResult.NO_DETAILS),
                        result.require("files").map(ConfigValue::items).orElse(List.of()).stream()
                                .flatMap(name -> name.text().stream())
                                .toList()))));
        return new Checkpoint(
                text(keys, "job"),
                number(keys, "window"),
                number(keys, "slide"),
                time(keys, "floor"),
                new Checkpoint.Progress(time(keys, "reported"), time(keys, "lastAside"), topics),
                time(keys, "waitingSince"),
                claims,
                types(keys),
                unsent.orElse(null));
    }

    /** Version 1 has none. */
    private static Map<InferredTypes.Key, InferredTypes.Kind> types(Section keys) {
        Map<InferredTypes.Key, InferredTypes.Kind> types = new LinkedHashMap<>();
        if (keys.get("types").isPresent()) {
            each(keys, "types", entry -> {
                InferredTypes.Key column =
                        new InferredTypes.Key(text(entry, "source"), entry.flag("prepared"), text(entry, "column"));
                entry.require("type")
                        .flatMap(type -> type.choice(InferredTypes.Kind.class))
                        .ifPresent(kind -> types.put(column, kind));
            });
        }
        return types;
    }

    private static Checkpoint.Topic topic(Section keys) {
        Map<Integer, PartitionCheckpoint> partitionCheckpoints = new TreeMap<>();
        each(
                keys,
                "partitions",
                mark -> partitionCheckpoints.put(
                        (int) number(mark, "partition"),
                        new PartitionCheckpoint(number(mark, "resume"), number(mark, "seen"))));
        return new Checkpoint.Topic(
                text(keys, "topic"),
                text(keys, "topicId"),
                text(keys, "time"),
                partitionCheckpoints,
                ids(keys, "refused"));
    }

    private static void each(Section keys, String key, Consumer<Section> reader) {
        keys.require(key)
                .map(ConfigValue::items)
                .orElse(List.of())
                .forEach(item -> item.section(section -> {
                    reader.accept(section);
                    return Optional.empty();
                }));
    }

    private static String text(Section keys, String key) {
        return keys.require(key).flatMap(ConfigValue::text).orElse("");
    }

    private static long number(Section keys, String key) {
        return keys.require(key).flatMap(value -> value.as(Long::valueOf)).orElse(0L);
    }

    private static long time(Section keys, String key) {
        return keys.get(key).isPresent() ? number(keys, key) : WindowCloser.NEVER;
    }

    private static IdSet ids(Section keys, String key) {
        return keys.require(key).flatMap(value -> value.as(IdSet::parse)).orElse(new IdSet());
    }
}
