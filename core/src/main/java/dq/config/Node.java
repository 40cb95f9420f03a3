package dq.config;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A node of a parsed rule file. Scalars keep their text: {@code NO} and {@code 010} do not become false and 8. */
public sealed interface Node extends Serializable {
    Location location();

    /** Returns a copy of the tree with each scalar replaced. */
    default Node mapScalars(UnaryOperator<Scalar> change) {
        if (this instanceof Sequence sequence) {
            return new Sequence(
                    sequence.items().stream()
                            .map(item -> item.mapScalars(change))
                            .toList(),
                    location());
        }
        if (this instanceof Mapping mapping) {
            return new Mapping(
                    mapping.entries().stream()
                            .map(entry -> new Entry(
                                    entry.key(), entry.location(), entry.value().mapScalars(change)))
                            .toList(),
                    location());
        }
        return this instanceof Scalar scalar ? change.apply(scalar) : this;
    }

    /** Returns the items of a list. Any other value counts as a list of one item. */
    default List<Node> items() {
        return List.of(this);
    }

    /** Returns the keys, if this node is a mapping. */
    default List<String> keys() {
        return this instanceof Mapping mapping
                ? mapping.entries().stream().map(Entry::key).toList()
                : List.of();
    }

    /** Returns the value of the key, if this node is a mapping that has the key. */
    default Optional<Node> at(String key) {
        return this instanceof Mapping mapping
                ? mapping.entries().stream()
                        .filter(entry -> entry.key().equals(key))
                        .map(Entry::value)
                        .findFirst()
                : Optional.empty();
    }

    /**
     * A single value.
     *
     * @param yamlNull whether YAML would read it as null. Rule files take it as text, but data contracts do not
     */
    record Scalar(String text, Location location, boolean yamlNull) implements Node {
        public Scalar(String text, Location location) {
            this(text, location, false);
        }
    }

    /** A key with nothing after it, or JSON's null. */
    record Empty(Location location) implements Node {}

    record Sequence(List<Node> items, Location location) implements Node {}

    record Mapping(List<Entry> entries, Location location) implements Node {
        /** Returns a copy in which the key has this value. A new key comes first. */
        public Mapping with(String key, Node value) {
            Stream<Entry> replaced = entries.stream()
                    .map(entry -> entry.key().equals(key) ? new Entry(key, entry.location(), value) : entry);
            return new Mapping(
                    (at(key).isPresent()
                                    ? replaced
                                    : Stream.concat(Stream.of(new Entry(key, location, value)), replaced))
                            .toList(),
                    location);
        }

        public Mapping without(Predicate<String> keys) {
            return new Mapping(
                    entries.stream().filter(entry -> !keys.test(entry.key())).toList(), location);
        }
    }

    record Entry(String key, Location location, Node value) implements Serializable {}
}
