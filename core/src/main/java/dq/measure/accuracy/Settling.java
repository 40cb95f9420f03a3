package dq.measure.accuracy;

import static java.util.Objects.requireNonNull;

import dq.Tasks;
import dq.engine.ChangeColumns;
import dq.engine.Column;
import dq.engine.SourceTraits;
import dq.engine.Table;
import dq.measure.MeasureContext;
import dq.measure.Rereader;
import dq.measure.SqlLists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks at the differing keys again until a time has passed. A key that changes on either side meanwhile is in flight: it
 * differed because the two sources were read at different moments, or may have. Not thread-safe.
 */
final class Settling {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(250);

    /** With more differing keys than this, their values are not held in memory, and a table is read whole. */
    private static final long MAX_LISTED = 30_000;

    /** One of the two sources. */
    record Watched(Table table, SourceTraits traits, Side which) {}

    private final MeasureContext context;
    private final ComparedRows rows;
    private final String key;

    /** Each side's rows with a differing key, as they were first read. */
    private final Map<Watched, String> first = new LinkedHashMap<>();

    /** The differing keys that have not changed so far. */
    private String pending = "";

    private long pendingCount;

    private Settling(MeasureContext context, ComparedRows rows) {
        this.context = context;
        this.rows = rows;
        key = SqlLists.list(rows.keyNames);
    }

    /** Moves the findings whose key changes within the time to the metric {@code inFlight}. */
    static Findings apply(
            Findings found, MeasureContext context, ComparedRows rows, Watched source, Watched target, Duration time) {
        Settling settling = new Settling(context, rows);
        String keyed = context.materialize("""
                SELECT f.*%1$s FROM %2$s f JOIN %3$s s ON s.%5$s = sid
                UNION ALL SELECT f.*%1$s FROM %2$s f JOIN %4$s s ON s.%5$s = tid WHERE %6$s""".formatted(
                        SqlLists.more(rows.keyNames),
                        found.bad(),
                        settling.rowsOf(source.table(), source),
                        settling.rowsOf(target.table(), target),
                        Table.ID,
                        Findings.EXTRA));
        settling.keep("SELECT DISTINCT %s FROM %s".formatted(settling.key, keyed));
        settling.watch(List.of(source, target), time);
        return found.with(
                "(SELECT sid, tid%s FROM %s)"
                        .formatted(
                                SqlLists.more(SqlLists.names("d", rows.values.size())),
                                settling.join(keyed, "SEMI", settling.pending)),
                Findings.IN_FLIGHT,
                "(SELECT sid, tid, 1 AS n FROM %s)".formatted(settling.join(keyed, "ANTI", settling.pending)));
    }

    private void watch(List<Watched> sides, Duration time) {
        if (pendingCount == 0) {
            return;
        }
        // A topic comes first, since its new records are cheap to read and leave fewer keys to fetch from a table.
        sides.stream()
                .sorted(Comparator.comparing(side -> !side.traits().topic()))
                .forEach(side -> first.put(
                        side,
                        context.materialize("SELECT * FROM " + join(rowsOf(side.table(), side), "SEMI", pending))));
        while (true) {
            boolean last = context.rereader.elapsed().compareTo(time) >= 0;
            first.keySet().forEach(this::reread);
            if (last || pendingCount == 0) {
                return;
            }
            // Pausing for as long as has passed keeps the number of reads small.
            Duration elapsed = context.rereader.elapsed();
            Tasks.sleep(Collections.min(List.of(time.minus(elapsed), elapsed.plus(FIRST_PAUSE))));
        }
    }

    private void reread(Watched side) {
        if (pendingCount == 0) {
            return;
        }
        String before = requireNonNull(first.get(side));
        context.rereader.reread(side.table().source(), keyTexts(side), new Rereader.Receiver() {
            @Override
            public void rows(Table now) {
                String present = context.materialize(digests(rowsOf(now, side)));
                drop("(%1$s EXCEPT SELECT * FROM %2$s) UNION ALL (SELECT * FROM %2$s EXCEPT %1$s)"
                        .formatted(digests(before), present));
            }

            @Override
            public void newRecords(Table added) {
                String records = rowsOf(added, side);
                drop("SELECT * FROM %s WHERE k0 IS NOT NULL OR deleted IS NULL".formatted(records));
                if (side.traits().latestPerKey()) {
                    drop("SELECT * FROM %s s SEMI JOIN %s t ON s.kafka_key = t.kafka_key".formatted(before, records));
                    drop(
                            "SELECT * FROM %s s SEMI JOIN %s t ON t.operation = 't' AND coalesce(s.origin = t.origin, true)"
                                    .formatted(before, records));
                }
            }
        });
    }

    /** Returns a table's side, with the key's own texts {@code r0, r1, …} and what a topic says of each record. */
    private String rowsOf(Table table, Watched side) {
        List<String> more = new ArrayList<>(SqlLists.aliased(
                rows.key.stream()
                        .map(side.which()::of)
                        .map(column -> table.rebind(column).sql())
                        .toList(),
                "r"));
        Map.of(
                        "kafka_key",
                        ChangeColumns.KEY,
                        "operation",
                        ChangeColumns.OPERATION,
                        "origin",
                        ChangeColumns.TABLE,
                        "deleted",
                        ChangeColumns.DELETED)
                .forEach((alias, name) ->
                        more.add(table.find(name).map(Column::sql).orElse(Table.NOTHING) + " AS " + alias));
        return rows.reboundSide(table, side.which(), more);
    }

    /** Returns a query for a digest of the rows of each pending key. */
    private String digests(String side) {
        String hash = context.dialect.hash(SqlLists.concat(rows.joinNames, rows.valueNames));
        return "SELECT %1$s, count(*) AS copies, sum(CAST(%2$s AS DECIMAL(38, 0))) AS digest FROM %3$s GROUP BY %1$s"
                .formatted(key, hash, join(side, "SEMI", pending));
    }

    /** Returns the texts of the pending keys as either side spells them, by this side's names for the key's columns. */
    private Map<String, Set<String>> keyTexts(Watched side) {
        Map<String, Set<String>> texts = new HashMap<>();
        for (int i = 0;
                i < rows.key.size()
                        && pendingCount <= MAX_LISTED
                        && !side.traits().topic();
                i++) {
            Set<@Nullable String> values = new HashSet<>();
            for (String spelled : first.values()) {
                context.engine.query(
                        "SELECT DISTINCT r%s FROM %s".formatted(i, join(spelled, "SEMI", pending)),
                        row -> values.add(row.text(0)));
            }
            if (!values.contains(null)) {
                texts.put(side.which().of(rows.key.get(i)).path(), values);
            }
        }
        return texts;
    }

    private void drop(String changed) {
        keep("SELECT * FROM " + join(pending, "ANTI", "(" + changed + ")"));
    }

    private void keep(String keys) {
        pending = context.materialize(keys);
        pendingCount = context.engine.count(pending);
    }

    private String join(String left, String kind, String right) {
        return "(SELECT * FROM %s s %s JOIN %s t ON %s)".formatted(left, kind, right, SqlLists.same(rows.keyNames));
    }
}
