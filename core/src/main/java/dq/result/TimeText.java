package dq.result;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Formats times for people to read. */
public final class TimeText {
    private static final DateTimeFormatter LOCAL = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private TimeText() {}

    public static String local(long millis, ZoneId zone) {
        return LOCAL.format(Instant.ofEpochMilli(millis).atZone(zone));
    }

    public static String label(ZoneId zone) {
        return zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
    }

    /** Formats a result's window or slice, or else its run time. A date that both ends share is written once. */
    public static String of(Result result, ZoneId zone) {
        String start = local(result.epoch(), zone);
        String end = result.span()
                .map(span -> " to " + local(span.endExclusive(), zone).replace(start.substring(0, 11), ""))
                .orElse("");
        boolean minutes = start.endsWith(":00") && end.endsWith(":00");
        return (minutes ? (start + end).replaceAll("(:\\d\\d):00", "$1") : start + end) + " " + label(zone);
    }
}
