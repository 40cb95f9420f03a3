package dq.load.schema;

import dq.value.FieldPaths;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the field that a column name in a rule refers to, among the fields that were seen in the source. */
public final class FieldLookup implements FieldPaths.Tree<Field> {
    private FieldLookup() {}

    /** Returns the fields that a name may refer to. If there are several, the name is ambiguous. */
    public static List<Field> find(Field root, String name) {
        return FieldPaths.find(new FieldLookup(), root, name);
    }

    @Override
    public Stream<Field> members(Field field, Predicate<String> name) {
        return field.members.values().stream().filter(member -> member.wasSeen() && name.test(member.name));
    }

    @Override
    public Optional<Field> element(Field field, String subscript) {
        return Optional.ofNullable(field.elements.get(subscript))
                .filter(element -> element.wasSeen() || element.arraySeen);
    }

    @Override
    public boolean isOpen(Field field) {
        return field.lengthSlot != Field.NO_SLOT && !field.wasSeen();
    }

    /** Returns the paths of the fields that were seen, with the top-level fields first. */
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
