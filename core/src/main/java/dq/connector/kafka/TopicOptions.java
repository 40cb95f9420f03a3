package dq.connector.kafka;

import dq.Words;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Section;
import dq.result.OffsetRange;
import dq.value.Durations;
import dq.value.TimeFormat;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The keys that select which records count when a topic is read to its current end.
 *
 * @param latestPerKey null if the key is not given
 * @param offsets the offsets to read, by partition; if it is empty, all partitions are read
 */
record TopicOptions(
        @Nullable Boolean latestPerKey,
        @Nullable Moment since,
        @Nullable Moment until,
        Map<Integer, OffsetRange> offsets) {
    static final List<Key> KEYS = List.of(
            Key.flag("latest-per-key", "Whether to keep only each Kafka key's last value."),
            Key.text("since", "Where to start in a topic: an ISO time, or how long ago."),
            Key.text("until", "Where to end in a topic: an ISO time, or how long ago."),
            Key.of(
                    "offsets",
                    new Key.MapOf(Key.Plain.TEXTS),
                    "The partitions to read, each with its first offset and the one after its last."));

    /** An absolute time or, if {@code time} is null, a duration before now. */
    record Moment(@Nullable Instant time, Duration ago) {
        long millis(Instant now) {
            return Objects.requireNonNullElse(time, now).minus(ago).toEpochMilli();
        }
    }

    static TopicOptions read(Section keys) {
        Moment since = keys.get("since")
                .flatMap(value -> value.as(TopicOptions::moment))
                .orElse(null);
        Moment until = keys.get("until")
                .flatMap(value -> value.as(TopicOptions::moment))
                .orElse(null);
        if (since != null
                && until != null
                && (since.time() == null) == (until.time() == null)
                && since.millis(Instant.EPOCH) >= until.millis(Instant.EPOCH)) {
            keys.problem("since must be before until");
        }
        return new TopicOptions(
                keys.get("latest-per-key").flatMap(ConfigValue::flag).orElse(null),
                since,
                until,
                keys.get("offsets").map(TopicOptions::offsets).orElse(Map.of()));
    }

    private static Map<Integer, OffsetRange> offsets(ConfigValue value) {
        Map<Integer, OffsetRange> offsets = new TreeMap<>();
        if (value.isMapping() && value.entries().isEmpty()) {
            value.problem("offsets is empty; name a partition, as in {0: [100, 200]}");
        }
        for (ConfigValue entry : value.entries()) {
            List<Long> ends = entry.items().stream()
                    .flatMap(item -> item.text().stream())
                    .map(text -> text.matches("\\d{1,14}") ? Long.parseLong(text) : -1)
                    .toList();
            if (entry.key().matches("0|[1-9]\\d{0,4}")
                    && ends.size() == 2
                    && ends.get(0) >= 0
                    && ends.get(0) < ends.get(1)) {
                offsets.put(Integer.valueOf(entry.key()), new OffsetRange(ends.get(0), ends.get(1)));
            } else {
                entry.problem(
                        "offsets gives each partition its first offset and the one after its last, as in {0: [100, 200]}");
            }
        }
        return offsets;
    }

    private static Moment moment(String text) {
        Instant time = TimeFormat.of(TimeFormat.Shape.EITHER).read(text);
        try {
            return new Moment(time, time == null ? Durations.parse(text.replaceFirst("^-", "")) : Duration.ZERO);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    Words.quoted(text)
                            + " is neither a time, such as 2026-01-31T08:00:00Z, nor how long ago, such as 1h",
                    e);
        }
    }

    /** Returns the earliest timestamp to include. */
    long sinceMillis(Instant now) {
        return since == null ? Long.MIN_VALUE : since.millis(now);
    }

    /** Returns the exclusive upper bound of the timestamps to include. */
    long untilMillis(Instant now) {
        return until == null ? Long.MAX_VALUE : until.millis(now);
    }

    /** Returns whether the keys select the latest state or a range. A stream treats that as reference data. */
    boolean bounded() {
        return Boolean.TRUE.equals(latestPerKey) || since != null || until != null || !offsets.isEmpty();
    }
}
