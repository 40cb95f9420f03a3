package dq.config;

import dq.Spelling;
import dq.Words;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A rule-file mapping with fixed keys. A key is valid only if the code that reads the section asks for it. */
public final class Section {
    private final List<Node.Entry> entries;
    private final Location location;
    private final Problems problems;
    private final Set<String> asked = new LinkedHashSet<>();
    private final Set<String> excused = new HashSet<>();
    private final Set<String> lacking = new LinkedHashSet<>();

    Section(List<Node.Entry> entries, Location location, Problems problems) {
        this.entries = entries;
        this.location = location;
        this.problems = problems;
    }

    /** Returns a section without keys, for code that configures a source by its address alone. */
    public static Section empty(Location location) {
        return new Section(List.of(), location, new Problems());
    }

    /** Returns whether the key is present. Unlike {@link #get}, this does not mark the key as valid. */
    public boolean has(String key) {
        return find(key).isPresent();
    }

    /** Returns whether the section has a key that no reader has asked for so far. */
    public boolean hasUnaskedKeys() {
        return entries.stream().anyMatch(entry -> !asked.contains(entry.key()));
    }

    /** Like {@link #refuse}, but only for a key that has been neither asked for nor refused. */
    public void refuseUnasked(String reason, String key) {
        if (!asked.contains(key) && !excused.contains(key)) {
            refuse(reason, key);
        }
    }

    /** Throws a {@link dq.UsageException} for mistakes in keys that are read after the rest of the rule file. */
    public void throwIfAnyProblem() {
        problems.throwIfAny();
    }

    public Location location() {
        return location;
    }

    public void problem(String message) {
        problems.add(location, message);
    }

    public Optional<ConfigValue> get(String key) {
        asked.add(key);
        return find(key).map(entry -> new ConfigValue(key, entry.value(), problems));
    }

    public Optional<ConfigValue> require(String key) {
        Optional<ConfigValue> value = get(key);
        if (value.isEmpty()) {
            lacking.add(key);
        }
        return value;
    }

    public boolean flag(String key) {
        return get(key).flatMap(ConfigValue::flag).orElse(false);
    }

    /** Returns the mapping of names to texts under the key, or an empty map if the key is absent. */
    public Map<String, String> texts(String key) {
        Map<String, String> texts = new HashMap<>();
        get(key).map(ConfigValue::entries)
                .orElse(List.of())
                .forEach(entry -> entry.text().ifPresent(text -> texts.put(entry.key(), text)));
        return texts;
    }

    /** Returns the columns under the key, or an empty list if the key is absent. */
    public List<ColumnRef> columns(String key) {
        return get(key).map(ConfigValue::columns).orElse(List.of());
    }

    /** Records a problem for each of these keys that is present, with the reason why it is not allowed. */
    public void refuse(String reason, String... keys) {
        for (String key : keys) {
            excused.add(key);
            find(key).ifPresent(entry -> problems.add(entry.location(), Words.quoted(key) + " " + reason));
        }
    }

    /** Stops reporting the remaining keys as unknown. Use it when a mistake makes it unclear which keys are valid. */
    public void ignoreRemainingKeys() {
        entries.forEach(entry -> excused.add(entry.key()));
    }

    void reportUnknownKeys() {
        for (Node.Entry entry : entries) {
            if (!asked.contains(entry.key()) && !excused.contains(entry.key())) {
                problems.addUnknownKey(entry, asked);
                Spelling.nearest(entry.key(), asked).ifPresent(lacking::remove);
            }
        }
        lacking.forEach(key -> problem(Words.quoted(key) + " is missing"));
    }

    private Optional<Node.Entry> find(String key) {
        return entries.stream().filter(entry -> entry.key().equals(key)).findFirst();
    }
}
