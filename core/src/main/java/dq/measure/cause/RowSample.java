package dq.measure.cause;

import dq.engine.ChangeColumns;
import dq.engine.Dialect;
import dq.engine.PairFunction;
import dq.engine.Row;
import dq.engine.Table;
import dq.measure.MeasureContext;
import dq.measure.SqlLists;
import dq.result.Position;
import dq.sql.PreparedTable;
import dq.sql.TableView;
import dq.value.ColumnType;
import dq.value.Leaves;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A bounded sample of a table's rows, on which the search for segments runs. It has a share of all rows, and a larger
 * share of each fault's rows, so that a rare fault is seen too. The same rows are chosen on every engine.
 */
public final class RowSample {
    private static final int MAX_ROWS = 30_000;
    private static final int MAX_CELLS = 1_000_000;
    private static final int ROWS_PER_FAULT = 3_000;
    private static final int MAX_FEATURES = 300;

    /** A longer text is not fetched, even to look for nested fields. */
    private static final int MAX_TEXT = 4_000;

    /** The modulus of {@link #scatter}, a prime. */
    private static final long MODULUS = 2_147_483_647;

    final Map<String, Feature> features = new LinkedHashMap<>();

    /** For each fault, the rows that have it, and the rows that could be seen not to have it. */
    final List<BitSet> cases = new ArrayList<>();

    final List<BitSet> controls = new ArrayList<>();

    private final Dialect dialect;
    private final List<Feature> fetched = new ArrayList<>();
    private int size;

    /**
     * Draws the sample.
     *
     * @param rows the table's rows, with a flag {@code f0, …} for each fault and a flag {@code h0, …} where it is hidden
     * @param counts how many rows each fault has
     */
    RowSample(MeasureContext context, Table table, long total, String rows, List<Long> counts) {
        dialect = context.dialect;
        addPosition(table);
        table.columns().stream()
                .limit(MAX_FEATURES)
                .forEach(column -> fetch(new Feature(
                        column.name(),
                        column.sql(),
                        Feature.Use.EITHER,
                        column.type() instanceof ColumnType.Time time
                                        && !time.format().isDefault()
                                ? time.format()
                                : ValuePair.ISO,
                        text -> text)));
        table.find(ChangeColumns.HEADERS)
                .ifPresent(headers -> fetch(plain("_headers", headers.sql(), Feature.Use.VALUES, text -> text)));
        long base = threshold(Math.min(MAX_ROWS, MAX_CELLS / Math.max(1, fetched.size())), total);
        List<String> items = new ArrayList<>(fetched.stream()
                .map(feature -> "CASE WHEN length(%1$s) > %2$s THEN '%3$s' ELSE %1$s END"
                        .formatted(feature.sql(), MAX_TEXT, Table.NOTHING))
                .toList());
        List<String> chosen = new ArrayList<>(List.of("chance < " + base));
        for (int i = 0; i < counts.size(); i++) {
            chosen.add("f%s AND chance < %s".formatted(i, Math.max(base, threshold(ROWS_PER_FAULT, counts.get(i)))));
            items.add("CASE WHEN %s THEN 1 WHEN NOT f%s AND NOT h%2$s AND chance < %s THEN 2 END"
                    .formatted(chosen.get(i + 1), i, base));
            cases.add(new BitSet());
            controls.add(new BitSet());
        }
        context.engine.query(
                "SELECT %s FROM (SELECT *, %s AS chance FROM %s) WHERE %s ORDER BY %s"
                        .formatted(SqlLists.list(items), scatter(Table.ID), rows, SqlLists.any(chosen), Table.ID),
                this::add);
    }

    /** Returns SQL that turns an id into a number that looks random. Squaring breaks up the patterns of rising ids. */
    static String scatter(String id) {
        String mixed = "((%s %% %s * 950706376 + 1442695040) %% %2$s)".formatted(id, MODULUS);
        return "(%1$s * %1$s %% %2$s * 742938285 %% %2$s)".formatted(mixed, MODULUS);
    }

    /** Returns a condition that about {@code wanted} of some number of rows meet, the same ones on every engine. */
    public static String drawn(String id, long wanted, String rows) {
        return "%s * CAST(%s AS DOUBLE) < %s".formatted(scatter(id), rows, MODULUS * wanted);
    }

    private static long threshold(long wanted, long rows) {
        return rows <= wanted ? MODULUS : MODULUS * wanted / rows;
    }

    private void addPosition(Table table) {
        // A query may have renumbered the rows.
        if (TableView.underlying(table) instanceof PreparedTable) {
            return;
        }
        UnaryOperator<String> text = number -> "CAST(" + number + " AS STRING)";
        if (table.hasTimes()) {
            fetch(plain("_partition", text.apply(table.partition()), Feature.Use.VALUES, number -> number));
            fetch(plain(
                    "_offset",
                    text.apply(Table.ID + " % " + (1L << Table.OFFSET_BITS)),
                    Feature.Use.RANGE,
                    number -> number));
            fetch(plain(
                    "_timestamp",
                    text.apply(Table.TIME),
                    Feature.Use.RANGE,
                    millis -> Instant.ofEpochMilli(Long.parseLong(millis)).toString()));
        } else {
            fetch(plain(
                    "_file",
                    text.apply("(" + Table.ID + " >> " + Table.ROW_BITS + ")"),
                    Feature.Use.VALUES,
                    number -> table.positions().of(Long.parseLong(number) << Table.ROW_BITS)
                                    instanceof Position.InFile file
                            ? file.label()
                            : number));
        }
    }

    private static Feature plain(String name, String sql, Feature.Use use, UnaryOperator<String> display) {
        return new Feature(name, sql, use, ValuePair.ISO, display);
    }

    private void fetch(Feature feature) {
        fetched.add(feature);
        features.put(feature.name, feature);
    }

    private void add(Row row) {
        for (int i = 0; i < fetched.size(); i++) {
            Feature feature = fetched.get(i);
            String text = row.text(i);
            if (text != null && (text.startsWith("{") || text.equals(Table.NOTHING))) {
                feature.setUnusable(size);
                Leaves.of(text).forEach((path, value) -> addLeaf(feature, path, value));
            } else if (text != null) {
                feature.set(size, text);
            }
        }
        for (int i = 0; i < cases.size(); i++) {
            cases.get(i).set(size, row.count(fetched.size() + i) == 1);
            controls.get(i).set(size, row.count(fetched.size() + i) == 2);
        }
        size++;
    }

    private void addLeaf(Feature object, String path, String value) {
        if (features.size() < 2 * MAX_FEATURES || features.containsKey(object.name + path)) {
            features.computeIfAbsent(
                            object.name + path,
                            name -> plain(
                                    name,
                                    dialect.apply(new LeafAt(path), object.sql(), Table.NOTHING),
                                    Feature.Use.EITHER,
                                    text -> text))
                    .set(size, value);
        }
    }

    /** Gives the text of the field at a path that {@link Leaves#of} returned. */
    private record LeafAt(String path) implements PairFunction {
        @Override
        public @Nullable String apply(@Nullable String object, @Nullable String unused) {
            return Leaves.of(object).get(path);
        }
    }
}
