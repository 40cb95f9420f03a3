package dq.config;

import dq.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Turns YAML into nodes, with aliases and merge keys resolved and no object ever constructed from a tag. */
final class YamlNodes {
    private static final int MAX_NODES = 1_000_000;
    private static final int MAX_DEPTH = 50;

    private final IntFunction<Location> lines;

    private int nodes;

    YamlNodes(IntFunction<Location> lines) {
        this.lines = lines;
    }

    Node read(String text) {
        LoaderOptions options = new LoaderOptions();
        options.setMaxAliasesForCollections(MAX_NODES);
        try {
            var root = new Composer(new ParserImpl(new StreamReader(text), options), new Resolver(), options)
                    .getSingleNode();
            return root == null ? new Node.Empty(lines.apply(1)) : convert(root, 0);
        } catch (MarkedYAMLException e) {
            throw new UsageException(at(e.getProblemMark()).says("not valid YAML: " + explain(e, text)));
        } catch (YAMLException e) {
            throw new UsageException(lines.apply(0).says("not valid YAML: " + e.getMessage()));
        }
    }

    private static String explain(MarkedYAMLException failure, String text) {
        String problem = failure.getProblem();
        Mark mark = failure.getProblemMark();
        String line = text.lines().skip(mark.getLine()).findFirst().orElse("");
        if (problem.contains("(TAB)")) {
            return "indent with spaces, not tabs";
        }
        if (problem.contains("escape character")) {
            return problem + "; put a value with backslashes in single quotes";
        }
        // YAML takes the star for an alias.
        if (line.contains("[*]") && String.valueOf(failure.getContext()).contains("alias")) {
            return "inside [ ] or { }, put quotes around a path with [*] in it, as in [\"items[*].qty\"]";
        }
        if (problem.startsWith("expected ',' or") && line.matches(".*(\\$\\{|\\w\\[).*")) {
            return problem + "; inside [ ] or { }, put quotes around a value with ${...} or [...] in it";
        }
        Mark start = failure.getContextMark();
        return start == null || start.getLine() == mark.getLine()
                ? problem
                : problem + " (" + failure.getContext() + " that starts on line " + (start.getLine() + 1) + ")";
    }

    private Node convert(org.yaml.snakeyaml.nodes.Node node, int depth) {
        Location location = at(node.getStartMark());
        if (++nodes > MAX_NODES || depth > MAX_DEPTH) {
            throw new UsageException(location.says("the aliases here expand without end, or to over a million values"));
        }
        if (node instanceof ScalarNode scalar) {
            return scalar.isPlain() && scalar.getValue().isEmpty()
                    ? new Node.Empty(location)
                    : new Node.Scalar(
                            scalar.getValue(), location, scalar.getTag().equals(org.yaml.snakeyaml.nodes.Tag.NULL));
        }
        if (node instanceof SequenceNode sequence) {
            return new Node.Sequence(
                    sequence.getValue().stream()
                            .map(item -> convert(item, depth + 1))
                            .toList(),
                    location);
        }
        List<Node.Entry> entries = new ArrayList<>();
        List<Node> merged = new ArrayList<>();
        for (NodeTuple tuple : ((MappingNode) node).getValue()) {
            if (!(tuple.getKeyNode() instanceof ScalarNode key)) {
                throw new UsageException(location.says("a key must be plain text; put quotes around it"));
            }
            Node value = convert(tuple.getValueNode(), depth + 1);
            if (key.isPlain() && key.getValue().equals("<<")) {
                merged.addAll(value instanceof Node.Sequence several ? several.items() : List.of(value));
            } else {
                entries.add(new Node.Entry(key.getValue(), at(key.getStartMark()), value));
            }
        }
        for (Node other : merged) {
            if (!(other instanceof Node.Mapping mapping)) {
                throw new UsageException(location.says("<< merges keys and values, and nothing else"));
            }
            Set<String> taken = entries.stream().map(Node.Entry::key).collect(Collectors.toSet());
            mapping.entries().stream()
                    .filter(entry -> !taken.contains(entry.key()))
                    .forEach(entries::add);
        }
        return new Node.Mapping(entries, location);
    }

    private Location at(Mark mark) {
        return lines.apply(mark.getLine() + 1);
    }
}
