package dq.config;

import static java.util.stream.Collectors.joining;

import dq.Spelling;
import dq.UsageException;
import dq.Words;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Collects a rule file's mistakes, so that all are reported together. */
public final class Problems {
    /** The kind of SQL that the rules may use. */
    public enum Sql {
        /** The SQL that can be translated for the embedded engine. */
        EMBEDDED,
        SPARK
    }

    private record Problem(Location location, String message) {}

    private final Set<Problem> found = new LinkedHashSet<>();

    /** Scalars with an unset variable. Their other problems only follow from that, so they are not reported. */
    private final Map<Node.Scalar, String> unresolved = new LinkedHashMap<>();

    private final Set<Node.Scalar> overlooked = new HashSet<>();
    private final Map<String, Set<String>> unknownKeys = new HashMap<>();
    private final Sql sql;

    public Problems() {
        this(Sql.EMBEDDED);
    }

    public Problems(Sql sql) {
        this.sql = sql;
    }

    public Sql sql() {
        return sql;
    }

    public void add(Location location, String message) {
        found.add(new Problem(location, message));
    }

    void addUnknownKey(Node.Entry entry, Set<String> valid) {
        unknownKeys.put(entry.key(), valid);
        add(entry.location(), "unknown key " + Words.quoted(entry.key()) + Spelling.hint(entry.key(), valid));
    }

    /** Returns the keys that would have been valid in place of an unknown one. */
    public Set<String> validKeysFor(String unknown) {
        return unknownKeys.getOrDefault(unknown, Set.of());
    }

    /** Records that one scalar replaces another, and carries over what is known about its unset variables. */
    public Node.Scalar replace(Node.Scalar before, Node.Scalar after) {
        Optional.ofNullable(unresolved.remove(before)).ifPresent(message -> unresolved.put(after, message));
        if (overlooked.contains(before)) {
            overlooked.add(after);
        }
        return after;
    }

    void addUnresolved(Node.Scalar scalar, String message) {
        unresolved.put(scalar, message);
    }

    void ignoreUnresolved(Node.Scalar scalar) {
        unresolved.remove(scalar);
    }

    /** Suppresses the problems that unset variables cause in this part of the file. */
    public void ignoreUnresolvedIn(Node part) {
        part.mapScalars(scalar -> {
            overlooked.add(scalar);
            return scalar;
        });
    }

    void addAbout(Node.Scalar scalar, String message) {
        if (!unresolved.containsKey(scalar)) {
            add(scalar.location(), message);
        }
    }

    /** Returns the message of the first mistake, without its location. */
    public Optional<String> first() {
        return found.stream().map(Problem::message).findFirst();
    }

    public boolean isEmpty() {
        return found.isEmpty() && unresolved.isEmpty();
    }

    public void throwIfAny() {
        unresolved.keySet().removeAll(overlooked);
        unresolved.forEach((scalar, message) -> add(scalar.location(), message));
        if (!found.isEmpty()) {
            List<String> files = found.stream()
                    .map(problem -> problem.location().file())
                    .distinct()
                    .toList();
            throw new UsageException(found.stream()
                    .sorted(Comparator.<Problem>comparingInt(
                                    problem -> problem.location().line() == 0
                                            ? -1
                                            : files.indexOf(problem.location().file()))
                            .thenComparingInt(problem -> problem.location().line()))
                    .map(problem -> problem.location().says(problem.message()))
                    .collect(joining("\n")));
        }
    }
}
