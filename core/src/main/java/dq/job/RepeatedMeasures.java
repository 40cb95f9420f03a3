package dq.job;

import dq.config.Node;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Expands a measure whose {@code source} is a list or {@code "*"} into one measure for each source, named NAME.SOURCE. */
final class RepeatedMeasures {
    private static final String ALL = "*";

    private RepeatedMeasures() {}

    /** Returns the measures that an entry of {@code measures} stands for. A mistake in it is left for its reader. */
    static Stream<Node> expand(Node entry, Collection<String> sources) {
        Node source = entry.at("source").orElse(null);
        if (!(entry instanceof Node.Mapping measure) || source == null) {
            return Stream.of(entry);
        }
        List<Node> each = List.of();
        if (source instanceof Node.Sequence listed) {
            each = listed.items();
        } else if (text(source).equals(ALL) && !sources.contains(ALL)) {
            // A target is not compared with itself.
            String target = measure.at("target").map(RepeatedMeasures::text).orElse("");
            each = sources.stream()
                    .filter(name -> !name.equals(target))
                    .<Node>map(name -> new Node.Scalar(name, source.location()))
                    .toList();
        }
        Node name = measure.at("name").or(() -> measure.at("type")).orElse(measure);
        return each.isEmpty() || text(name).isEmpty()
                ? Stream.of(entry)
                : each.stream()
                        .map(one -> measure.with("source", one)
                                .with("name", new Node.Scalar(text(name) + "." + text(one), name.location())));
    }

    private static String text(Node node) {
        return node instanceof Node.Scalar scalar ? scalar.text() : "";
    }
}
