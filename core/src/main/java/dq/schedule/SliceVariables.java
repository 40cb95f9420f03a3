package dq.schedule;

import dq.config.Location;
import dq.config.Node;
import dq.config.Problems;
import dq.config.Variables;
import dq.result.Window;
import dq.value.TimeFormat;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Expands {@code ${slice.start}} and {@code ${slice.end}}, whose full form is {@code ${slice.start+1h|PATTERN|ZONE}}.
 *
 * @param slice the time range that the run measures; if null, any use of the variables is an error
 */
public record SliceVariables(@Nullable Window slice, ZoneId zone, Problems problems) {
    private static final Pattern REFERENCE = Pattern.compile("\\$(\\$?)\\{slice\\.([^}]*)}");
    private static final Pattern FORM = Pattern.compile("(start|end)([+-][^|]*)?(?:\\|([^|]*)(?:\\|(.*))?)?");

    public Node expand(Node node) {
        return node.mapScalars(scalar -> scalar.text().contains(Variables.SLICE)
                ? problems.replace(scalar, expand(scalar.text(), scalar.location()))
                : scalar);
    }

    private Node.Scalar expand(String text, Location location) {
        return new Node.Scalar(
                REFERENCE.matcher(text).replaceAll(found -> Matcher.quoteReplacement(valueOf(found, location))),
                location);
    }

    private String valueOf(MatchResult reference, Location location) {
        if (!reference.group(1).isEmpty()) {
            return reference.group().substring(1);
        }
        try {
            return valueOf(FORM.matcher(reference.group(2)));
        } catch (IllegalArgumentException | DateTimeException e) {
            problems.add(location, reference.group() + ": " + e.getMessage());
            return Instant.EPOCH.toString();
        }
    }

    private String valueOf(Matcher form) {
        if (!form.matches()) {
            throw new IllegalArgumentException(
                    "write ${slice.start} or ${slice.end}, with a pattern as in ${slice.start|yyyyMMdd}");
        }
        if (slice == null) {
            throw new IllegalArgumentException(
                    "the job has no slice; add one, as in schedule: {cron: \"0 6 * * *\", slice: {begin: -1d, length: 1d}}");
        }
        ZonedDateTime time = Instant.ofEpochMilli(form.group(1).equals("start") ? slice.start() : slice.endExclusive())
                .atZone(zone);
        if (form.group(2) != null) {
            SignedDuration shift = SignedDuration.parse(form.group(2));
            time = time.plus(shift.calendar()).plus(shift.clock());
        }
        if (form.group(4) != null) {
            time = time.withZoneSameInstant(Schedule.zoneOf(form.group(4)));
        }
        String pattern = Objects.requireNonNullElse(form.group(3), "");
        return switch (pattern) {
            case "" -> time.toInstant().toString();
            case "epoch-seconds" -> Long.toString(time.toEpochSecond());
            case "epoch-millis" -> Long.toString(time.toInstant().toEpochMilli());
            default -> formatter(pattern).format(time);
        };
    }

    private static DateTimeFormatter formatter(String pattern) {
        String letters = pattern.replaceAll("'[^']*'", "");
        if (letters.contains("M") && (letters.contains("Y") || letters.contains("D"))) {
            throw new IllegalArgumentException(
                    "Y is the year of the week and D the day of the year; write yyyy and dd");
        }
        // The UK locale numbers weeks as ISO 8601 does.
        return TimeFormat.appendPattern(new DateTimeFormatterBuilder(), pattern)
                .toFormatter(letters.matches(".*[wY].*") ? Locale.UK : Locale.ENGLISH);
    }
}
