package dq.measure.accuracy;

import dq.engine.Engine;
import dq.engine.Table;
import dq.result.Window;
import dq.value.ColumnType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers which later panes of a stream hold which keys. Under {@code wait-for} a record's copy may be anywhere in the
 * backlog, and without this each window would search all of it. The keys are hashed, so a collision only adds a pane to
 * the search. Not thread-safe.
 */
public final class PaneIndexes {
    /** Up to this many later panes are quicker to search than to index. */
    static final int FEW = 8;

    /** A column of the key, with the type by which it is compared. */
    record KeyColumn(String name, @Nullable ColumnType type) {}

    /** Identifies an index. A window whose key differs needs another. */
    record Owner(String measure, Side side, List<KeyColumn> key) {}

    /** A table of the hashes and times of some panes' rows. */
    private record Part(Owner owner, String relation, Set<Table.Pane> panes) {}

    private final List<Part> parts = new ArrayList<>();

    /**
     * Returns the table with only those later panes that may hold one of the wanted keys. A pane's rows must be the same
     * in every window, whichever other panes are there.
     *
     * @param hashes builds a relation with the key's hash, in the column "hashed", and the time of each of a table's later rows
     * @param wanted a relation with the column "hashed"
     */
    Table narrowed(Engine engine, Owner owner, Table table, Function<Table, String> hashes, String wanted) {
        Set<Table.Pane> later = new HashSet<>(table.laterPanes());
        List<Part> spent = parts.stream()
                .filter(part -> part.owner.measure.equals(owner.measure) && part.owner.side == owner.side)
                .filter(part -> !part.owner.equals(owner) || Collections.disjoint(later, part.panes))
                .toList();
        spent.forEach(part -> engine.drop(part.relation));
        parts.removeAll(spent);

        Set<Table.Pane> unindexed = new HashSet<>(later);
        of(owner).forEach(part -> unindexed.removeAll(part.panes));
        if (unindexed.size() > FEW) {
            parts.add(new Part(
                    owner,
                    engine.materialize("SELECT * FROM " + hashes.apply(table.withLaterPanes(unindexed::contains))),
                    Set.copyOf(unindexed)));
            unindexed.clear();
        }
        Set<Long> starts = new HashSet<>();
        of(owner).forEach(part -> {
            Window any = part.panes.iterator().next().span();
            engine.query(
                    "SELECT DISTINCT %1$s - (%1$s %% %2$s + %2$s) %% %2$s FROM %3$s s SEMI JOIN %4$s t ON s.hashed = t.hashed"
                            .formatted(Table.TIME, any.endExclusive() - any.start(), part.relation, wanted),
                    row -> starts.add(row.count(0)));
        });
        return table.withLaterPanes(
                pane -> unindexed.contains(pane) || starts.contains(pane.span().start()));
    }

    private List<Part> of(Owner owner) {
        return parts.stream().filter(part -> part.owner.equals(owner)).toList();
    }
}
