package dq.measure.row;

import static java.util.stream.Collectors.joining;

import dq.engine.Table;
import dq.measure.MeasureContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Separates out the rows whose key may repeat, so that the expensive exact comparison runs on few rows. Grouping 64-bit
 * hashes is several times faster than grouping strings, and a collision only adds a row to the exact comparison.
 */
public final class DuplicateKeyFilter {
    private final String hash;

    /** The relation that holds the repeated hashes, or null if no hash repeats. */
    private final @Nullable String hashes;

    /** Finds the keys that repeat within any one of the relations. */
    public DuplicateKeyFilter(MeasureContext context, List<String> keys, List<String> relations) {
        hash = context.dialect.hash(keys);
        String found = context.materialize(relations.stream()
                .map(relation -> repeatedHashes(hash, relation))
                .collect(joining(" UNION ALL ")));
        hashes = context.engine.count(found) > 0 ? found : null;
    }

    private DuplicateKeyFilter(String hash, @Nullable String hashes) {
        this.hash = hash;
        this.hashes = hashes;
    }

    /** Finds the keys that repeat in a table. Measures with the same key share the work. */
    public static DuplicateKeyFilter in(MeasureContext context, Table table, List<String> forms) {
        String hash = context.dialect.hash(forms);
        if (forms.stream().anyMatch(table::knownUnique)) {
            return new DuplicateKeyFilter(hash, null);
        }
        MeasureContext.Shared found = context.share(repeatedHashes(hash, table.relation()));
        return new DuplicateKeyFilter(hash, found.rows() > 0 ? found.relation() : null);
    }

    /** Returns whether loading the source, or another measure, has already shown that no key repeats. */
    public static boolean knownUnique(MeasureContext context, Table table, List<String> forms) {
        return forms.stream().anyMatch(table::knownUnique)
                || (context.isShared(repeatedHashes(context.dialect.hash(forms), table.relation()))
                        && !in(context, table, forms).any());
    }

    private static String repeatedHashes(String hash, String relation) {
        return "SELECT %s AS hashed FROM %s GROUP BY 1 HAVING count(*) > 1".formatted(hash, relation);
    }

    public boolean any() {
        return hashes != null;
    }

    /** Returns a query for the rows whose key may repeat. */
    public String among(String relation) {
        return any()
                ? "(SELECT * FROM %s SEMI JOIN %s ON %s = hashed)".formatted(relation, hashes, hash)
                : "(SELECT * FROM %s WHERE false)".formatted(relation);
    }

    /** Returns a query for the rows whose key is certain not to repeat. */
    public String besides(String relation) {
        return any() ? "(SELECT * FROM %s ANTI JOIN %s ON %s = hashed)".formatted(relation, hashes, hash) : relation;
    }
}
