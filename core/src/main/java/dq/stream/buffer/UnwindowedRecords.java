package dq.stream.buffer;

import dq.ScratchFolder;
import dq.Words;
import dq.connector.SourceConfig;
import dq.job.Job;
import dq.result.BadRecord;
import dq.result.BadRecordSink;
import dq.result.Position;
import dq.result.Samples;
import dq.result.SourceResult;
import dq.result.mask.Mask;
import dq.sink.BadRecordFiles;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Collects the records of one topic that belong to no open or future window, such as late or malformed records. It
 * holds those read since the last result, and the next result counts them.
 */
public final class UnwindowedRecords {
    private final SourceConfig source;
    private final ScratchFolder scratch;
    private final boolean keep;
    private final Map<String, Path> files = new HashMap<>();
    private final Map<String, BadRecordSink.Writer> writers = new HashMap<>();
    final Mask mask;

    /** The first few records of each kind, masked. */
    final List<BadRecord> samples = new ArrayList<>();

    private long malformed;
    private long late;
    private long tombstones;

    /** Creates an empty collection. With {@code keep}, the records are written to files as well as counted. */
    public UnwindowedRecords(SourceConfig source, ScratchFolder scratch, boolean keep, Mask mask) {
        this.mask = mask;
        this.source = source;
        this.scratch = scratch;
        this.keep = keep;
    }

    public void addTombstone() {
        tombstones++;
    }

    public void addMalformed(Position position, String text, String cause) {
        write(Job.malformedName(source), malformed++, BadRecord.malformed(position, text, cause));
    }

    public void addLate(Position position, String record, long time) {
        write(
                source.name() + "." + BadRecord.LATE,
                late++,
                BadRecord.of(
                        BadRecord.LATE,
                        List.of(),
                        BadRecord.Located.of(position, record),
                        List.of(),
                        position + "  " + Words.shortened(record) + "  (late: its time is " + Instant.ofEpochMilli(time)
                                + ")"));
    }

    private void write(String name, long earlier, BadRecord record) {
        if (earlier < Samples.KEPT) {
            samples.add(mask.apply(record));
        }
        if (keep) {
            writers.computeIfAbsent(
                            name,
                            first -> BadRecordFiles.writerOf(
                                    files.computeIfAbsent(name, same -> scratch.newPath("jsonl"))))
                    .accept(mask.apply(record));
        }
    }

    public SourceResult.Counts counts() {
        return new SourceResult.Counts(0, malformed, tombstones, late);
    }

    /** Moves the records into a result's bad records. Nothing may be added afterwards. */
    void moveTo(BadRecordFiles badRecords) {
        writers.values().forEach(BadRecordSink.Writer::close);
        files.forEach(badRecords::adopt);
    }
}
