package dq.connector;

import dq.ScratchFolder;
import dq.UsageException;
import dq.config.ColumnRef;
import dq.engine.Projection;
import dq.engine.Table;
import dq.engine.duckdb.DuckDb;
import dq.load.SourceLoader;
import dq.spi.DataSource;
import dq.spi.ReadContext;
import dq.spi.ScanRequest;
import dq.sql.Condition;
import dq.sql.DuckDbTranslator;
import dq.sql.InferredTypes;
import dq.sql.Translator;
import dq.value.ColumnType;
import dq.value.StoredColumn;
import dq.value.StoredType;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Finds the partitions in which a source's {@code where} may keep rows. The partition values are loaded as rows and
 * filtered by the same code that will filter the real rows, so the two cannot disagree.
 */
record PartitionPruner(SourceConfig source, Map<ColumnRef, ColumnType> types, ReadContext context, Instant now)
        implements ScanRequest.PartitionFilter {
    private static final long MEMORY = 256L << 20;

    @Override
    public BitSet keep(List<String> keys, List<List<@Nullable Object>> partitions) {
        BitSet all = new BitSet();
        all.set(0, partitions.size());
        try {
            return source.transforms()
                    .where()
                    .flatMap(where -> where.impliedFor(source.name(), keys))
                    .filter(test -> !partitions.isEmpty())
                    .map(test -> matchingPartitions(test, keys, partitions))
                    .orElse(all);
        } catch (UsageException e) {
            // Keep all partitions. The real filter reports any mistake, and the condition may be valid only on Spark.
            return all;
        }
    }

    private BitSet matchingPartitions(Condition test, List<String> keys, List<List<@Nullable Object>> partitions) {
        Projection columns = new Projection();
        columns.add(Projection.Extra.ALL_COLUMNS);
        columns.addOptional(types.keySet());
        DataSource.Unsplit asRows = (request, rows) -> {
            rows.declare(keys.stream()
                    .map(key -> new StoredColumn(key, StoredType.Scalar.UNKNOWN))
                    .toList());
            ScanRequest.PartitionFilter.textKeys(keys, partitions)
                    .forEach(key -> rows.assumeType(key, ColumnType.Simple.STRING));
            partitions.forEach(values -> rows.row(values.toArray()));
        };
        ScanRequest request =
                source.request(columns, context, now, null, warning -> {}).withSource(asRows);
        BitSet kept = new BitSet();
        try (ScratchFolder scratch = ScratchFolder.create();
                DuckDb database = new DuckDb(scratch, OptionalLong.of(MEMORY));
                Translator translator =
                        new DuckDbTranslator(database, now, new InferredTypes(Map.of()), warning -> {})) {
            Table all = SourceLoader.load(
                            request, asRows.splits(request), database, new SourceLoader.Outputs(scratch, bad -> {}))
                    .binder()
                    .get();
            database.query(
                    "SELECT " + Table.ID + " FROM "
                            + translator.filter(all, test, name -> all).relation(),
                    row -> kept.set((int) row.count(0) - 1));
        }
        return kept;
    }
}
