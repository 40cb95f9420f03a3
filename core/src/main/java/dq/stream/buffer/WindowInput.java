package dq.stream.buffer;

import dq.connector.SourceConfig;
import dq.job.Job;
import dq.result.BadRecord;
import dq.result.OffsetRange;
import dq.result.Samples;
import dq.result.SourceResult;
import dq.sink.BadRecordFiles;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One topic's input to one window: its records, the lookback and grace-period records before and after it, the late records
 * that are still kept, and the late or malformed records not yet reported.
 */
public record WindowInput(
        SourceConfig source,
        List<Segment> before,
        List<Segment> own,
        List<Segment> after,
        List<Segment> late,
        Map<String, OffsetRange> offsets,
        UnwindowedRecords unwindowed) {
    public SourceResult result() {
        SourceResult.Counts counts = own.stream()
                .map(segment -> segment.paneTable().summary().counts())
                .reduce(unwindowed.counts(), SourceResult.Counts::plus);
        Stream<BadRecord> malformed = own.stream()
                .flatMap(segment -> segment.paneTable().malformed().stream())
                .limit(Samples.KEPT);
        return new SourceResult(
                source.name(),
                counts,
                offsets,
                source.thresholds().judge(counts.metrics(), counts.records()),
                Samples.ofUnread(
                        Stream.concat(malformed.map(unwindowed.mask::apply), unwindowed.samples.stream())
                                .toList(),
                        counts.malformed() + counts.late()));
    }

    public void writeBadRecords(BadRecordFiles files) {
        own.stream()
                .filter(segment -> segment.paneTable().summary().counts().malformed() > 0)
                .forEach(segment -> files.append(Job.malformedName(source), segment.malformed()));
        unwindowed.moveTo(files);
    }
}
