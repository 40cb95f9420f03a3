package dq.result;

import static java.util.stream.Collectors.joining;

import dq.Words;
import java.util.List;
import java.util.stream.Stream;

/** A measure's result in a few words: a headline such as "80.1% matched", and details such as "0 missing". */
public record Summary(String headline, List<String> details) {
    public static final Summary NO_ROWS = of("no rows");

    public static Summary of(String headline) {
        return new Summary(headline, List.of());
    }

    /** Puts another headline first, so that a failure on {@code total} does not read "100% complete". */
    public Summary under(String first) {
        return first.equals(headline)
                ? this
                : new Summary(
                        first,
                        Stream.concat(Stream.of(headline), details.stream()).toList());
    }

    /** Puts one metric's value first, unless the measure has no rows or the summary shows that metric already. */
    public Summary under(Metrics metrics, String metric) {
        return metrics.number(metric)
                .filter(value -> !equals(NO_ROWS) && !line().contains(metric + " ") && !metric.equals("age"))
                .map(value -> under(
                        metric.equals("total")
                                ? Words.count(value.longValue(), "row")
                                : metric + " " + Words.amount(value)))
                .orElse(this);
    }

    /** Adds a remark after the headline, where a narrow screen does not cut it off. */
    public Summary noting(String remark) {
        return new Summary(
                headline, Stream.concat(Stream.of(remark), details.stream()).toList());
    }

    public String line() {
        return Stream.concat(Stream.of(headline), details.stream()).collect(joining(" · "));
    }
}
