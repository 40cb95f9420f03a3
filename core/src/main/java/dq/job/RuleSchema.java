package dq.job;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dq.alert.AlertConfig;
import dq.config.Key;
import dq.connector.SourceConfig;
import dq.history.HistoryConfig;
import dq.measure.MeasureConfig;
import dq.measure.MeasureTypes;
import dq.schedule.Schedule;
import dq.sink.Sinks;
import dq.value.ColumnType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Builds the JSON Schema of rule files from the keys that each part of dq declares. */
public final class RuleSchema {
    /** Matches a value that contains a variable. Such a value may expand to anything. */
    private static final String VARIABLE = "\\$\\{";

    private RuleSchema() {}

    /** Returns the keys at the top of a rule file. */
    static List<Key> keys() {
        return Key.join(
                MeasureConfig.LABEL_KEYS,
                Key.text("name", "The name of the job. Default: that of the file."),
                Key.texts("include", "Other rule files, or data contracts, to merge into this one."),
                Key.of(
                        "for-each",
                        new Key.MapOf(new Key.Mapping(ForEach.CATALOGUE_KEYS, Key.Plain.TEXTS)),
                        "A variable, and the values for each of which the job runs."),
                // Neither of these is required, because a file may be included by one that has them.
                Key.of("sources", new Key.MapOf(Key.Mapping.orText(SourceConfig.keys())), "What to read, by name."),
                Key.of("measures", new Key.ListOf(MeasureTypes.shape()), "What to measure."),
                Key.of(
                        "stream",
                        new Key.Mapping(StreamConfig.KEYS, null),
                        "Gives a result for each window of live topics."),
                Key.of(
                        "sinks",
                        new Key.ListOf(Key.Mapping.orText(Sinks.keys())),
                        "Where results and bad records are kept."),
                Key.texts("mask", "The columns whose values no output may show, or \"*\" for all."),
                Key.text(
                        "mask-key",
                        "The secret from which their digests are made. Default: a random one, kept in .dq/mask.key."),
                Key.flag("explain", "Whether to find the causes of bad records."),
                Key.of("schedule", Key.Mapping.orText(Schedule.KEYS), "When dq serve runs the job."),
                Key.of("history", Key.Mapping.orText(HistoryConfig.KEYS), "Where past results are kept."),
                Key.of("alerts", new Key.ListOf(Key.Mapping.orText(AlertConfig.keys())), "Who hears of a result."));
    }

    public static String json() {
        ObjectNode schema = object().put("$schema", "http://json-schema.org/draft-07/schema#")
                .put("title", "dq rule file")
                .setAll(mapping(keys()));
        schema.putObject("patternProperties").putObject("^x-");
        return schema.toPrettyString() + "\n";
    }

    private static ObjectNode of(Key.Shape shape) {
        if (shape instanceof Key.Choice choice) {
            return words(choice.words(), VARIABLE);
        } else if (shape instanceof Key.Mapping fixed) {
            return fixed.shorthand() == null
                    ? mapping(fixed.keys())
                    : when("object", mapping(fixed.keys()), of(fixed.shorthand()));
        } else if (shape instanceof Key.MapOf map) {
            return types("object").set("additionalProperties", of(map.values()));
        } else if (shape instanceof Key.ListOf list) {
            return when("array", object().set("items", of(list.items())), of(list.items()));
        } else if (shape instanceof Key.ByType byType) {
            return byType(byType.types());
        }
        return switch ((Key.Plain) shape) {
            case TEXT -> types("string", "number", "boolean");
            case TEXTS -> types("string", "number", "boolean", "array").set("items", of(Key.Plain.TEXT));
            case SETTINGS -> of(new Key.MapOf(Key.Plain.TEXT));
            case FLAG -> types("boolean", "string").put("pattern", "^(true|false|yes|no|on|off)$|" + VARIABLE);
            case COUNT -> types("integer", "string").put("minimum", 0).put("pattern", "^\\d+$|" + VARIABLE);
            case DURATION -> types("string").put("pattern", "^(\\s*\\d+(\\.\\d+)?\\s*(ms|s|m|h|d|w))+$|" + VARIABLE);
            case TYPE_NAME -> typeNames(Stream.empty());
            case SCHEMA_TYPE -> typeNames(Stream.of("array", "object"));
            case ANY -> object();
        };
    }

    private static ObjectNode typeNames(Stream<String> more) {
        return words(
                Stream.concat(ColumnType.plain().stream().map(ColumnType::label), more)
                        .toList(),
                "^decimal\\s*\\(|" + VARIABLE);
    }

    private static ObjectNode mapping(List<Key> keys) {
        ObjectNode schema = types("object").put("additionalProperties", false);
        ObjectNode properties = schema.putObject("properties");
        keys.stream()
                .collect(groupingBy(Key::name, LinkedHashMap::new, toList()))
                .forEach((name, alike) -> properties.set(name, property(alike)));
        keys.stream()
                .filter(Key::required)
                .forEach(key -> schema.withArrayProperty("required").add(key.name()));
        return schema;
    }

    /** Returns one property that merges the descriptions and shapes of same-named keys from several connectors. */
    private static ObjectNode property(List<Key> alike) {
        List<ObjectNode> shapes =
                alike.stream().map(Key::shape).distinct().map(RuleSchema::of).toList();
        ObjectNode schema = shapes.size() == 1
                ? shapes.get(0)
                : object().set("anyOf", JsonNodeFactory.instance.arrayNode().addAll(shapes));
        return schema.put(
                "description",
                alike.stream()
                        .map(Key::description)
                        .distinct()
                        .collect(joining(" "))
                        .strip());
    }

    private static ObjectNode byType(Map<String, List<Key>> types) {
        Key type = Key.of("type", new Key.Choice(List.copyOf(types.keySet())), "What to measure.")
                .mandatory();
        ObjectNode schema = mapping(List.of(type)).without("additionalProperties");
        types.forEach((name, keys) -> {
            ObjectNode branch = schema.withArrayProperty("allOf").addObject();
            branch.withObject("/if/properties/type").put("const", name);
            branch.withArray("/if/required").add("type");
            branch.set("then", mapping(Key.join(keys, Key.text("type", type.description()))));
        });
        return schema;
    }

    private static ObjectNode words(List<String> words, String otherwise) {
        ObjectNode schema = object();
        words.forEach(schema.putArray("anyOf").addObject().putArray("enum")::add);
        schema.withArrayProperty("anyOf").add(types("string").put("pattern", otherwise));
        return schema;
    }

    private static ObjectNode when(String type, ObjectNode then, ObjectNode otherwise) {
        return object().<ObjectNode>set("if", types(type))
                .<ObjectNode>set("then", then)
                .set("else", otherwise);
    }

    private static ObjectNode types(String... names) {
        ObjectNode schema = object();
        List.of(names).forEach(schema.putArray("type")::add);
        return schema;
    }

    private static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }
}
