package dq.schedule;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dq.Words;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A cron expression in a time zone. The cron library only matches local times, so this class handles daylight saving
 * changes. A job that fires in every hour follows elapsed time. Any other job fires once for a local time that repeats,
 * and right after the change for a local time that is skipped.
 */
final class Cron {
    private static final Map<String, String> NICKNAMES = Map.of(
            "@hourly",
            "0 * * * *",
            "@daily",
            "0 0 * * *",
            "@weekly",
            "0 0 * * 0",
            "@monthly",
            "0 0 1 * *",
            "@yearly",
            "0 0 1 1 *",
            "@annually",
            "0 0 1 1 *",
            "@midnight",
            "0 0 * * *");

    private static final List<CronField> UNIX =
            List.of(CronField.SIXTY, CronField.HOUR, CronField.DAY, CronField.MONTH, CronField.UNIX_WEEKDAY);
    private static final List<CronField> QUARTZ = List.of(
            CronField.SIXTY, CronField.SIXTY, CronField.HOUR, CronField.DAY, CronField.MONTH, CronField.QUARTZ_WEEKDAY);

    /** Whether the job fires in every hour of the days on which it fires at all. */
    final boolean hourly;

    private final String text;
    private final ExecutionTime times;

    /** The weekdays that a day must fall on, in addition to matching {@link #times}. */
    private final Set<DayOfWeek> weekdays = EnumSet.allOf(DayOfWeek.class);

    private final ZoneId zone;

    /** Parses the expression, or throws {@link IllegalArgumentException} with a message for the user. */
    Cron(String text, ZoneId zone) {
        this.text = text.strip();
        this.zone = zone;
        String[] fields = NICKNAMES.getOrDefault(this.text, this.text).split("\\s+", -1);
        String form = "; write minute, hour, day, month and weekday, as in \"0 6 * * *\", or Quartz's \"0 0 6 * * ?\"";
        if (fields.length < 5 || fields.length > 7) {
            throw new IllegalArgumentException(Words.quoted(text) + " is no cron expression" + form);
        }
        boolean unix = fields.length == 5;
        // In Vixie cron a day may match either day field. If one of them starts with a star, it must match both.
        boolean bothDays = unix && (fields[2].startsWith("*") || fields[4].startsWith("*"));
        List<CronField> kinds = unix ? UNIX : QUARTZ;
        for (int i = 0; i < kinds.size(); i++) {
            fields[i] = kinds.get(i).expand(fields[i]);
        }
        if (bothDays && fields[4].matches("[0-6](,[0-6])*")) {
            String listed = fields[4];
            weekdays.removeIf(day -> !listed.contains(String.valueOf(day.getValue() % 7)));
            fields[4] = "*";
        }
        try {
            times = ExecutionTime.forCron(
                    new CronParser(CronDefinitionBuilder.instanceDefinitionFor(unix ? CronType.UNIX : CronType.QUARTZ))
                            .parse(String.join(" ", fields)));
        } catch (IllegalArgumentException e) {
            String reason = String.valueOf(e.getMessage())
                    .replaceFirst("^Failed to parse [^.]*\\. ", "")
                    .replaceFirst("[.!]$", "");
            throw new IllegalArgumentException(
                    Words.quoted(text) + " is no cron expression (" + reason + ")" + form, e);
        }
        hourly = fields[unix ? 1 : 2].matches("\\*|(\\d+,){23}23");
        if (match(LocalDateTime.of(2000, 1, 1, 0, 0)).isEmpty()) {
            throw new IllegalArgumentException(Words.quoted(text) + " never fires");
        }
    }

    /** Returns the first firing after the given time. */
    Optional<Instant> next(Instant after) {
        return hourly ? nextAsTimePasses(after, zone.getRules().getOffset(after)) : nextByTheClock(after);
    }

    private Optional<Instant> nextAsTimePasses(Instant after, ZoneOffset offset) {
        ZoneOffsetTransition change = zone.getRules()
                .nextTransition(after.plusSeconds(offset.equals(zone.getRules().getOffset(after)) ? 0 : 1));
        return match(LocalDateTime.ofInstant(after, offset))
                .map(local -> local.toInstant(offset))
                .flatMap(next -> change == null || next.isBefore(change.getInstant())
                        ? Optional.of(next)
                        : nextAsTimePasses(change.getInstant().minusSeconds(1), change.getOffsetAfter()));
    }

    private Optional<Instant> nextByTheClock(Instant after) {
        Optional<LocalDateTime> local = match(LocalDateTime.ofInstant(after, zone));
        while (local.isPresent() && !instant(local.get()).isAfter(after)) {
            local = match(local.get());
        }
        return local.map(this::instant);
    }

    private Optional<LocalDateTime> match(LocalDateTime after) {
        return times.nextExecution(after.withNano(0).atZone(ZoneOffset.UTC))
                .map(ZonedDateTime::toLocalDateTime)
                .flatMap(next ->
                        weekdays.contains(next.getDayOfWeek()) ? Optional.of(next) : match(next.with(LocalTime.MAX)));
    }

    /** Returns the first instant at which the zone's clock shows the given local time or a later one. */
    Instant instant(LocalDateTime local) {
        ZoneOffsetTransition change = zone.getRules().getTransition(local);
        return change != null && change.isGap()
                ? change.getInstant()
                : local.atZone(zone).toInstant();
    }

    /** Returns the local time that a firing was scheduled for, even if a clock change skipped that time. */
    LocalDateTime nominal(Instant firing) {
        LocalDateTime local = LocalDateTime.ofInstant(firing, zone);
        return hourly
                ? local
                : match(LocalDateTime.ofInstant(firing.minusSeconds(1), zone))
                        .filter(skipped -> instant(skipped).equals(firing))
                        .orElse(local);
    }

    @Override
    public String toString() {
        return text;
    }
}
