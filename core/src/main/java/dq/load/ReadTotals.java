package dq.load;

import dq.Words;
import dq.io.Utf8;
import dq.result.BadRecordExcerpt;
import dq.result.OffsetRange;
import dq.result.Samples;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Accumulates the counts, offsets and warnings of one read, or of several merged reads. Not thread-safe. */
final class ReadTotals {
    private static final String MISENCODED = "%s malformed: " + Utf8.COMPLAINT;

    private final Consumer<MalformedRecord> rejected;
    private final List<MalformedRecord> firstMalformed = new ArrayList<>();
    private final Map<String, OffsetRange> offsets = new LinkedHashMap<>();
    private final Map<String, Long> countedWarnings = new LinkedHashMap<>();
    private List<String> sampleWarnings = List.of();
    private boolean ownIds;
    private long read;
    private long malformed;
    private long notJson;
    private long tombstones;
    private long deleteRows;

    /** Creates empty totals. The consumer receives this read's malformed records, but not those of merged summaries. */
    ReadTotals(Consumer<MalformedRecord> rejected) {
        this.rejected = rejected;
    }

    void reject(long id, String text, String cause) {
        MalformedRecord malformedRecord = new MalformedRecord(id, text, cause);
        if (malformed++ < Samples.KEPT) {
            firstMalformed.add(
                    new MalformedRecord(id, Words.shortened(text, BadRecordExcerpt.MAX_WHOLE_LENGTH), cause));
        }
        if (cause.equals(Utf8.COMPLAINT)) {
            countForWarning(MISENCODED, 1);
        }
        rejected.accept(malformedRecord);
    }

    /** Calls {@link #reject} for a record that was given as JSON, and counts it if it is not a JSON object. */
    void rejectUndecodable(long id, String text, String cause) {
        notJson += cause.matches("(?s)not (a )?JSON.*") ? 1 : 0;
        reject(id, text, cause);
    }

    void addRows(long rows) {
        read += rows;
    }

    void addTombstone() {
        tombstones++;
    }

    void addDeleteRow() {
        deleteRows++;
    }

    void noteOwnIds() {
        ownIds = true;
    }

    /** Records a range of offsets. Several ranges of one partition merge into one, from the lowest to the highest. */
    void addOffsets(String partition, OffsetRange range) {
        offsets.merge(
                partition,
                range,
                (one, other) -> new OffsetRange(
                        Math.min(one.start(), other.start()), Math.max(one.endExclusive(), other.endExclusive())));
    }

    void countForWarning(String pattern, long records) {
        countedWarnings.merge(pattern, records, Long::sum);
    }

    void warnOfSample(List<String> messages) {
        sampleWarnings = sampleWarnings.isEmpty() ? List.copyOf(messages) : sampleWarnings;
    }

    /** Adds the totals of another read, and adds {@code shift} to the ids of its malformed records. */
    void add(ReadSummary other, long shift) {
        other.firstMalformed().stream()
                .limit(Samples.KEPT - firstMalformed.size())
                .forEach(malformedRecord -> firstMalformed.add(new MalformedRecord(
                        malformedRecord.id() + shift, malformedRecord.text(), malformedRecord.cause())));
        ownIds |= other.ownIds();
        read += other.read();
        malformed += other.malformed();
        notJson += other.notJson();
        tombstones += other.tombstones();
        deleteRows += other.deleteRows();
        other.offsets().forEach(this::addOffsets);
        other.countedWarnings().forEach(this::countForWarning);
        warnOfSample(other.sampleWarnings());
    }

    /** Returns whether any row was read that does not stand for a delete. */
    boolean hasValues() {
        return read > deleteRows;
    }

    ReadSummary summary(SourceSchema schema) {
        return new ReadSummary(
                schema.events(),
                schema.snapshot(schema.fields().root),
                schema.declared(),
                ownIds,
                read,
                malformed,
                notJson,
                tombstones,
                deleteRows,
                List.copyOf(firstMalformed),
                new LinkedHashMap<>(offsets),
                new LinkedHashMap<>(countedWarnings),
                sampleWarnings);
    }
}
