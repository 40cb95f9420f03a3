package dq.iceberg;

import dq.RunException;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * One input's bookmark in a table. The newest snapshot that has it counts, so that a rollback rewinds the input too. A
 * table property holds a copy, for when maintenance has expired those snapshots.
 */
final class StoredPosition {
    private final String key;
    private Optional<String> known = Optional.empty();

    StoredPosition(String input) {
        key = "dq.position." + input;
    }

    Optional<String> known() {
        return known;
    }

    void load(Table table) {
        known = in(table);
    }

    private Optional<String> in(Table table) {
        return in(SnapshotUtil.currentAncestors(table)).or(() -> inProperties(table));
    }

    /** A rollback leaves the property alone, and nothing tells whether an earlier bookmark has expired. */
    private Optional<String> inProperties(Table table) {
        Snapshot oldest = SnapshotUtil.oldestAncestor(table);
        for (Snapshot snapshot : table.snapshots()) {
            if (in(List.of(snapshot)).isPresent()
                    && (oldest == null || snapshot.timestampMillis() >= oldest.timestampMillis())) {
                throw new RunException(
                        "The table " + table.name()
                                + " was rolled back to before the first snapshot that says where this input stood; another --group starts again");
            }
        }
        return Optional.ofNullable(table.properties().get(key));
    }

    private Optional<String> in(Iterable<Snapshot> newestFirst) {
        for (Snapshot snapshot : newestFirst) {
            if (snapshot.summary() != null && snapshot.summary().containsKey(key)) {
                return Optional.ofNullable(snapshot.summary().get(key));
            }
        }
        return Optional.empty();
    }

    boolean movedIn(Table table) {
        return !in(table).equals(known);
    }

    /** Commits the append with the next bookmark. Iceberg repeats the check whenever another commit makes it retry. */
    void commit(Transaction transaction, AppendFiles append, String next) {
        append.set(key, next)
                .validateWith(ancestors -> in(ancestors).or(() -> known).equals(known))
                .commit();
        transaction.updateProperties().set(key, next).commit();
        transaction.commitTransaction();
        known = Optional.of(next);
    }
}
