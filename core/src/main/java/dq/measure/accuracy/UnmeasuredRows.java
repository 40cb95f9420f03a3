package dq.measure.accuracy;

import dq.engine.Table;
import dq.measure.MeasureContext;
import dq.measure.SqlLists;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Corrects a window's findings by the source rows that no window has measured: those of later windows, and late ones. A
 * target row that matches one of them belongs to it. Outside a stream of two topics, this changes nothing.
 */
final class UnmeasuredRows {
    private final MeasureContext context;
    private final ComparedRows rows;
    private final Supplier<Table> unmeasured;
    private final boolean streamed;
    private @Nullable Table wide;

    UnmeasuredRows(MeasureContext context, ColumnMapping tables, ComparedRows rows) {
        this.context = context;
        this.rows = rows;
        unmeasured = tables.unmeasured;
        streamed = tables.source.isWindow() && tables.target.isWindow();
    }

    /** Returns the source side, with the window's own rows and the unmeasured ones. */
    private String all() {
        return rows.reboundSide(wide(), Side.SOURCE, List.of(Table.MARGIN));
    }

    private Table wide() {
        if (wide == null) {
            wide = unmeasured.get();
        }
        return wide;
    }

    /** Returns whether loading has shown that no unmeasured row has the key of another source row. */
    private boolean keysKnownUnique() {
        return rows.key.stream()
                .anyMatch(pair -> wide().knownUnique(pair.form(Side.SOURCE, wide()::rebind, context.dialect)));
    }

    /** Returns whether an unmeasured row has the key of one of these. That is quicker to ask than whether it is equal. */
    private boolean shareKeyWith(String sources) {
        return context.any(
                "(SELECT * FROM (SELECT * FROM %s WHERE %s) s SEMI JOIN %s t ON %s)"
                        .formatted(all(), Table.MARGIN, sources, SqlLists.same(rows.keyNames)),
                "true");
    }

    /** Returns the target rows that may be a changed row's partner, since they match no source row. */
    String unreserved(String targets) {
        return streamed ? matching(targets, "ANTI", all()) : targets;
    }

    private String matching(String targets, String join, String sources) {
        return "(SELECT * FROM %s s %s JOIN %s t ON %s)".formatted(targets, join, sources, rows.match(Side.TARGET));
    }

    /**
     * Pairs the unmatched rows again if a changed row's partner belongs to another source row. Otherwise one lost version
     * of a key would take the copy of the next version, and so would every version after it.
     */
    String repair(String found, String sources, String targets, boolean uniqueKeys) {
        String changed = "(SELECT * FROM %s WHERE %s)".formatted(found, Findings.CHANGED);
        if (!streamed
                || (uniqueKeys && keysKnownUnique())
                || context.engine.count(changed) == 0
                || (uniqueKeys && !shareKeyWith(sources))
                || context.engine.count(matching(ComparedRows.among(targets, changed, "tid"), "SEMI", all())) == 0) {
            return found;
        }
        String unmatched = context.materialize("SELECT * FROM " + ComparedRows.among(targets, found, "tid"));
        return context.materialize(rows.compareByPlace(ComparedRows.among(sources, found, "sid"), unreserved(unmatched))
                + " UNION ALL " + rows.extras(matching(unmatched, "SEMI", all())));
    }
}
