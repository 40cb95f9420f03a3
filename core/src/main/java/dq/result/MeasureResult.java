package dq.result;

import static java.util.stream.Collectors.joining;

import dq.Words;
import java.util.List;

/**
 * One measure's result. Its verdict includes those of its groups. The JSON output omits the summary and samples.
 *
 * @param snapshot what the measure keeps in the history for its later runs, which is not in the JSON either
 * @param source the name of the measured source, or "" if the result stands for a failure outside any measure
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
        Metrics snapshot,
        String source,
        Labels labels) {

    /** Returns a result that has only a verdict and a summary. */
    public static MeasureResult of(String name, String type, Verdict verdict, Summary summary) {
        return new MeasureResult(
                name,
                type,
                verdict,
                new Metrics(),
                List.of(),
                summary,
                Samples.NONE,
                List.of(),
                new Metrics(),
                "",
                Labels.NONE);
    }

    /** Returns this result as it stands after further checks. */
    public MeasureResult judged(Verdict overall, List<Group> judgedGroups, Summary shown) {
        return new MeasureResult(
                name, type, overall, metrics, judgedGroups, shown, samples, causes, snapshot, source, labels);
    }

    public MeasureResult labelled(String measured, Labels other) {
        return new MeasureResult(
                name, type, verdict, metrics, groups, summary, samples, causes, snapshot, measured, other);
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
        return of(name, type, new Verdict(Status.ERROR, List.of(cause)), Summary.of("not measured"));
    }
}
