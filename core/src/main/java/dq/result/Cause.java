package dq.result;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dq.Words;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One kind of fault among a measure's bad records, and where it strikes.
 *
 * @param reason the reason that those bad records have, such as "changed" or "missing"
 * @param change how the values changed, such as "shifted"; "" unless the reason is "changed"
 * @param detail words that complete "the values are", such as "1h later"; "" if the reason says it all
 * @param accept the rule-file key that would accept the difference, or ""
 * @param example one of the rows, as a line of text, or ""
 * @param segment where the rows are, or null if that was not searched for
 */
public record Cause(
        String reason,
        @Nullable String column,
        String change,
        String detail,
        long rows,
        String accept,
        String example,
        @Nullable Segment segment) {

    /** Creates a cause that has not been counted or placed yet. */
    public static Cause of(String reason, @Nullable String column, String detail) {
        return new Cause(reason, column, "", detail, 0, "", "", null);
    }

    public Cause found(long count, @Nullable Segment place) {
        return new Cause(reason, column, change, detail, count, accept, example, place);
    }

    public Cause shownBy(String row) {
        return new Cause(reason, column, change, detail, rows, accept, row, segment);
    }

    /** Returns the column, or the reason if the fault is in no one column. */
    public String subject() {
        return requireNonNullElse(column, reason);
    }

    /** Returns the count and the detail, as in "1,204 are 1h later". */
    public String what() {
        return detail.isEmpty()
                ? Words.count(rows, "row")
                : Words.number(rows) + (rows == 1 ? " is " : " are ") + detail;
    }

    /** Returns where the rows are. It says nothing of a few rows, in which no pattern could have been told. */
    public String where() {
        return segment == null || (segment.where().isEmpty() && rows < 10 && segment.rate() < 1)
                ? ""
                : segment.toString();
    }

    /** Returns whether the cause says more than the measure's count of bad records does. */
    public boolean isInformative() {
        return !(detail + where() + example).isEmpty();
    }

    /** Returns the cause as one line, without its example. */
    public String line() {
        return Stream.of(subject() + ": " + what(), where(), accept.isEmpty() ? "" : "accept with " + accept)
                .filter(part -> !part.isEmpty())
                .collect(joining(", "));
    }

    Metrics json() {
        Metrics json = new Metrics().put("reason", Metric.of(reason));
        if (column != null) {
            json.put("column", Metric.of(column));
        }
        BiConsumer<String, String> unlessEmpty = (name, text) ->
                Optional.of(text).filter(some -> !some.isEmpty()).ifPresent(some -> json.put(name, Metric.of(some)));
        unlessEmpty.accept("change", change);
        unlessEmpty.accept("detail", detail);
        json.put("rows", rows);
        if (segment != null) {
            segment.addTo(json);
        }
        unlessEmpty.accept("accept", accept);
        unlessEmpty.accept("example", example);
        return json;
    }

    static Cause read(Metrics json) {
        Function<String, String> text = name -> json.text(name).orElse("");
        return new Cause(
                text.apply("reason"),
                json.text("column").orElse(null),
                text.apply("change"),
                text.apply("detail"),
                json.count("rows"),
                text.apply("accept"),
                text.apply("example"),
                json.entries().containsKey("where") ? Segment.read(json) : null);
    }
}
