package dq.stream.checkpoint;

import dq.Spelling;
import dq.Words;
import dq.connector.SourceConfig;
import dq.connector.kafka.TimestampExtractor;
import dq.engine.IdSet;
import dq.io.Address;
import dq.measure.Carryover;
import dq.measure.accuracy.PairedRows;
import dq.result.Status;
import dq.sql.InferredTypes;
import dq.stream.StreamContext;
import dq.stream.window.WindowCloser;
import dq.value.Durations;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The state that a stream needs in order to resume. Times are epoch milliseconds, or {@link WindowCloser#NEVER}.
 *
 * @param floor the time given by the {@code start} key; the job ignores earlier records
 * @param waitingSince when the next window began to wait for the pipeline
 * @param types the types that SQL has inferred for undeclared columns
 * @param sequences where each sequence measure stands
 * @param unsent the last result, which is kept until every sink has received it
 */
public record Checkpoint(
        String job,
        long window,
        long slide,
        long floor,
        Progress progress,
        long waitingSince,
        Map<PairedRows.Owner, IdSet> claims,
        Map<InferredTypes.Key, InferredTypes.Kind> types,
        Map<Carryover.Sequence, List<Carryover.Highest>> sequences,
        @Nullable Unsent unsent) {
    /**
     * How far the stream's results have been reported.
     *
     * @param reported the start of the last reported window
     * @param lastAside the time of the last result without a window
     */
    public record Progress(long reported, long lastAside, Map<String, Topic> topics) {}

    /**
     * The saved state of one topic source.
     *
     * @param time where the records' time comes from
     * @param refused the records that were rejected as too far in the future and will be read again
     * @param late the late records that are still kept, by the start of the last pane that needs them
     */
    public record Topic(
            String name,
            String id,
            String time,
            Map<Integer, PartitionCheckpoint> partitions,
            IdSet refused,
            Map<Long, IdSet> late) {}

    /** A result that may not have reached the sinks, and the names of its bad-record files in the checkpoint folder. */
    record Unsent(long epoch, Status status, String json, String details, List<String> files) {}

    public Checkpoint advanced(Progress reached, Map<PairedRows.Owner, IdSet> standing) {
        return new Checkpoint(
                job,
                window,
                slide,
                floor,
                reached,
                reached.reported() == progress.reported() ? waitingSince : WindowCloser.NEVER,
                standing,
                types,
                sequences,
                unsent);
    }

    public Checkpoint waiting(long since) {
        return new Checkpoint(job, window, slide, floor, progress, since, claims, types, sequences, unsent);
    }

    Checkpoint withUnsent(@Nullable Unsent result) {
        return new Checkpoint(job, window, slide, floor, progress, waitingSince, claims, types, sequences, result);
    }

    /** Returns this checkpoint with what the measures of a window have learned. */
    public Checkpoint learned(
            Map<InferredTypes.Key, InferredTypes.Kind> inferred,
            Map<Carryover.Sequence, List<Carryover.Highest>> reached) {
        return new Checkpoint(job, window, slide, floor, progress, waitingSince, claims, inferred, reached, unsent);
    }

    /** Describes a change to the rule file that invalidates the saved offsets or last window, if there is one. */
    Optional<String> conflict(StreamContext context) {
        if (!job.equals(context.job().name())) {
            return Optional.of("it belongs to the job " + Words.quoted(job));
        }
        if (window != context.assigner().size() || slide != context.assigner().slide()) {
            return Optional.of("it was made with window " + Durations.roughly(window)
                    + (slide == window ? " and no slide" : " and slide " + Durations.roughly(slide)));
        }
        List<SourceConfig> sources = context.job().sources().stream()
                .filter(SourceConfig::isWindowed)
                .toList();
        for (SourceConfig source : sources) {
            Topic saved = progress.topics().get(source.name());
            if (saved == null) {
                return Optional.of("it has no source " + source.name() + ", only "
                        + Spelling.list(progress.topics().keySet()));
            }
            if (!saved.name().equals(((Address.Topic) source.address()).name())) {
                return Optional.of("its source " + source.name() + " is the topic " + saved.name());
            }
            if (!saved.time().equals(new TimestampExtractor(source.topic()).timeSource())) {
                return Optional.of("its source " + source.name() + " takes its time from " + saved.time());
            }
        }
        return Optional.empty();
    }
}
