package dq.stats;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * What the earlier runs of a job found, the latest first.
 *
 * @param now the epoch of the run that is being judged
 * @param zone the zone that decides weekdays and the time of day
 */
public record Timeline<T>(long now, ZoneId zone, List<Entry<T>> entries) {
    /** How many runs, and for a frequent job how many days, are looked back on. That is eight of each weekday. */
    public static final int LENGTH = 56;

    /** How many earlier values it takes to say what is usual. */
    public static final int MIN_LENGTH = 7;

    private static final long DAY = Duration.ofDays(1).toMillis();

    /** One run. It is accepted if a user has declared it the new normal. */
    public record Entry<T>(long epoch, T value, boolean accepted) {}

    public <U> Timeline<U> map(Function<T, Optional<U>> part) {
        return new Timeline<>(
                now,
                zone,
                entries.stream()
                        .flatMap(
                                entry -> part
                                        .apply(entry.value)
                                        .map(value -> new Entry<>(entry.epoch, value, entry.accepted))
                                        .stream())
                        .toList());
    }

    public List<T> values() {
        return entries.stream().map(Entry::value).toList();
    }

    public int size() {
        return entries.size();
    }

    public Timeline<T> latest(int most) {
        return new Timeline<>(now, zone, entries.subList(0, Math.min(most, size())));
    }

    /** Returns the runs back to the latest accepted one. Those before it no longer say what is normal. */
    public Timeline<T> sinceAccepted() {
        return latest(
                1 + (int) entries.stream().takeWhile(entry -> !entry.accepted).count());
    }

    /** Returns whether the job runs several times a day. */
    public boolean isFrequent() {
        return 4 * step() < 3 * DAY;
    }

    /** Returns the usual time between two runs. */
    private long step() {
        long[] gaps = IntStream.range(1, Math.min(size(), LENGTH))
                .mapToLong(i -> entries.get(i - 1).epoch - entries.get(i).epoch)
                .sorted()
                .toArray();
        return gaps.length == 0 ? DAY : gaps[gaps.length / 2];
    }

    /** The epochs from which a run stands for the same time on an earlier day, both included. */
    public record Span(long from, long to) {}

    /** Returns a span for each earlier day, the latest first, or none unless the job is frequent. */
    public List<Span> earlierDays() {
        long reach = Math.min(step() / 2, Duration.ofMinutes(30).toMillis());
        return IntStream.rangeClosed(1, isFrequent() ? LENGTH : 0)
                .mapToObj(days -> Instant.ofEpochMilli(now)
                        .atZone(zone)
                        .minusDays(days)
                        .toInstant()
                        .toEpochMilli())
                .map(epoch -> new Span(epoch - reach, epoch + reach))
                .toList();
    }

    /** Returns a frequent job's run at this time of day, from each earlier day. */
    public Timeline<T> sameTimeOfDay() {
        List<Entry<T>> valid = sinceAccepted().entries;
        return new Timeline<>(
                now,
                zone,
                earlierDays().stream()
                        .flatMap(day -> valid.stream()
                                .filter(entry -> entry.epoch >= day.from && entry.epoch <= day.to)
                                .limit(1))
                        .toList());
    }

    /** Returns the runs that this one is best compared with: those at its time of day, or else the latest. */
    public Timeline<T> comparable() {
        Timeline<T> daily = sameTimeOfDay();
        return daily.size() >= MIN_LENGTH ? daily : latest(LENGTH);
    }

    DayOfWeek weekday(long epoch) {
        return Instant.ofEpochMilli(epoch).atZone(zone).getDayOfWeek();
    }
}
