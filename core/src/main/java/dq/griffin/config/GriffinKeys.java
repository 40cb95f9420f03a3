package dq.griffin.config;

import dq.Spelling;
import dq.Words;
import dq.config.ConfigValue;
import dq.config.Location;
import dq.config.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A JSON object of a Griffin file, read as Griffin reads it: a null counts as absent, and the last of a repeated key
 * wins. Griffin ignores unknown keys, so here they cause a warning instead of an error.
 */
public final class GriffinKeys {
    /** The keys that Griffin's service adds to a job at any depth. They are never reported as unused. */
    private static final Set<String> BOOKKEEPING = Set.of(
            "id",
            "owner",
            "organization",
            "description",
            "deleted",
            "measure.type",
            "rule.description",
            "createdDate",
            "modifiedDate",
            "version",
            "predicates",
            "data.unit",
            "data.time.zone");

    private final ConfigValue whole;
    private final Map<String, ConfigValue> values = new LinkedHashMap<>();
    private final Set<String> asked = new LinkedHashSet<>();
    private final List<GriffinKeys> children = new ArrayList<>();

    public GriffinKeys(ConfigValue whole) {
        this.whole = whole;
        if (whole.node() instanceof Node.Mapping mapping) {
            mapping.entries().stream()
                    .filter(entry -> !(entry.value() instanceof Node.Empty))
                    .forEach(entry ->
                            values.put(entry.key(), new ConfigValue(entry.key(), entry.value(), whole.problems())));
        } else {
            whole.problem(whole.key() + " must hold keys and values");
        }
    }

    public Location location() {
        return whole.location();
    }

    public void problem(String message) {
        whole.problem(message);
    }

    /** Returns the value of the first key that is present. The keys after the first are older spellings. */
    public Optional<ConfigValue> get(String... spellings) {
        asked.addAll(List.of(spellings));
        return Stream.of(spellings).map(values::get).filter(Objects::nonNull).findFirst();
    }

    public Optional<ConfigValue> require(String... spellings) {
        Optional<ConfigValue> value = get(spellings);
        if (value.isEmpty()) {
            problem(Words.quoted(spellings[0]) + " is missing");
        }
        return value;
    }

    /** Returns the text of the first key that is present. Blank text counts as absent. */
    public Optional<String> text(String... spellings) {
        return get(spellings).flatMap(ConfigValue::text).filter(text -> !text.isBlank());
    }

    public Optional<String> requireText(String... spellings) {
        Optional<String> text = text(spellings);
        if (text.isEmpty()) {
            problem(Words.quoted(spellings[0]) + " is missing");
        }
        return text;
    }

    /** Returns the name that a rule's {@code details} gives the metric, or else the metric's default name. */
    public String nameOf(String metric) {
        return text(metric).orElse(metric);
    }

    public boolean flag(String key, boolean byDefault) {
        return get(key).flatMap(ConfigValue::flag).orElse(byDefault);
    }

    public List<ConfigValue> items(String... spellings) {
        return get(spellings).map(ConfigValue::items).orElse(List.of());
    }

    /** Returns the mapping under the key, or an empty mapping if the key is absent. */
    public GriffinKeys within(String... spellings) {
        return adopt(get(spellings)
                .orElseGet(() ->
                        new ConfigValue(spellings[0], new Node.Mapping(List.of(), location()), whole.problems())));
    }

    public List<GriffinKeys> each(String... spellings) {
        return items(spellings).stream().map(this::adopt).toList();
    }

    public GriffinKeys adopt(ConfigValue mapping) {
        GriffinKeys child = new GriffinKeys(mapping);
        include(child);
        return child;
    }

    /** Makes {@link #warnAboutUnreadKeys} report the child's unread keys too. */
    void include(GriffinKeys child) {
        children.add(child);
    }

    /**
     * Applies a change to each text value under the key. The change may throw {@link IllegalArgumentException} with a
     * message for the user.
     */
    void rewrite(String key, UnaryOperator<String> change) {
        values.computeIfPresent(
                key,
                (same, value) -> new ConfigValue(
                        key,
                        value.node()
                                .mapScalars(scalar -> new Node.Scalar(
                                        new ConfigValue(key, scalar, whole.problems())
                                                .as(change)
                                                .orElse(scalar.text()),
                                        scalar.location())),
                        whole.problems()));
    }

    /** Marks these keys as read, so that they cause no warning. */
    public void accept(String... keys) {
        asked.addAll(List.of(keys));
    }

    /** Returns the values that have not been read yet, and marks them as read. */
    List<ConfigValue> rest() {
        List<ConfigValue> rest = values.values().stream()
                .filter(value -> !asked.contains(value.key()))
                .toList();
        asked.addAll(values.keySet());
        return rest;
    }

    /** Warns about each key that was never read, in this mapping and in those nested in it. */
    public void warnAboutUnreadKeys(Consumer<String> warnings) {
        List<String> known = List.copyOf(asked);
        for (ConfigValue idle : rest()) {
            if (!BOOKKEEPING.contains(idle.key())) {
                warnings.accept(idle.location()
                        .says(Words.quoted(idle.key()) + " has no effect"
                                + Spelling.nearest(idle.key(), known)
                                        .map(near -> "; did you mean " + Words.quoted(near) + "?")
                                        .orElse("")));
            }
        }
        children.forEach(child -> child.warnAboutUnreadKeys(warnings));
    }

    /** Normalises a type name by lower-casing it and removing hyphens, underscores and spaces. */
    public static String kind(String name) {
        return Spelling.fold(name).replaceAll("[-_ ]", "");
    }

    /** Parses a Griffin duration, such as {@code -5m}, {@code 1day} or {@code 0}, into milliseconds. */
    public static long millis(String text) {
        Matcher parts = Pattern.compile("([+-]?\\d{1,10}) *([a-z]*)").matcher(Spelling.fold(text));
        String unit = parts.matches() ? parts.group(2) : "?";
        long size = switch (unit) {
            case "", "ms", "millisecond" -> 1;
            case "s", "sec", "second" -> 1000;
            case "m", "min", "minute" -> 60_000;
            case "h", "hour" -> 3_600_000;
            case "d", "day" -> 86_400_000;
            default ->
                throw new IllegalArgumentException(
                        Words.quoted(text) + " is no length of time; write a whole number and ms, s, m, h or d");
        };
        return Long.parseLong(parts.group(1)) * size;
    }
}
