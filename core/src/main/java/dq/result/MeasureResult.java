package dq.result;

import static java.util.stream.Collectors.joining;

import dq.Words;
import java.util.List;

/**
 * One measure's result. Its verdict includes those of its groups. The JSON output omits the summary and samples.
 *
 * @param snapshot what the measure keeps in the history for its later runs, which is not in the JSON either
 */
public record MeasureResult(
        String name,
        String type,
        Verdict verdict,
        Metrics metrics,
        List<Group> groups,
        Summary summary,
        Samples samples,
        List<Cause> causes,
        Metrics snapshot) {

    /** Creates a result without causes. */
    public MeasureResult(
            String name,
            String type,
            Verdict verdict,
            Metrics metrics,
            List<Group> groups,
            Summary summary,
            Samples samples) {
        this(name, type, verdict, metrics, groups, summary, samples, List.of(), new Metrics());
    }

    /** The metrics of the rows that have these values in the {@code by} columns. */
    public record Group(Metrics by, Verdict verdict, Metrics metrics) {
        /** Returns the group's values, as in "color=red size=3". */
        public String label() {
            return by.entries().entrySet().stream()
                    .map(column -> column.getKey() + "="
                            + Words.bare(column.getValue() instanceof Metric.Text text ? text.value() : null))
                    .collect(joining(" "));
        }
    }

    public static MeasureResult error(String name, String type, String cause) {
        return new MeasureResult(
                name,
                type,
                new Verdict(Status.ERROR, List.of(cause)),
                new Metrics(),
                List.of(),
                Summary.of("not measured"),
                Samples.NONE);
    }
}
