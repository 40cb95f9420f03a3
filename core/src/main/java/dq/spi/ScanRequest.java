package dq.spi;

import dq.Spelling;
import dq.config.ColumnRef;
import dq.engine.Projection;
import dq.io.Address;
import dq.value.ColumnType;
import java.time.Instant;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * All that is asked of one read of a source. It is complete before any reader starts, and never changes.
 *
 * @param name the source's name in the rule file
 * @param columns what the measures need; a reader may leave out the rest
 * @param types the source's {@code types} key
 * @param now what relative times, such as {@code since: 1h}, count back from
 * @param splitBytes null for the embedded engine, which wants few splits; otherwise it gives the bytes that a split
 *     should have, from those of the whole source
 * @param warnings takes what users should know about the plan; a split warns through its {@link RowWriter}
 */
public record ScanRequest(
        String name,
        Address address,
        DataSource source,
        Projection columns,
        Map<ColumnRef, ColumnType> types,
        Inference inference,
        PartitionFilter partitions,
        Instant now,
        ReadContext context,
        @Nullable LongUnaryOperator splitBytes,
        Consumer<String> warnings) {
    /** Whether a column that {@code types} does not declare is typed by most of its values, by all, or is a string. */
    public enum Inference {
        MOST,
        ALL,
        NONE
    }

    /** Lets a partitioned table skip the partitions in which the source's {@code where} keeps no row. */
    public interface PartitionFilter {
        /**
         * The places of the partitions that may hold a row which is kept.
         *
         * @param partitions for each partition, its values of those keys
         */
        BitSet keep(List<String> keys, List<List<@Nullable Object>> partitions);

        /**
         * The keys whose values are strings. The filter takes them for strings, so a reader must too, through
         * {@link RowWriter#assumeType}. Otherwise hours from "10" on would be numbers, and strings beside an "09".
         */
        static List<String> textKeys(List<String> keys, List<List<@Nullable Object>> partitions) {
            return IntStream.range(0, keys.size())
                    .filter(i -> partitions.stream().anyMatch(values -> values.get(i) instanceof String))
                    .mapToObj(keys::get)
                    .toList();
        }
    }

    public ScanRequest {
        columns.freeze();
    }

    /** The same request for another source, such as the Iceberg table that a Hive table turns out to be. */
    public ScanRequest withSource(DataSource other) {
        return new ScanRequest(
                name, address, other, columns, types, inference, partitions, now, context, splitBytes, warnings);
    }

    /** The type that {@code types} gives a top-level column: under its exact name, or else in any case. */
    public Optional<ColumnType> declaredType(String column) {
        return types.entrySet().stream()
                .filter(declared -> Spelling.fold(declared.getKey().name()).equals(Spelling.fold(column)))
                .min(Comparator.comparing(declared -> !declared.getKey().name().equals(column)))
                .map(Map.Entry::getValue);
    }

    /** Adds a warning about the source to the result. */
    public void warn(String message) {
        warnings.accept(name + ": " + message);
    }
}
