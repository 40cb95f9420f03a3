package dq.connector.kafka;

import dq.engine.IdSet;
import dq.format.debezium.ChangeEvent;
import dq.spi.RowWriter;
import dq.spi.ScanRequest;
import dq.value.MalformedRecordException;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Writes the records of a {@link KafkaSplit} that are within its time range and ids. Not thread-safe. */
final class RecordWriter implements AutoCloseable {
    /** The first change events are held back, up to these limits, until they have shown how columns are encoded. */
    private static final int PREVIEW_RECORDS = 1000;

    private static final int PREVIEW_BYTES = 16 << 20;

    private final RowWriter rows;
    private final KafkaRecordDecoder decoder;
    private final KafkaSource.Receiver receiver;
    private final @Nullable IdSet ids;
    private final long since;
    private final long until;
    private final @Nullable KeyLog keys;
    private final @Nullable LatestKeys latest;
    private final @Nullable RowVersions versions;
    private @Nullable List<ConsumerRecord<byte[], byte[]>> held;
    private long heldBytes;

    /** Creates a writer. If ids are given, they are those of a stream's window, whose records each stand alone. */
    RecordWriter(KafkaSource source, ScanRequest request, RowWriter rows, @Nullable IdSet ids) {
        this.rows = rows;
        this.ids = ids;
        decoder = new KafkaRecordDecoder(source, request.columns());
        receiver = source.writer(request.columns(), rows);
        since = source.options().sinceMillis(request.now());
        until = source.options().untilMillis(request.now());
        boolean events = source.envelope() != null;
        held = events ? new ArrayList<>() : null;
        latest = ids == null && source.keepsLatestPerKey() ? new LatestKeys() : null;
        versions = ids == null && events ? new RowVersions(rows.scratch()) : null;
        keys = latest == null && versions == null ? null : new KeyLog(rows.scratch());
    }

    void write(ConsumerRecord<byte[], byte[]> record) {
        if (held == null) {
            select(record);
            return;
        }
        decoder.preview(record);
        held.add(record);
        heldBytes += record.serializedValueSize();
        if (held.size() >= PREVIEW_RECORDS || heldBytes >= PREVIEW_BYTES) {
            release();
        }
    }

    private void release() {
        if (held != null) {
            held.forEach(this::select);
            held = null;
        }
    }

    private void select(ConsumerRecord<byte[], byte[]> record) {
        long time = record.timestamp();
        long id = TopicIds.of(record.partition(), record.offset());
        if (time < 0 && (since != Long.MIN_VALUE || until != Long.MAX_VALUE)) {
            rows.countForWarning("since and until leave out %s without a Kafka timestamp");
        } else if (time >= since && time < until && (ids == null || ids.contains(id))) {
            try {
                DecodedRecord decoded = keys == null ? decoder.decode(record) : decodeAndLog(id, record, keys);
                byte[] stored = decoded.stored();
                if (!decoded.redundant() && (versions == null || !RowVersions.lacksValues(decoded))) {
                    receiver.accept(id, time, stored, 0, stored == null ? 0 : stored.length);
                }
            } catch (MalformedRecordException e) {
                rows.identify(id, time);
                rows.malformed(TimestampExtractor.text(record.value()), String.valueOf(e.getMessage()));
            }
        }
    }

    /** Decodes a record and logs its key. Even a malformed record replaces the earlier ones with its key. */
    private DecodedRecord decodeAndLog(long id, ConsumerRecord<byte[], byte[]> record, KeyLog log)
            throws MalformedRecordException {
        byte[] key = record.key() == null ? null : decoder.canonicalKey(record);
        DecodedRecord decoded;
        try {
            decoded = decoder.decode(record);
        } catch (MalformedRecordException e) {
            log.add(id, record.timestamp(), key, null, RowVersions.NO_ROW);
            throw e;
        }
        ChangeEvent change = decoded.change();
        // A delete that is a row must stay its key's last record, although a tombstone follows it.
        if (!decoded.redundant()) {
            log.add(id, record.timestamp(), key, change, versions == null ? RowVersions.NO_ROW : versions.add(decoded));
        }
        if (latest != null && change != null && change.effect() == ChangeEvent.Effect.DELETES_ALL) {
            latest.addTruncate(id, record.timestamp(), log.numberOf(change.table()), change.position());
        } else if (latest != null && key == null) {
            rows.countForWarning("%s without a Kafka key can neither replace a row nor be replaced");
        }
        return decoded;
    }

    /** Writes the rows that had to wait for the end of the read. */
    void finish() {
        release();
        decoder.finish(rows);
        if (keys != null) {
            String log = keys.relation(rows.database());
            if (versions != null) {
                versions.writeFilled(log, rows.database(), receiver);
            }
            if (latest != null) {
                rows.keepOnly(latest.query(log));
            }
        }
    }

    @Override
    public void close() {
        try (keys;
                versions) {
            held = null;
        }
    }
}
