package dq.connector.kafka;

import dq.RunException;
import dq.engine.Table;

/** Packs a Kafka record's partition and offset into one row id, so that positions need no extra column. */
public final class TopicIds {
    private static final int OFFSET_BITS = Table.OFFSET_BITS;

    private TopicIds() {}

    public static long of(int partition, long offset) {
        if (offset >> OFFSET_BITS != 0 || partition >> (Long.SIZE - 1 - OFFSET_BITS) != 0) {
            throw new RunException("Partition " + partition + ", offset " + offset
                    + " is past the limits of 65,536 partitions and 2^47 offsets");
        }
        return ((long) partition << OFFSET_BITS) | offset;
    }

    public static int partition(long id) {
        return (int) (id >> OFFSET_BITS);
    }

    public static long offset(long id) {
        return id & ((1L << OFFSET_BITS) - 1);
    }
}
