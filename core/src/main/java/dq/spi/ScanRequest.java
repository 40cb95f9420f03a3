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
 * The parameters of one read of a source. The request is complete before any reader starts, and never changes.
 *
 * @param name the source's name in the rule file
 * @param columns the columns that the measures need; a reader may leave out the rest
 * @param types the source's {@code types} key
 * @param now the instant that relative times, such as {@code since: 1h}, count back from
 * @param splitBytes computes the target size of a split from the size of the whole source; null for the embedded
 *     engine, which prefers few splits
 * @param warnings receives warnings from planning; a split warns through its {@link RowWriter} instead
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
    /** Which values decide the type of a column that {@code types} omits: most, all, or none (making it a string). */
    public enum Inference {
        MOST,
        ALL,
        NONE
    }

    /** Lets a partitioned table skip the partitions in which the source's {@code where} keeps no row. */
    public interface PartitionFilter {
        /**
         * Returns the indexes of the partitions that may hold a row which passes the filter.
         *
         * @param partitions for each partition, its values of the partition keys
         */
        BitSet keep(List<String> keys, List<List<@Nullable Object>> partitions);

        /**
         * Returns the keys whose values are strings. The filter treats them as strings, so a reader must too, by
         * calling {@link RowWriter#assumeType}. Otherwise an hour such as "10" would be inferred as a number, unless a
         * partition such as "09" was read too.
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

    /** Returns the same request for another source, such as the Iceberg table that a Hive table turns out to be. */
    public ScanRequest withSource(DataSource other) {
        return new ScanRequest(
                name, address, other, columns, types, inference, partitions, now, context, splitBytes, warnings);
    }

    /** Returns the type that {@code types} gives a top-level column. An exact name wins over one in another case. */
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
