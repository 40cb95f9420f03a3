package dq.sql.parse;

import dq.Spelling;
import dq.Words;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Matches names as rule files do: exactly, or else ignoring case and outer spaces. */
public final class Names {
    private Names() {}

    public static Optional<String> find(String name, Collection<String> known) {
        return find(name, known, Function.identity());
    }

    public static <T> Optional<T> find(String name, Collection<T> known, Function<T, String> nameOf) {
        List<T> found =
                known.stream().filter(item -> nameOf.apply(item).equals(name)).toList();
        if (found.isEmpty()) {
            found = known.stream()
                    .filter(item -> same(nameOf.apply(item), name))
                    .toList();
        }
        if (found.size() > 1) {
            throw ambiguous(name);
        }
        return found.stream().findAny();
    }

    public static boolean same(String one, String other) {
        return Spelling.fold(one).equals(Spelling.fold(other));
    }

    public static InvalidSqlException ambiguous(String name) {
        return new InvalidSqlException(Words.quoted(name)
                + " could mean more than one column; put its table's name before it, or give each a name with AS");
    }
}
