package dq.connector.kafka;

import dq.format.debezium.ChangeEvent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the last record of each Kafka key in a {@link KeyLog}, leaving out those that a truncate removed. */
final class LatestKeys {
    /** For each table and partition, the condition that a record comes after the last truncate event there. */
    private final Map<List<Integer>, String> truncates = new HashMap<>();

    /**
     * Registers a truncate event. Debezium sends it to one partition, where offsets give the order. In the others, the
     * place in the database's log does, or else the timestamp.
     */
    void addTruncate(long id, long time, int table, long place) {
        truncates.put(List.of(table, TopicIds.partition(id)), """
                 AND CASE WHEN %3$s <> %6$s AND origin NOT IN (%3$s, %6$s) THEN true WHEN part = %5$s THEN id >= %1$s
                  WHEN %7$s NOT IN (place, %4$s) THEN place > %4$s ELSE stamp > %2$s END""".formatted(
                        id, time, table, place, TopicIds.partition(id), KeyLog.NO_TABLE, ChangeEvent.NO_POSITION));
    }

    /**
     * Returns a query for the id of each key's last record. Within a partition, offsets give the order. Across
     * partitions, only timestamps do. That matters for a key that moved because partitions were added.
     */
    String query(String log) {
        return """
                SELECT arg_max(last, stamp::HUGEINT * 65536 + part) FROM (
                  SELECT key, part, max(id) AS last, arg_max(stamp, id) AS stamp
                  FROM %s WHERE true %s GROUP BY key, part)
                GROUP BY key""".formatted(log, String.join(" ", truncates.values()));
    }
}
