package dq.load.schema;

import static java.util.Objects.requireNonNull;

import dq.Spelling;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Finds the field that a rule's name means, among those that the source was seen to have. */
public final class FieldLookup {
    private FieldLookup() {}

    /**
     * The fields that a name may mean: by exact spelling, else ignoring case and outer spaces. At each level a member
     * whose own name holds the dots wins over a path into a member. More than one is an ambiguity.
     */
    public static List<Field> find(Field root, String name) {
        List<Field> exact = follow(root, "." + name, UnaryOperator.identity());
        return exact.isEmpty() ? follow(root, "." + name, Spelling::fold) : exact;
    }

    private static List<Field> follow(Field field, String tail, UnaryOperator<String> spelling) {
        if (tail.isEmpty()) {
            return List.of(field);
        }
        if (field.lengthSlot != Field.NO_SLOT && !field.wasSeen()) {
            // Every array was empty, so nothing can be said against the rest of the path.
            return List.of(field);
        }
        if (tail.startsWith("[")) {
            int end = tail.indexOf(']') + 1;
            Field element = field.elements.get(tail.substring(0, end));
            boolean found = element != null && (element.wasSeen() || element.arraySeen);
            return found ? follow(requireNonNull(element), tail.substring(end), spelling) : List.of();
        }
        String path = tail.substring(1);
        for (int cut : Field.cuts(path)) {
            String name = spelling.apply(path.substring(0, cut));
            List<Field> found = field.members.values().stream()
                    .filter(member ->
                            member.wasSeen() && spelling.apply(member.name).equals(name))
                    .flatMap(member -> follow(member, path.substring(cut), spelling).stream())
                    .toList();
            if (!found.isEmpty()) {
                return found;
            }
        }
        return List.of();
    }

    /** The paths of the fields that were seen: the top-level ones first. */
    public static List<String> known(Field root) {
        Stream<Field> nested = root.seenMembers().stream()
                .flatMap(member -> member.tree().skip(1))
                .filter(Field::wasSeen)
                .sorted(Comparator.comparing(field -> field.path));
        return Stream.concat(root.seenMembers().stream(), nested)
                .map(field -> field.path)
                .toList();
    }
}
