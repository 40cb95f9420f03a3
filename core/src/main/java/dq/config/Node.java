package dq.config;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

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

    /** Returns the value of the key, if this node is a mapping that has the key. */
    default Optional<Node> at(String key) {
        return this instanceof Mapping mapping
                ? mapping.entries().stream()
                        .filter(entry -> entry.key().equals(key))
                        .map(Entry::value)
                        .findFirst()
                : Optional.empty();
    }

    record Scalar(String text, Location location) implements Node {}

    /** A key with nothing after it, or JSON's null. */
    record Empty(Location location) implements Node {}

    record Sequence(List<Node> items, Location location) implements Node {}

    record Mapping(List<Entry> entries, Location location) implements Node {}

    record Entry(String key, Location location, Node value) implements Serializable {}
}
