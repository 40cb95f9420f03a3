package dq.cassandra;

import com.datastax.oss.driver.api.core.data.CqlVector;
import com.datastax.oss.driver.api.core.data.GettableByIndex;
import com.datastax.oss.driver.api.core.data.TupleValue;
import com.datastax.oss.driver.api.core.data.UdtValue;
import java.net.InetAddress;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts the Cassandra driver's values to plain Java values. */
final class CassandraValues {
    private CassandraValues() {}

    /** Returns the value at an index. It checks for null first, as the driver turns a null collection into empty. */
    static @Nullable Object at(GettableByIndex row, int place) {
        return row.isNull(place) ? null : plain(row.getObject(place));
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof UdtValue struct) {
            Map<String, @Nullable Object> members = new LinkedHashMap<>();
            for (int i = 0; i < struct.size(); i++) {
                members.put(struct.getType().getFieldNames().get(i).asInternal(), at(struct, i));
            }
            return members;
        } else if (value instanceof TupleValue tuple) {
            return IntStream.range(0, tuple.size()).mapToObj(i -> at(tuple, i)).toList();
        } else if (value instanceof Map<?, ?> entries) {
            Map<@Nullable Object, @Nullable Object> members = new LinkedHashMap<>();
            entries.forEach((key, member) -> members.put(plain(key), plain(member)));
            return members;
        } else if (value instanceof Collection<?> elements) {
            return elements.stream().map(CassandraValues::plain).toList();
        } else if (value instanceof CqlVector<?> vector) {
            return vector.stream().map(CassandraValues::plain).toList();
        }
        return value instanceof InetAddress address ? address.getHostAddress() : value;
    }
}
