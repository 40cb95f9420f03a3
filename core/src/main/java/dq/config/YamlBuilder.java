package dq.config;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Builds a mapping of a rule file from another format, and remembers which line of that file it came from. */
public final class YamlBuilder {
    private final Location location;
    private final Map<String, Supplier<Node>> entries = new LinkedHashMap<>();

    public YamlBuilder(Location location) {
        this.location = location;
    }

    public YamlBuilder put(String key, String text) {
        return put(key, text, location);
    }

    public YamlBuilder put(String key, Node value) {
        entries.put(key, () -> value);
        return this;
    }

    public YamlBuilder put(String key, String text, Location origin) {
        entries.put(key, () -> new Node.Scalar(text, origin));
        return this;
    }

    public YamlBuilder put(String key, YamlBuilder inner) {
        entries.put(key, inner::node);
        return this;
    }

    public YamlBuilder putTexts(String key, List<String> texts) {
        entries.put(key, () -> sequence(texts.stream().map(text -> new Node.Scalar(text, location))));
        return this;
    }

    public YamlBuilder putAll(String key, List<YamlBuilder> items) {
        entries.put(key, () -> sequence(items.stream().map(YamlBuilder::node)));
        return this;
    }

    private Node sequence(Stream<? extends Node> items) {
        return new Node.Sequence(items.map(Node.class::cast).toList(), location);
    }

    public YamlBuilder copy() {
        YamlBuilder copy = new YamlBuilder(location);
        copy.entries.putAll(entries);
        return copy;
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    public Node.Mapping node() {
        return new Node.Mapping(
                entries.entrySet().stream()
                        .map(entry -> new Node.Entry(
                                entry.getKey(), location, entry.getValue().get()))
                        .toList(),
                location);
    }
}
