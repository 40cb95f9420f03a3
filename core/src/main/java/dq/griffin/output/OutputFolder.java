package dq.griffin.output;

import dq.result.Metrics;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What Griffin writes into one folder: all of {@code evaluate.rule}, or one of {@code measures}.
 *
 * @param measures the measures that must have run for it to be written
 * @param document makes {@code _METRICS}; null if the job asks for none
 */
public record OutputFolder(List<String> measures, @Nullable Document document, List<Records> records) {
    public interface Document {
        Metrics of(ResultMetrics resultMetrics, Stamp stamp);
    }

    /** What marks a run's documents. */
    public record Stamp(String job, long tmst, String applicationId) {}

    /**
     * A measure's bad records as a file.
     *
     * @param shape brings a record into Griffin's form
     */
    public record Records(String measure, String file, UnaryOperator<Metrics> shape) {}
}
