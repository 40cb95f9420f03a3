package dq.source;

import static java.util.Objects.requireNonNull;

import dq.Address;
import dq.RunException;
import dq.Words;
import dq.decode.Unpacker;
import dq.decode.Unreadable;
import dq.engine.IdSet;
import dq.kafka.BoundedRead;
import dq.kafka.Cluster;
import dq.kafka.KafkaSettings;
import dq.kafka.Topics;
import dq.result.OffsetRange;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads a topic's committed records from its start to its present end. It joins no group and commits nothing. */
final class KafkaSource {
    private final Load load;
    private final Messages messages;
    private final long since;
    private final long until;
    private final @Nullable LatestKeys latest;
    private long keyless;

    private KafkaSource(Load load, Instant now, @Nullable LatestKeys latest) {
        this.load = load;
        this.latest = latest;
        messages = new Messages(load.source, load.selection);
        TopicOptions options = load.source.topicOptions();
        since = options.since() == null ? Long.MIN_VALUE : options.since().millis(now);
        until = options.until() == null ? Long.MAX_VALUE : options.until().millis(now);
    }

    /** A change topic stands for its table, unless the rule asks for every change. */
    static boolean isState(Source source) {
        return Objects.requireNonNullElse(
                source.topicOptions().latestPerKey(), source.packing().envelope() != null);
    }

    static void read(Address.Topic topic, Load load, Inputs inputs, Instant now) {
        Cluster cluster = load.source.cluster(inputs.kafka());
        try (LatestKeys latest = isState(load.source) ? new LatestKeys(load.scratch) : null;
                KafkaConsumer<byte[], byte[]> consumer = cluster.consumer(null)) {
            KafkaSource source = new KafkaSource(load, now, latest);
            source.inRanges(cluster, (starts, ends) -> {
                BoundedRead read = new BoundedRead(consumer, starts, ends);
                for (long total = read.remaining(); read.remaining() > 0; ) {
                    read.poll(source::accept);
                    inputs.progress().advance(load.source.name(), total - read.remaining(), total);
                }
                return read;
            });
            source.warnOfGaps();
            if (latest != null) {
                load.keepOnly(latest.query(load.database()));
            }
        } catch (KafkaException e) {
            throw failure(topic.name(), cluster, e);
        }
    }

    /** Finds each partition's range of offsets, and has another read them. */
    static <T> T inRanges(Load load, Slice.Order order, Function<Map<Integer, OffsetRange>, T> reader) {
        return new KafkaSource(load, order.now(), null).inRanges(load.source.cluster(order.kafka()), (starts, ends) -> {
            Map<Integer, OffsetRange> ranges = new HashMap<>();
            starts.forEach((partition, start) ->
                    ranges.put(partition.partition(), new OffsetRange(start, requireNonNull(ends.get(partition)))));
            return reader.apply(ranges);
        });
    }

    /** Reads a worker's slice. */
    static void read(Slice.InTopic slice, Load load, Slice.Order order) {
        KafkaSource source = new KafkaSource(load, order.now(), null);
        IdSet ids = slice.ids() == null ? null : IdSet.parse(slice.ids());
        readRange(
                load.source,
                order.kafka(),
                slice.partition(),
                new OffsetRange(slice.start(), slice.endExclusive()),
                record -> {
                    if (ids == null || ids.contains(TopicIds.of(record.partition(), record.offset()))) {
                        source.accept(record);
                    }
                },
                () -> false);
    }

    /** Reads until the range ends or there is enough, and returns the offset to go on from. */
    static long readRange(
            Source source,
            KafkaSettings kafka,
            int number,
            OffsetRange range,
            Consumer<ConsumerRecord<byte[], byte[]>> records,
            BooleanSupplier enough) {
        Cluster cluster = source.cluster(kafka);
        TopicPartition partition = new TopicPartition(((Address.Topic) source.address()).name(), number);
        try {
            return BoundedRead.range(cluster, partition, range.start(), range.endExclusive(), records, enough);
        } catch (KafkaException e) {
            throw failure(partition.topic(), cluster, e);
        }
    }

    private static RunException failure(String topic, Cluster cluster, KafkaException cause) {
        return cause instanceof OffsetOutOfRangeException gone
                ? new RunException(
                        "Cannot read topic " + topic + " at " + cluster.servers() + ": the records at "
                                + gone.offsetOutOfRangePartitions() + " were deleted before they were read; run again",
                        cause)
                : cluster.failure("read topic " + topic, cause);
    }

    private <T> T inRanges(
            Cluster cluster, BiFunction<Map<TopicPartition, Long>, Map<TopicPartition, Long>, T> reader) {
        String topic = ((Address.Topic) load.source.address()).name();
        try (Topics topics = cluster.topics()) {
            Topics.Layout layout = topics.describe(topic);
            Map<TopicPartition, Long> starts = new HashMap<>(topics.starts(layout.partitions()));
            Map<TopicPartition, Long> ends = topics.readableEnds(layout.partitions(), load::warn);
            if (since > 0) {
                // Timestamps are in no order, so the index can say where to start but not where to stop.
                Map<TopicPartition, Long> first = topics.offsetsAt(layout.partitions(), since);
                ends.forEach((partition, end) -> {
                    long offset = first.getOrDefault(partition, -1L);
                    starts.put(partition, offset < 0 ? end : Math.min(offset, end));
                });
            }
            for (TopicPartition partition : layout.partitions()) {
                load.offsets.put(
                        partition.toString(),
                        new OffsetRange(requireNonNull(starts.get(partition)), requireNonNull(ends.get(partition))));
            }
            T read = reader.apply(starts, ends);
            if (!topics.describe(topic).id().equals(layout.id())) {
                throw failure(topic, cluster, new KafkaException("it was deleted and made again meanwhile"));
            }
            return read;
        }
    }

    private void accept(ConsumerRecord<byte[], byte[]> record) {
        long time = record.timestamp();
        if (time < 0 && (since != Long.MIN_VALUE || until != Long.MAX_VALUE)) {
            load.timeless++;
            return;
        }
        if (time < since || time >= until) {
            return;
        }
        long id = TopicIds.of(record.partition(), record.offset());
        try {
            byte[] row =
                    messages.withColumns(record, latest == null ? messages.row(record) : noteKey(id, record, latest));
            load.addMessage(id, time, row, 0, row == null ? 0 : row.length);
        } catch (Unreadable e) {
            byte[] value = Objects.requireNonNullElse(record.value(), new byte[0]);
            load.intake()
                    .addMalformed(
                            id,
                            value,
                            0,
                            value.length > RecordReader.LONGEST ? 1024 : value.length,
                            String.valueOf(e.getMessage()));
        }
    }

    /** Returns the record's row. */
    private byte @Nullable [] noteKey(long id, ConsumerRecord<byte[], byte[]> record, LatestKeys keys)
            throws Unreadable {
        keys.add(id, record.timestamp(), record.key() == null ? null : messages.identity(record.key()));
        Unpacker.Change change = messages.change(record);
        if (change.effect() == Unpacker.Effect.DELETES_ALL) {
            keys.addTruncate(id, record.timestamp());
        } else if (record.key() == null) {
            keyless++;
        }
        return change.row();
    }

    private void warnOfGaps() {
        if (keyless > 0) {
            load.warn(
                    Words.count(keyless, "record") + " without a Kafka key can neither replace a row nor be replaced");
        }
    }
}
