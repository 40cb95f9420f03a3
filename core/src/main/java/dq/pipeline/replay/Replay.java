package dq.pipeline.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.ScratchFolder;
import dq.UsageException;
import dq.io.Address;
import dq.pipeline.HeldRecords;
import dq.pipeline.LineOutput;
import dq.pipeline.PipelineContext;
import dq.pipeline.PipelineRecord;
import dq.pipeline.RecordInput;
import dq.pipeline.RecordOutput;
import dq.result.Position;
import dq.result.mask.Digest;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Fetches records from a topic, and then sends them again with their bytes, keys, headers and timestamps. */
public final class Replay implements AutoCloseable {
    private final Address.Topic from;
    private final PipelineContext context;
    private final ScratchFolder scratch = ScratchFolder.create();
    private final HeldRecords held = new HeldRecords(scratch);

    /** The Kafka key, or "", of each listed record that has not been fetched yet, by partition and offset. */
    private final Map<Integer, SortedMap<Long, String>> wanted = new TreeMap<>();

    private long fetched;
    private long tombstones;

    public Replay(Address.Topic from, PipelineContext context) {
        this.from = from;
        this.context = context;
    }

    /** Asks for a listed record, and returns false if it had been asked for already. */
    public boolean add(ListedRecord listed) {
        if (!(listed.position() instanceof Position.InTopic position)) {
            throw new UsageException(
                    listed.position() instanceof Position.InTable table
                            ? "The listed records are rows of " + table.table()
                                    + ", not of a topic; --signal has Debezium send them again"
                            : "The listed records are in a file, not in a topic; the list itself has each one whole");
        }
        if (!position.topic().equals(from.name())) {
            throw new UsageException(
                    "The listed records are from topic " + position.topic() + ", but --from is " + from);
        }
        return wanted.computeIfAbsent(position.partition(), first -> new TreeMap<>())
                        .put(position.offset(), Objects.requireNonNullElse(listed.kafkaKey(), ""))
                == null;
    }

    /** Fetches the records that were asked for, and returns the positions of those that the topic no longer has. */
    public List<Position> fetchListed() {
        new TopicScan(from, context).only(wanted, record -> {
            ConsumerRecord<byte[], byte[]> read = requireNonNull(record.origin);
            requireSameKey(
                    read,
                    requireNonNull(requireNonNull(wanted.get(read.partition())).remove(read.offset())));
            hold(record);
        });
        List<Position> gone = new ArrayList<>();
        wanted.forEach((partition, offsets) ->
                offsets.keySet().forEach(offset -> gone.add(new Position.InTopic(from.name(), partition, offset))));
        return gone;
    }

    /** Fetches all of a dead-letter topic, without the header that says why each record is there. */
    public void fetchAll() {
        new TopicScan(from, context).all(record -> hold(record.withoutCause()));
    }

    /** Guards against a topic that was made again. Only plain keys can be compared, as the list has others decoded. */
    private void requireSameKey(ConsumerRecord<byte[], byte[]> record, String listed) {
        String key = record.key() == null ? "" : new String(record.key(), UTF_8);
        if (!listed.isEmpty() && !Digest.isDigest(listed) && key.matches("[ -z]*") && !key.equals(listed)) {
            throw new RunException(
                    "The record at " + new Position.InTopic(from.name(), record.partition(), record.offset())
                            + " has another key than the listed one, so this is not the topic that was measured. Nothing was sent");
        }
    }

    private void hold(PipelineRecord record) {
        held.add(new RecordInput.Batch(List.of(record), null));
        fetched++;
        tombstones += record.value == null ? 1 : 0;
    }

    public long fetched() {
        return fetched;
    }

    /** Sends the fetched records, each partition's in their order. A file is appended to. This blocks until they have arrived. */
    public void send(Address to) {
        if (tombstones > 0 && !(to instanceof Address.Topic)) {
            throw new UsageException("Among the records are tombstones, which only a topic can take");
        }
        try (RecordOutput output = to instanceof Address.Topic
                ? RecordOutput.open(to, context)
                : LineOutput.open(to, context.stdout(), StandardOpenOption.APPEND)) {
            held.forEach(batch -> batch.messages().forEach(output::write));
            output.sync();
        }
    }

    @Override
    public void close() {
        try (scratch) {
            held.close();
        }
    }
}
