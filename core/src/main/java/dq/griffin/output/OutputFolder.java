package dq.griffin.output;

import dq.result.Metrics;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The contents of one Griffin output folder: all of {@code evaluate.rule}, or one entry of {@code measures}.
 *
 * @param measures the measures that must have run for the folder to be written
 * @param document builds the {@code _METRICS} file; null if the job asks for no metrics
 */
public record OutputFolder(List<String> measures, @Nullable Document document, List<Records> records) {
    public interface Document {
        Metrics of(ResultMetrics resultMetrics, Stamp stamp);
    }

    /** The values that identify a run in its metrics documents. */
    public record Stamp(String job, long tmst, String applicationId) {}

    /**
     * A file that holds a measure's bad records.
     *
     * @param shape converts a record to Griffin's form
     */
    public record Records(String measure, String file, UnaryOperator<Metrics> shape) {}
}
