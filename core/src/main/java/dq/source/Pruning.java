package dq.source;

import dq.Scratch;
import dq.engine.DuckDb;
import dq.engine.Selection;
import dq.engine.Table;
import dq.sql.Condition;
import dq.sql.DuckDbTranslator;
import dq.sql.InferredTypes;
import dq.sql.Translator;
import dq.table.Rows;
import dq.value.ColumnType;
import dq.value.StoredType;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Asks a source's {@code where} which partitions it may keep rows of. The partitions are loaded as rows and filtered by
 * the code that will filter the real ones, so the two cannot disagree.
 */
final class Pruning {
    private Pruning() {}

    /** Returns those that may be kept. */
    static <T> List<T> keep(
            Load whole,
            DuckDb database,
            List<String> keys,
            List<T> partitions,
            Function<T, List<@Nullable Object>> values) {
        return places(whole, database, keys, partitions.stream().map(values).toList()).stream()
                .mapToObj(partitions::get)
                .toList();
    }

    private static BitSet places(
            Load whole, DuckDb database, List<String> keys, List<List<@Nullable Object>> partitions) {
        declareStrings(whole, keys, partitions);
        BitSet kept = new BitSet();
        Optional<Condition> test =
                whole.source.shaping().where().flatMap(where -> where.impliedFor(whole.source.name(), keys));
        if (test.isEmpty() || partitions.isEmpty()) {
            kept.set(0, partitions.size());
            return kept;
        }
        Selection selection = new Selection();
        selection.add(Selection.Extra.ALL_COLUMNS);
        selection.addOptional(whole.source.types().keySet());
        try (Scratch scratch = whole.scratch.child();
                Translator translator =
                        new DuckDbTranslator(database, whole.now, new InferredTypes(Map.of()), warning -> {})) {
            Load load = new Load(
                    whole.source, selection, new Load.Outputs(database, scratch, bad -> {}, warning -> {}), scratch);
            RowIntake rows = new RowIntake(load, Progress.NONE);
            rows.declare(keys.stream()
                    .map(key -> new Rows.Column(key, StoredType.Scalar.UNKNOWN))
                    .toList());
            declareStrings(load, keys, partitions);
            partitions.forEach(values -> rows.add(values.toArray()));
            String stored = load.store();
            Table all = new LoadedTable(load, stored, partitions.size());
            database.query(
                    "SELECT " + Table.ID + " FROM "
                            + translator.filter(all, test.get(), source -> all).relation(),
                    row -> kept.set((int) (row.count(0) - load.firstId())));
            database.drop(stored);
        }
        return kept;
    }

    /** Left to inference, hours from "10" on would be numbers, and strings again beside an "09". */
    private static void declareStrings(Load load, List<String> keys, List<List<@Nullable Object>> partitions) {
        for (int i = 0; i < keys.size(); i++) {
            int place = i;
            if (partitions.stream().anyMatch(values -> values.get(place) instanceof String)) {
                load.impliedTypes.put(load.fields.member(load.fields.root, keys.get(i)), ColumnType.Simple.STRING);
            }
        }
    }
}
