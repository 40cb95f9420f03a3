package dq.schedule;

import dq.Spelling;
import dq.Words;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Section;
import dq.io.Address;
import dq.io.FolderStore;
import dq.result.Window;
import dq.value.Durations;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A rule file's {@code schedule}: the times when a job fires, and the time range (slice) that each firing measures. */
public final class Schedule {
    private static final List<Key> SLICE_KEYS = List.of(
            Key.text("begin", "Its start, counted from the firing. Default: minus the length."),
            Key.text("length", "A whole number and s, m, h, d, w or mo.").mandatory());

    public static final List<Key> KEYS = List.of(
            Key.text("cron", "Unix or Quartz syntax, or @daily and the like.").mandatory(),
            Key.text("zone", "The zone of the cron expression. Default: UTC."),
            Key.of("slice", new Key.Mapping(SLICE_KEYS, null), "The time from ${slice.start} to ${slice.end}."),
            Key.texts("wait-for-files", "Paths that must exist before the run."),
            Key.duration("max-wait", "How long to wait for those files. Default: 1h."),
            Key.text("checkpoint", "A folder: local, hdfs:// or s3://. Default: .dq/NAME beside this file."));

    private static final Duration DEFAULT_WAIT = Duration.ofHours(1);

    private record Slicing(SignedDuration begin, SignedDuration length) {}

    final List<Address> awaited;
    final Duration maxWait;
    final Address checkpoint;
    private final Cron cron;
    private final ZoneId zone;
    private final @Nullable Slicing slicing;

    private Schedule(Cron cron, ZoneId zone, Section keys, Path base, Address defaultCheckpoint) {
        this.cron = cron;
        this.zone = zone;
        slicing = keys.get("slice")
                .flatMap(value -> value.section(Schedule::slicing))
                .orElse(null);
        awaited = keys.get("wait-for-files").map(ConfigValue::someItems).orElse(List.of()).stream()
                .flatMap(item -> item.as(text -> FolderStore.address(text, base, "a file to wait for")).stream())
                .toList();
        if (keys.get("wait-for-files").isEmpty()) {
            keys.refuse("goes with wait-for-files", "max-wait");
        }
        maxWait = keys.get("max-wait")
                .flatMap(value -> value.as(Durations::parse))
                .orElse(DEFAULT_WAIT);
        checkpoint = keys.get("checkpoint")
                .flatMap(value -> value.as(text -> FolderStore.address(text, base, "a checkpoint")))
                .orElse(defaultCheckpoint);
    }

    /** Reads the section, and records any errors in it as problems. */
    public static Optional<Schedule> read(ConfigValue value, Path base, Address defaultCheckpoint) {
        return value.asSectionWith("cron").section(keys -> {
            ZoneId zone = keys.get("zone")
                    .flatMap(given -> given.as(Schedule::zoneOf))
                    .orElse(ZoneOffset.UTC);
            // If the expression is invalid, use a stand-in so that the other keys are still checked.
            Cron cron = keys.require("cron")
                    .flatMap(given -> given.as(text -> new Cron(text, zone)))
                    .orElseGet(() -> new Cron("@daily", zone));
            return Optional.of(new Schedule(cron, zone, keys, base, defaultCheckpoint));
        });
    }

    /** Parses a time zone, or throws {@link IllegalArgumentException} with a message for the user. */
    public static ZoneId zoneOf(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "unknown time zone " + Words.quoted(name)
                            + Spelling.nearest(name, ZoneId.getAvailableZoneIds())
                                    .map(near -> "; did you mean " + Words.quoted(near) + "?")
                                    .orElse("; write a name such as Europe/Berlin, or +08:00"),
                    e);
        }
    }

    private static Optional<Slicing> slicing(Section keys) {
        SignedDuration length = keys.require("length")
                .flatMap(value -> value.as(SignedDuration::parse))
                .orElseGet(() -> SignedDuration.parse("1d"));
        if (!length.isPositive()) {
            keys.problem("a slice's length must be above 0");
        }
        return Optional.of(new Slicing(
                keys.get("begin")
                        .flatMap(value -> value.as(SignedDuration::parse))
                        .orElseGet(length::negated),
                length));
    }

    public ZoneId zone() {
        return zone;
    }

    /** Returns the first firing after the given time, if there is one. */
    public Optional<Instant> next(Instant after) {
        return cron.next(after);
    }

    /** Returns the last firing due by now, given any due firing. It searches backwards, as many may lie between. */
    public Instant latest(Instant due, Instant now) {
        Instant latest = due;
        for (long back = 1; now.minusSeconds(back).isAfter(due) && latest.equals(due); back *= 2) {
            latest = dueAfter(now.minusSeconds(back), now).orElse(due);
        }
        for (Optional<Instant> later = dueAfter(latest, now); later.isPresent(); later = dueAfter(latest, now)) {
            latest = later.get();
        }
        return latest;
    }

    private Optional<Instant> dueAfter(Instant after, Instant now) {
        return next(after).filter(firing -> !firing.isAfter(now));
    }

    /**
     * Returns the time range that a firing measures. Like the firings, it follows either the wall clock or elapsed
     * time, so that consecutive slices that normally meet also meet across a daylight saving change.
     */
    public Optional<Window> slice(Instant firing) {
        if (slicing == null) {
            return Optional.empty();
        }
        SignedDuration length = slicing.length();
        if (length.unit().isDateBased() || !cron.hourly) {
            LocalDateTime start = slicing.begin().addTo(length.floor(cron.nominal(firing)));
            Window slice = new Window(
                    cron.instant(start).toEpochMilli(),
                    cron.instant(length.addTo(start)).toEpochMilli());
            if (slice.start() < slice.endExclusive() || length.unit().isDateBased()) {
                return Optional.of(slice);
            }
        }
        ZoneOffset offset = zone.getRules().getOffset(firing);
        LocalDateTime start = slicing.begin().addTo(length.floor(LocalDateTime.ofInstant(firing, offset)));
        return Optional.of(new Window(
                start.toInstant(offset).toEpochMilli(),
                length.addTo(start).toInstant(offset).toEpochMilli()));
    }

    /** Returns the cron expression and its zone, for display. */
    @Override
    public String toString() {
        return cron + " " + (zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId());
    }

    /** Returns its checkpoint's address, and those of the files that it waits for. */
    public Stream<Address> addresses() {
        return Stream.concat(Stream.of(checkpoint), awaited.stream());
    }
}
