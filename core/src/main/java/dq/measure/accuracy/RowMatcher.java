package dq.measure.accuracy;

import dq.RunException;
import dq.engine.Column;
import dq.engine.ColumnStats.Fact;
import dq.engine.Table;
import dq.measure.MeasureContext;
import dq.measure.SqlLists;
import dq.measure.accuracy.ColumnMapping.Pair;
import dq.measure.accuracy.ComparedRows.Compared;
import dq.measure.row.DuplicateKeyFilter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pairs source rows with target rows, and produces the rows that do not match, in the form of {@link Findings#bad}. */
final class RowMatcher {
    /** Whether a target row can match at most one source row, or any number of them. */
    enum Match {
        ONE_TO_ONE,
        ANY
    }

    /** The columns that identify a row in samples: the key, or all compared columns if there is no key. */
    final List<Pair> identity;

    /** The columns that can be reported as changed, in the order of the flags. It is empty if there is no key. */
    final List<Compared> changeable;

    final ComparedRows rows;
    final CandidateRows candidates;
    final ColumnMapping tables;

    private final MeasureContext context;
    private final UnmeasuredRows unmeasured;

    private final List<Column> sourceKey;

    private final NullEquality nulls;
    private final boolean keyed;
    private final List<Compared> values;
    private final List<String> keyNames;
    private final List<String> valueNames;
    private final String source;
    private final String allTargets;

    /** The source side with the rows that the measure's {@code where} excluded, too. */
    private final String allSources;

    /** A query for the source rows that the measure's {@code where} excluded, or null if no row was excluded. */
    private final @Nullable String leftOut;

    /** Whether the pairing has shown that no key repeats in the source, and that no paired key repeats in the target. */
    private boolean uniqueKeys;

    RowMatcher(
            MeasureContext context,
            ColumnMapping tables,
            List<Pair> key,
            List<Compared> compared,
            CandidateRows candidates,
            NullEquality nulls,
            boolean deletes) {
        this.context = context;
        this.candidates = candidates;
        this.nulls = nulls;
        keyed = !key.isEmpty();
        identity = keyed ? key : compared.stream().map(Compared::pair).toList();
        changeable = keyed ? compared : List.of();
        // Without a key, the columns that have no tolerance serve as the join key.
        List<Pair> joined = keyed
                ? key
                : compared.stream()
                        .filter(column -> column.tolerance() == null)
                        .map(Compared::pair)
                        .toList();
        values = keyed
                ? compared
                : compared.stream().filter(column -> column.tolerance() != null).toList();
        rows = new ComparedRows(context.dialect, joined, values, deletes, candidates.precedence());
        unmeasured = new UnmeasuredRows(context, tables, rows);
        keyNames = rows.joinNames;
        valueNames = rows.valueNames;
        this.tables = tables;
        sourceKey = joined.stream().map(Pair::source).toList();
        source = side(tables.source, Side.SOURCE);
        allTargets = side(tables.target, Side.TARGET);
        Table whole = context.table(tables.source.source());
        allSources = side(whole, Side.SOURCE);
        leftOut = whole.rows() == tables.source.rows()
                ? null
                : "(SELECT * FROM %s s ANTI JOIN %s t ON %s)"
                        .formatted(allSources, source, SqlLists.same(List.of(Table.ID)));
    }

    /** Returns a table as one side of the comparison. In a whole-row comparison, nulls may have a special meaning. */
    private String side(Table table, Side side) {
        if (nulls == NullEquality.EQUAL || rows.key.isEmpty()) {
            return rows.side(table, side);
        }
        List<Column> own = rows.key.stream()
                .map(side::of)
                .map(column -> table.find(column.name()).orElse(column))
                .toList();
        List<String> forms = keyForms(side);
        List<String> keys = IntStream.range(0, own.size())
                .mapToObj(i -> nulls.form(forms.get(i), own.get(i), side, context.dialect))
                .toList();
        return "(SELECT %s%s FROM %s)"
                .formatted(
                        Table.ID,
                        SqlLists.more(SqlLists.concat(candidates.precedence(), SqlLists.aliased(keys, "k"))),
                        side == Side.SOURCE ? nulls.sought(table, own, context.dialect) : table.relation());
    }

    /** Returns SQL for the comparable form of each key column on one side. */
    private List<String> keyForms(Side side) {
        return rows.key.stream()
                .map(pair -> pair.form(side, column -> column, context.dialect))
                .toList();
    }

    /** Pairs the rows. */
    Findings findings() {
        // In a window a misspelled column reads as null, and rows that hold only nulls would all pass.
        if (nulls == NullEquality.EMPTY
                && tables.source.rows() > 0
                && sourceKey.stream().noneMatch(Column::present)) {
            throw new RunException(
                    tables.source.source() + " has none of the columns that are compared; check their names");
        }
        CandidateRows.Selection selected = ownTargetsIfEnough()
                .map(own -> candidates.inWindow(side(own, Side.TARGET)))
                .orElseGet(() -> candidates.among(allTargets, allSources, keyNames));
        String target = selected.relation();
        Findings found = candidates.match() == Match.ANY
                ? new Findings(context.materialize(any(target)), Map.of())
                : oneToOne(selected);
        return new Findings(
                candidates.claim(withoutExcused(unpairedWithoutKey(found.bad()), target), selected),
                Map.of(),
                found.rest());
    }

    /** Returns the target without its margin, if loading has shown that no row there has the key of a source row. */
    private Optional<Table> ownTargetsIfEnough() {
        if (rows.deletes) {
            return Optional.empty();
        }
        return rows.key.stream()
                .flatMap(pair -> tables
                        .target
                        .withoutMarginIfItLacks(
                                pair.form(Side.TARGET, column -> column, context.dialect),
                                context.table(tables.source.source()),
                                pair.form(Side.SOURCE, column -> column, context.dialect))
                        .stream())
                .findFirst();
    }

    private Findings oneToOne(CandidateRows.Selection selected) {
        String target = selected.relation();
        BinaryOperator<String> byKey = joinByKey(target);
        Optional<Findings> simple = ifKeysUnique(selected, byKey);
        uniqueKeys = simple.isPresent();
        Findings found = simple.orElseGet(() -> new Findings(context.materialize(copyByCopy(target, byKey)), Map.of()));
        return new Findings(unmeasured.repair(found.bad(), source, target, uniqueKeys), Map.of(), found.rest());
    }

    /**
     * Returns whether later target rows could change these findings, or would be claimed. That holds for the copy of a
     * row without a partner or of one that {@code where} excluded, and for a second copy under {@code match: any}. A
     * changed row counts only if keys repeat, since its partner is otherwise its copy.
     */
    boolean mayChangeWithLaterRows(Findings found) {
        return leftOut != null
                || candidates.match() == Match.ANY
                || context.any(found.bad(), uniqueKeys ? "NOT (" + Findings.CHANGED + ")" : "true");
    }

    /** Drops from another matcher's findings one extra row for each of these source rows that it matches. */
    String withoutCopiesOf(String condition, String found) {
        String extra =
                ComparedRows.among(allTargets, "(SELECT * FROM %s WHERE %s)".formatted(found, Findings.EXTRA), "tid");
        return context.materialize("""
            SELECT * FROM %s s ANTI JOIN (SELECT * FROM %s s SEMI JOIN (%s) t ON s.nth = t.nth AND %s) t
            ON s.tid = t.%s""".formatted(
                        found,
                        "(" + numbered(extra) + ")",
                        numbered("(SELECT * FROM %s WHERE %s)".formatted(source, condition)),
                        rows.match(Side.TARGET),
                        Table.ID));
    }

    /**
     * Drops the extra rows whose key belongs to a source row that {@code where} excluded. In a stream they are then
     * claimed like any paired row. A row from outside the window is dropped only if its values are equal too, because
     * it may otherwise belong to a later source row.
     */
    private String withoutExcused(String found, String target) {
        if (leftOut == null) {
            return found;
        }
        String unpaired = "(SELECT * FROM %s s SEMI JOIN (SELECT tid FROM %s WHERE sid IS NULL) t ON s.%s = t.tid)"
                .formatted(target, found, Table.ID);
        String others = leftOut;
        BiFunction<List<String>, String, String> partners =
                (on, where) -> "SELECT %s FROM %s s SEMI JOIN %s t ON %s WHERE %s"
                        .formatted(Table.ID, unpaired, others, SqlLists.same(on), where);
        List<String> wholeRow = SqlLists.concat(keyNames, valueNames);
        List<String> key = keyed ? keyNames : wholeRow;
        String excused = tables.target.isWindow()
                ? partners.apply(key, "NOT " + Table.MARGIN) + " UNION ALL " + partners.apply(wholeRow, Table.MARGIN)
                : partners.apply(key, "true");
        return context.materialize(
                "SELECT * FROM %s s ANTI JOIN (%s) t ON s.tid = t.%s".formatted(found, excused, Table.ID));
    }

    /** Returns a function that builds the query comparing the given source and target rows by key. */
    private BinaryOperator<String> joinByKey(String target) {
        BinaryOperator<String> whole =
                (sources, targets) -> rows.compare(sources, "FULL", targets, rows.typedJoinNames);
        boolean numbered = !sourceKey.isEmpty() && sourceKey.get(0).stats().all(Fact.INTEGER);
        Optional<KeyRanges> ranges =
                numbered ? KeyRanges.of(context, tables.source.rows(), source, target) : Optional.empty();
        return ranges.isEmpty() ? whole : (sources, targets) -> ranges.get().join(sources, targets, whole);
    }

    /** Without a key no row counts as changed, so this splits each differing pair into a missing and an extra row. */
    private String unpairedWithoutKey(String found) {
        return keyed || values.isEmpty() ? found : """
                (SELECT sid, CAST(NULL AS BIGINT) AS tid FROM %1$s WHERE sid IS NOT NULL
                 UNION ALL SELECT NULL, tid FROM %1$s WHERE tid IS NOT NULL)""".formatted(found);
    }

    /**
     * Returns the findings of a single join if the keys are unique, which is the usual case. With unique source keys,
     * each target row is in at most one pair. A matched key therefore repeats in the target exactly when more target
     * rows than source rows are paired.
     */
    private Optional<Findings> ifKeysUnique(CandidateRows.Selection target, BinaryOperator<String> byKey) {
        if (sourceKey.isEmpty()
                || rows.deletes
                || DuplicateKeyFilter.in(context, tables.source, keyForms(Side.SOURCE))
                        .any()) {
            return Optional.empty();
        }
        Findings found = joinOfUniqueKeys(target.relation(), byKey);
        if (DuplicateKeyFilter.knownUnique(context, tables.target, keyForms(Side.TARGET))) {
            return Optional.of(found);
        }
        long[] unpaired = new long[2];
        context.engine.query(
                "SELECT count(*) - count(tid), count(*) - count(sid) FROM " + found.bad(),
                row -> Arrays.setAll(unpaired, row::count));
        return tables.source.rows() - unpaired[0] == candidates.count(target) - unpaired[1]
                ? Optional.of(found)
                : Optional.empty();
    }

    /** Runs the join, over as few rows and with as little conversion to text as the tables allow. */
    private Findings joinOfUniqueKeys(String target, BinaryOperator<String> byKey) {
        if (tables.source.isComputed() && tables.target.isComputed()) {
            return new Findings(
                    context.materialize(byKey.apply(
                            rows.originalSide(tables.source, Side.SOURCE),
                            rows.originalSide(tables.target, Side.TARGET))),
                    Map.of());
        }
        Optional<IdenticalRows.Rest> rest = IdenticalRows.rest(
                context,
                tables,
                Stream.concat(rows.key.stream(), values.stream().map(Compared::pair))
                        .toList());
        String join = rest.map(some ->
                        byKey.apply(rows.side(some.source(), Side.SOURCE), rows.side(some.target(), Side.TARGET)))
                .orElseGet(() -> byKey.apply(source, target));
        return new Findings(context.materialize(join), Map.of(), rest.orElse(null));
    }

    /** Returns the one-to-one findings query. Unique keys need only a join; repeated keys are paired copy by copy. */
    private String copyByCopy(String target, BinaryOperator<String> byKey) {
        DuplicateKeyFilter duplicateKeyFilter = new DuplicateKeyFilter(context, keyNames, List.of(source, target));
        String simple = byKey.apply(duplicateKeyFilter.besides(source), duplicateKeyFilter.besides(target));
        if (!duplicateKeyFilter.any()) {
            return simple;
        }
        String sources = context.materialize(numbered(duplicateKeyFilter.among(source)));
        String targets = context.materialize(numbered(duplicateKeyFilter.among(target)));
        return simple + " UNION ALL " + rows.compareByPlace(leftovers(sources, targets), leftovers(targets, sources));
    }

    /** Numbers the copies of each row, so that equal rows can be paired one to one. */
    private String numbered(String side) {
        return "SELECT *, row_number() OVER (PARTITION BY %s ORDER BY %s) AS nth FROM %s"
                .formatted(
                        SqlLists.list(SqlLists.concat(keyNames, valueNames)),
                        SqlLists.list(SqlLists.concat(candidates.precedence(), List.of(Table.ID))),
                        side);
    }

    /** Returns the numbered rows that have no exact match. */
    private String leftovers(String own, String other) {
        List<String> exactly = SqlLists.concat(SqlLists.concat(keyNames, valueNames), List.of("nth"));
        return "(SELECT * FROM %s s ANTI JOIN %s t ON %s)".formatted(own, other, SqlLists.same(exactly));
    }

    private String any(String target) {
        String unanswered = context.materialize("SELECT * FROM " + unmatched(source, target, Side.SOURCE));
        String partners = keyed
                ? "(SELECT * FROM %s WHERE place = 1)"
                        .formatted(rows.placed(unmeasured.unreserved("(SELECT * FROM %s s SEMI JOIN %s t ON %s)"
                                .formatted(target, unanswered, SqlLists.same(keyNames)))))
                : "(SELECT * FROM %s WHERE false)".formatted(target);
        String extra = keyed
                ? "(SELECT * FROM %s s ANTI JOIN %s t ON %s)".formatted(target, source, SqlLists.same(keyNames))
                : unmatched(target, source, Side.TARGET);
        return rows.compare(unanswered, "LEFT", partners, keyNames) + " UNION ALL " + rows.extras(extra);
    }

    /**
     * Returns the rows that match no row of the other side. Exact matches are removed first, because applying a tolerance is slower.
     */
    private String unmatched(String own, String other, Side side) {
        String inexact = "(SELECT * FROM %s s ANTI JOIN %s t ON %s)"
                .formatted(own, other, SqlLists.same(SqlLists.concat(keyNames, valueNames)));
        if (values.stream().allMatch(column -> column.tolerance() == null)) {
            return inexact;
        }
        return rows.unmatched(context.materialize("SELECT * FROM " + inexact), other, side);
    }
}
