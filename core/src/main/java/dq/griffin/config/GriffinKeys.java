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
 * A mapping of a Griffin file, read as Griffin reads it: a null is an absent key, and of a repeated key the last counts.
 * Griffin passes over a key that it does not know, so here such a key is a warning and no error.
 */
public final class GriffinKeys {
    /** What Griffin's service adds to a job at any depth. None has a part in measuring. */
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

    /** The value of the first of these keys that is present; the later ones are older spellings. */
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

    /** A blank text counts as absent. */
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

    /** The name that {@code details} gives a metric, or else the metric's own. */
    public String nameOf(String metric) {
        return text(metric).orElse(metric);
    }

    public boolean flag(String key, boolean byDefault) {
        return get(key).flatMap(ConfigValue::flag).orElse(byDefault);
    }

    public List<ConfigValue> items(String... spellings) {
        return get(spellings).map(ConfigValue::items).orElse(List.of());
    }

    /** The mapping under that key; an empty one if it is absent. */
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

    /** Makes the child's idle keys a part of {@link #reportIdle}. */
    void include(GriffinKeys child) {
        children.add(child);
    }

    /** Changes each text under that key. The change may throw {@link IllegalArgumentException} with a message for the user. */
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

    /** Takes these keys as read. */
    public void accept(String... keys) {
        asked.addAll(List.of(keys));
    }

    /** The values that nobody has asked for, which are thereby read. */
    List<ConfigValue> rest() {
        List<ConfigValue> rest = values.values().stream()
                .filter(value -> !asked.contains(value.key()))
                .toList();
        asked.addAll(values.keySet());
        return rest;
    }

    /** Names each key, here and below, that nobody has asked for. */
    public void reportIdle(Consumer<String> warnings) {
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
        children.forEach(child -> child.reportIdle(warnings));
    }

    /** A type's name without its case, and without the signs between its words. */
    public static String kind(String name) {
        return Spelling.fold(name).replaceAll("[-_ ]", "");
    }

    /** Reads one of Griffin's lengths of time, such as {@code -5m}, {@code 1day} or {@code 0}, as milliseconds. */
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
