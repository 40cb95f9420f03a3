package dq.hive;

import dq.io.Address;
import dq.value.ValueText;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.jspecify.annotations.Nullable;

/** A partition's name, such as {@code day=2026-01-31/hour=08}, and the values in it. */
record PartitionName(String text, List<FieldSchema> keys) {
    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";

    /** Returns the partition's values as the metastore stores them. */
    List<String> stored() {
        return Stream.of(text.split("/", -1))
                .map(part -> Address.Login.decoded(part.substring(part.indexOf('=') + 1)))
                .toList();
    }

    List<@Nullable Object> values() {
        List<String> stored = stored();
        return IntStream.range(0, keys.size())
                .<@Nullable Object>mapToObj(i -> stored.get(i).equals(NULL)
                        ? null
                        : value(stored.get(i), keys.get(i).getType()))
                .toList();
    }

    /** Parses a value as Hive does. For a numeric key, hour=08 is 8 and anything that is not a number is null. */
    private static @Nullable Object value(String stored, String type) {
        if (!type.matches("(tiny|small|big)?int|float|double|decimal.*")) {
            return type.equals("boolean") ? Boolean.valueOf(stored) : stored;
        }
        return stored.matches("[+-]?\\d+(\\.\\d+)?([eE][+-]?\\d{1,3})?") ? new BigDecimal(stored) : null;
    }

    /** Returns each value's text by partition key. A null value is the empty string. */
    Map<String, String> texts() {
        List<@Nullable Object> values = values();
        Map<String, String> texts = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            texts.put(keys.get(i).getName(), values.get(i) == null ? "" : ValueText.of(values.get(i)));
        }
        return texts;
    }
}
