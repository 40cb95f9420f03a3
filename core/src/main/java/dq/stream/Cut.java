package dq.stream;

import dq.job.Job;
import dq.result.OffsetRange;
import dq.result.Samples;
import dq.result.SourceResult;
import dq.sink.BadRecordFiles;
import dq.source.Source;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What one result has of one topic: the segments before, in and after its window, and the strays since the last. */
record Cut(
        Source source,
        List<Segment> before,
        List<Segment> own,
        List<Segment> after,
        Map<String, OffsetRange> offsets,
        Strays strays) {
    SourceResult result() {
        SourceResult.Counts counts = own.stream()
                .map(segment -> segment.piece().summary().counts())
                .reduce(strays.counts(), SourceResult.Counts::plus);
        List<String> lines = Stream.concat(
                        own.stream()
                                .flatMap(segment -> segment.piece().malformed().lines().stream())
                                .limit(Samples.SHOWN),
                        strays.samples().lines().stream())
                .toList();
        return new SourceResult(
                source.name(),
                counts,
                offsets,
                source.thresholds().judge(counts.metrics(), counts.records()),
                new Samples(lines, counts.malformed() + counts.late()));
    }

    void writeBadRecords(BadRecordFiles files) {
        own.stream()
                .filter(segment -> segment.piece().summary().counts().malformed() > 0)
                .forEach(segment -> files.append(Job.malformedName(source), segment.malformed()));
        strays.moveTo(files);
    }
}
