package dq.value;

import dq.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Resolves a path such as {@code items[0].qty} in any tree of named members and array elements. Names match exactly, or
 * else ignoring case and outer spaces. A member whose own name contains dots is preferred to a nested member.
 */
public final class FieldPaths {
    /** The tree to search, whose nodes have the type {@code N}. */
    public interface Tree<N> {
        /** Returns the members of an object whose names pass the test. */
        Stream<N> members(N node, Predicate<String> name);

        /** Returns an array's element for a subscript such as {@code [0]} or {@code [*]}. */
        Optional<N> element(N node, String subscript);

        /** Returns whether nothing is known below the node, as when all arrays were empty. Any path ends there. */
        default boolean isOpen(N node) {
            return false;
        }
    }

    private FieldPaths() {}

    /** Returns the nodes that the path may mean. If there are several, it is ambiguous. */
    public static <N> List<N> find(Tree<N> tree, N root, String path) {
        List<N> exact = follow(tree, root, "." + path, UnaryOperator.identity());
        return exact.isEmpty() ? follow(tree, root, "." + path, Spelling::fold) : exact;
    }

    private static <N> List<N> follow(Tree<N> tree, N node, String tail, UnaryOperator<String> spelling) {
        if (tail.isEmpty() || tree.isOpen(node)) {
            return List.of(node);
        }
        if (tail.startsWith("[")) {
            int end = tail.indexOf(']') + 1;
            return tree.element(node, tail.substring(0, end))
                    .map(element -> follow(tree, element, tail.substring(end), spelling))
                    .orElse(List.of());
        }
        if (!tail.startsWith(".")) {
            return List.of();
        }
        String path = tail.substring(1);
        for (int cut : cuts(path)) {
            String wanted = spelling.apply(path.substring(0, cut));
            List<N> found = tree.members(node, name -> spelling.apply(name).equals(wanted))
                    .flatMap(member -> follow(tree, member, path.substring(cut), spelling).stream())
                    .toList();
            if (!found.isEmpty()) {
                return found;
            }
        }
        return List.of();
    }

    /** Returns whether a path is the other one or leads to it, as {@code items} leads to {@code items[*].qty}. */
    public static boolean encloses(String outer, String path) {
        String start = Spelling.fold(outer);
        String whole = Spelling.fold(path);
        return whole.equals(start) || whole.startsWith(start + ".") || whole.startsWith(start + "[");
    }

    /** Returns the number in a subscript such as {@code [2]}, or empty if the subscript is not a number. */
    public static Optional<Integer> index(String subscript) {
        return Optional.of(subscript)
                .filter(text -> text.matches("\\[\\d{1,9}]"))
                .map(text -> Integer.valueOf(text.substring(1, text.length() - 1)));
    }

    /** Returns the places where a member's name could end in a path, from the last to the first. */
    public static List<Integer> cuts(String path) {
        List<Integer> cuts = new ArrayList<>(List.of(path.length()));
        for (int i = path.length() - 1; i > 0; i--) {
            if (path.charAt(i) == '.' || path.charAt(i) == '[') {
                cuts.add(i);
            }
        }
        return cuts;
    }
}
