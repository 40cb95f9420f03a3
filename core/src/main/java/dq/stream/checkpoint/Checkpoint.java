package dq.stream.checkpoint;

import dq.Spelling;
import dq.Words;
import dq.connector.SourceConfig;
import dq.connector.kafka.TimestampExtractor;
import dq.engine.IdSet;
import dq.io.Address;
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
 * All that a stream needs to go on. Times are epoch milliseconds, or {@link WindowCloser#NEVER}.
 *
 * @param floor from {@code start}: earlier records are not part of the job
 * @param waitingSince when the next window began to wait for the pipeline
 * @param types what SQL has taken the undeclared columns for
 * @param unsent the last result, until every sink has it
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
        @Nullable Unsent unsent) {
    /**
     * What has been reported.
     *
     * @param reported the start of the last window
     * @param lastAside the time of the last result without a window
     */
    public record Progress(long reported, long lastAside, Map<String, Topic> topics) {}

    /**
     * One source.
     *
     * @param time where its records' time comes from
     * @param refused the records that lay too far ahead, of those that will be read again
     */
    public record Topic(
            String name, String id, String time, Map<Integer, PartitionCheckpoint> partitions, IdSet refused) {}

    /** A result, and the names of its bad-record files in the outbox. */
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
                unsent);
    }

    public Checkpoint waiting(long since) {
        return new Checkpoint(job, window, slide, floor, progress, since, claims, types, unsent);
    }

    Checkpoint owing(@Nullable Unsent result) {
        return new Checkpoint(job, window, slide, floor, progress, waitingSince, claims, types, result);
    }

    public Checkpoint typed(Map<InferredTypes.Key, InferredTypes.Kind> inferred) {
        return new Checkpoint(job, window, slide, floor, progress, waitingSince, claims, inferred, unsent);
    }

    /** How the rule file has changed so that the offsets and the last window would mean something else, if it has. */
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
