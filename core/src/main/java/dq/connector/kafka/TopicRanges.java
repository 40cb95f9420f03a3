package dq.connector.kafka;

import dq.RunException;
import dq.Words;
import dq.engine.Projection;
import dq.kafka.TopicMetadata;
import dq.measure.SummaryText;
import dq.result.OffsetRange;
import dq.spi.ScanRequest;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/** Works out which offsets of a topic a batch reads, and warns where those are fewer than the rule expects. */
final class TopicRanges {
    private final KafkaSource source;
    private final ScanRequest request;
    private final String topic;

    TopicRanges(KafkaSource source, ScanRequest request) {
        this.source = source;
        this.request = request;
        topic = source.topic().name();
    }

    /** Returns the range to read in each partition that is selected. */
    SortedMap<Integer, OffsetRange> of(TopicMetadata topics, List<TopicPartition> all) {
        Map<Integer, OffsetRange> wanted = source.options().offsets();
        wanted.keySet().stream()
                .filter(number -> number >= all.size())
                .findFirst()
                .ifPresent(number -> {
                    throw new RunException("offsets names partition " + number + ", but topic " + topic + " has only "
                            + Words.count(all.size(), "partition") + ", numbered from 0");
                });
        List<TopicPartition> partitions = all.stream()
                .filter(partition -> wanted.isEmpty() || wanted.containsKey(partition.partition()))
                .toList();
        long since = source.options().sinceMillis(request.now());
        Map<TopicPartition, Long> starts = topics.starts(partitions);
        // Timestamps can be out of order, so the time index can say where to start but not where to stop.
        Map<TopicPartition, Long> first = since > 0 ? topics.offsetsAt(partitions, since) : starts;
        SortedMap<Integer, OffsetRange> ranges = new TreeMap<>();
        topics.readableEnds(partitions, request::warn).forEach((partition, last) -> {
            OffsetRange asked = wanted.getOrDefault(partition.partition(), new OffsetRange(0, last));
            OffsetRange before = request.columns().reread().offsets().get(partition.toString());
            long held = starts.getOrDefault(partition, 0L);
            if (!wanted.isEmpty() && (asked.start() < held || asked.endExclusive() > last)) {
                request.warn("offsets asks for [%s, %s] of %s, which holds only [%s, %s]"
                        .formatted(asked.start(), asked.endExclusive(), partition, held, last));
            }
            long end = Math.max(held, Math.min(last, asked.endExclusive()));
            long offset = first.getOrDefault(partition, -1L);
            long start = Math.max(offset < 0 ? end : offset, before == null ? asked.start() : before.endExclusive());
            ranges.put(partition.partition(), new OffsetRange(Math.min(start, end), end));
        });
        if (wanted.isEmpty() && source.options().since() == null) {
            warnOfRetention(starts);
        }
        return ranges;
    }

    /** Warns if the topic stands for a whole table or a whole target, but its first records have been deleted. */
    private void warnOfRetention(Map<TopicPartition, Long> starts) {
        List<String> cut = starts.entrySet().stream()
                .filter(start -> start.getValue() > 0)
                .sorted(Comparator.comparing(start -> start.getKey().partition()))
                .map(start -> start.getKey() + " starts at offset " + start.getValue())
                .toList();
        if (!cut.isEmpty() && (source.keepsLatestPerKey() || request.columns().has(Projection.Extra.COUNTERPARTS))) {
            request.warn("retention has deleted the topic's first records, so it lacks the rows that have not been"
                    + " written since: " + SummaryText.few(cut, ", "));
        }
    }
}
