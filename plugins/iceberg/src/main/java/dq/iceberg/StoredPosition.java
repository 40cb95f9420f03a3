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
 * One input's position, stored in a table. The newest snapshot that has a position wins, so a rollback also rewinds the
 * input. A table property holds a copy in case maintenance expires those snapshots.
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

    /** Reads the property's copy. Fails after a rollback, which leaves it stale and may hide an expired position. */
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

    /** Commits the append with the new position if the stored one is unchanged. Iceberg rechecks on each retry. */
    void commit(Transaction transaction, AppendFiles append, String next) {
        append.set(key, next)
                .validateWith(ancestors -> in(ancestors).or(() -> known).equals(known))
                .commit();
        transaction.updateProperties().set(key, next).commit();
        transaction.commitTransaction();
        known = Optional.of(next);
    }
}
