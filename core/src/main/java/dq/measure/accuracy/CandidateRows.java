package dq.measure.accuracy;

import dq.engine.IdSet;
import dq.engine.Table;
import dq.measure.MeasureContext;
import dq.measure.SqlLists;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The target rows that a window's source rows may be paired with. These are the rows in the window and in its margin
 * (the rows from just outside the window), except those that an earlier window has claimed by pairing them. In a batch
 * run, all target rows are candidates.
 */
final class CandidateRows {
    /**
     * The candidates for some source rows.
     *
     * @param marginRows how many of them are from outside the window
     */
    record Selection(String relation, long marginRows) {}

    /** Up to this many runs of claimed ids are quicker to test as ranges than to join. */
    private static final int FEW_RUNS = 32;

    private final MeasureContext context;
    private final Table target;
    private final boolean reference;
    private final PairedRows.Owner owner;
    private final RowMatcher.Match match;
    private final PairedRows pairedRows;
    private final IdSet claimed;

    CandidateRows(MeasureContext context, ColumnMapping tables, String measure, RowMatcher.Match match) {
        this.context = context;
        target = tables.target;
        reference = tables.source.isWindow() && !target.isWindow();
        owner = new PairedRows.Owner(measure, target.source());
        // A row of reference data is never used up, so it can match any number of source rows.
        this.match = reference ? RowMatcher.Match.ANY : match;
        pairedRows = context.carryover.pairedRows;
        claimed = pairedRows.earlier(owner);
    }

    RowMatcher.Match match() {
        return match;
    }

    /**
     * Returns the columns that rank equal rows ahead of their id. Rows inside the window come first, and then the rows
     * with the earliest time.
     */
    List<String> precedence() {
        return target.isWindow() ? List.of(Table.MARGIN, Table.TIME) : List.of();
    }

    /**
     * Selects the candidates. Of the margin, only the rows with the key of a source row are kept. There are none if the
     * pipeline keeps its records' times.
     */
    Selection among(String targets, String sources, List<String> keys) {
        if (!target.isWindow()) {
            return new Selection(targets, 0);
        }
        String free = free(targets);
        String own = "SELECT * FROM %s WHERE NOT %s".formatted(free, Table.MARGIN);

        String margin = context.materialize("SELECT * FROM (SELECT * FROM %s WHERE %s) s SEMI JOIN %s t ON %s"
                .formatted(free, Table.MARGIN, sources, SqlLists.same(keys)));
        long marginRows = context.engine.count(margin);
        return new Selection(
                "(" + own + (marginRows == 0 ? "" : " UNION ALL SELECT * FROM " + margin) + ")", marginRows);
    }

    /** Selects the candidates among rows that are all from inside the window. */
    Selection inWindow(String targets) {
        return new Selection(free(targets), 0);
    }

    private String free(String targets) {
        return match == RowMatcher.Match.ANY ? targets : unclaimed(targets);
    }

    private String unclaimed(String rows) {
        if (claimed.runCount() > FEW_RUNS) {
            return "(SELECT * FROM %s ANTI JOIN (%s) ON %s = id)"
                    .formatted(rows, context.dialect.ids(claimed), Table.ID);
        }
        List<String> outside = new ArrayList<>();
        claimed.forEachRun((from, to) -> outside.add("%s NOT BETWEEN %s AND %s".formatted(Table.ID, from, to - 1)));
        return outside.isEmpty() ? rows : "(SELECT * FROM %s WHERE %s)".formatted(rows, SqlLists.all(outside));
    }

    long count(Selection candidates) {
        return claimed.isEmpty()
                ? context.table(target.source()).rows() + candidates.marginRows()
                : context.engine.count(candidates.relation());
    }

    /** Claims the candidates that were paired, and returns the findings without extra rows from outside the window. */
    String claim(String findings, Selection candidates) {
        String paired = "SELECT * FROM %s WHERE sid IS NOT NULL".formatted(findings);
        if (!target.isWindow()) {
            return reference ? "(" + paired + ")" : findings;
        }
        String extra = "(SELECT * FROM %s WHERE sid IS NULL)".formatted(findings);
        if (candidates.marginRows() == 0 && claimed.isEmpty() && pairedRows.scope == PairedRows.Scope.MARGIN) {
            return findings;
        }
        IdSet ids = new IdSet();
        AtomicLong extraInMargin = new AtomicLong();
        // The paired rows come as runs of ids, and the extra ones as one row without a run.
        context.engine.query(
                """
                SELECT run, min(%1$s), max(%1$s) + 1, %5$s
                FROM (SELECT %1$s, %6$s, CASE WHEN tid IS NULL THEN %1$s - row_number() OVER (ORDER BY tid IS NULL, %1$s) END AS run
                      FROM %2$s LEFT JOIN %3$s ON %1$s = tid WHERE %4$s)
                GROUP BY run""".formatted(
                                Table.ID,
                                candidates.relation(),
                                extra,
                                pairedRows.scope == PairedRows.Scope.ALL ? "true" : Table.MARGIN,
                                SqlLists.countIf(Table.MARGIN),
                                Table.MARGIN),
                row -> {
                    if (row.text(0) == null) {
                        extraInMargin.set(row.count(3));
                    } else {
                        ids.add(row.count(1), row.count(2));
                    }
                });
        pairedRows.make(owner, ids);
        if (context.engine.count(extra) == extraInMargin.get()) {
            return "(" + paired + ")";
        }
        String own = unclaimed("(SELECT %s FROM %s WHERE NOT %s)".formatted(Table.ID, target.relation(), Table.MARGIN));
        return context.materialize(
                "%s UNION ALL SELECT * FROM %s SEMI JOIN %s ON tid = %s".formatted(paired, extra, own, Table.ID));
    }
}
