package dq.measure;

import static java.util.stream.Collectors.joining;

import dq.engine.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sets apart the rows whose key may repeat, so that the costly exact work is done on few. Grouping 64-bit hashes is
 * several times faster than grouping strings, and a collision only sends a row the exact way.
 */
final class Repeats {
    private final String hash;

    /** The relation of the hashes that repeat; null if none does. */
    private final @Nullable String hashes;

    /** Finds the keys that repeat within any one of the relations. */
    Repeats(Batch batch, List<String> keys, List<String> relations) {
        hash = batch.dialect.hash(keys);
        String found = batch.materialize(relations.stream()
                .map(relation -> repeatedHashes(hash, relation))
                .collect(joining(" UNION ALL ")));
        hashes = batch.engine.count(found) > 0 ? found : null;
    }

    private Repeats(String hash, @Nullable String hashes) {
        this.hash = hash;
        this.hashes = hashes;
    }

    /** Finds the keys that repeat in a table. Measures with the same key share the work. */
    static Repeats in(Batch batch, Table table, List<String> forms) {
        String hash = batch.dialect.hash(forms);
        if (forms.stream().anyMatch(table::knownUnique)) {
            return new Repeats(hash, null);
        }
        Batch.Shared found = batch.share(repeatedHashes(hash, table.relation()));
        return new Repeats(hash, found.rows() > 0 ? found.relation() : null);
    }

    /** Whether the reading, or another measure, has already found that no two rows have the same key. */
    static boolean knownAbsent(Batch batch, Table table, List<String> forms) {
        return forms.stream().anyMatch(table::knownUnique)
                || (batch.isShared(repeatedHashes(batch.dialect.hash(forms), table.relation()))
                        && !in(batch, table, forms).any());
    }

    private static String repeatedHashes(String hash, String relation) {
        return "SELECT %s AS hashed FROM %s GROUP BY 1 HAVING count(*) > 1".formatted(hash, relation);
    }

    boolean any() {
        return hashes != null;
    }

    /** The rows whose key may repeat. */
    String among(String relation) {
        return any()
                ? "(SELECT * FROM %s SEMI JOIN %s ON %s = hashed)".formatted(relation, hashes, hash)
                : "(SELECT * FROM %s WHERE false)".formatted(relation);
    }

    /** The rows whose key does not. */
    String besides(String relation) {
        return any() ? "(SELECT * FROM %s ANTI JOIN %s ON %s = hashed)".formatted(relation, hashes, hash) : relation;
    }
}
