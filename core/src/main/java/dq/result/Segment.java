package dq.result;

import static java.util.stream.Collectors.joining;

import dq.Words;
import dq.value.Decimals;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows in which a fault is concentrated.
 *
 * @param where the terms that all hold for those rows; none if the fault is spread evenly
 * @param rate the share of those rows that have the fault
 * @param rateElsewhere the share of the other rows that have it
 */
public record Segment(List<Term> where, double rate, double rateElsewhere) {
    /** A condition on one column: one of the values, or, if it is a range, from the first value to the second. */
    public record Term(String column, List<@Nullable String> values, boolean range) {
        @Override
        public String toString() {
            if (range) {
                return column + " is " + Words.bare(values.get(0)) + " to " + Words.bare(values.get(1));
            }
            List<String> shown = values.stream()
                    .map(column.equals("_partition") ? Words::bare : Words::quoted)
                    .toList();
            return shown.size() > 1
                    ? column + " in (" + String.join(", ", shown) + ")"
                    : column + (values.get(0) == null ? " is " : " = ") + shown.get(0);
        }

        private Metrics json() {
            List<Metric> items = values.stream()
                    .map(value -> value != null && column.matches("_partition|_offset")
                            ? Metric.of(Decimals.parse(value).orElse(null))
                            : Metric.of(value))
                    .toList();
            Metrics json = new Metrics().put("column", Metric.of(column));
            return range
                    ? json.put("from", items.get(0)).put("to", items.get(1))
                    : json.put("values", new Metric.Series(items));
        }

        private static Term read(Metrics json) {
            List<Metric> items = json.entries().get("values") instanceof Metric.Series values
                    ? values.items()
                    : Stream.of("from", "to")
                            .map(end -> json.find(end).orElseThrow())
                            .toList();
            return new Term(
                    json.text("column").orElse(""),
                    items.stream()
                            .<@Nullable String>map(item -> item instanceof Metric.Undefined ? null : item.toString())
                            .toList(),
                    json.entries().containsKey("from"));
        }
    }

    @Override
    public String toString() {
        if (where.isEmpty()) {
            return rate == 1 ? "in every row" : "spread evenly (" + Words.share(rate) + " of the rows)";
        }
        return where.stream().map(Term::toString).collect(joining(" and ", "where ", "")) + " (" + Words.share(rate)
                + " there, " + Words.share(rateElsewhere) + " elsewhere)";
    }

    void addTo(Metrics json) {
        json.put(
                        "where",
                        new Metric.Series(where.stream().<Metric>map(Term::json).toList()))
                .put("rate", Metric.of(rate));
        if (!where.isEmpty()) {
            json.put("rateElsewhere", Metric.of(rateElsewhere));
        }
    }

    static Segment read(Metrics json) {
        ToDoubleFunction<String> share =
                name -> json.amount(name).map(BigDecimal::doubleValue).orElse(0.0);
        return new Segment(
                json.series("where").stream().map(Term::read).toList(),
                share.applyAsDouble("rate"),
                share.applyAsDouble("rateElsewhere"));
    }
}
