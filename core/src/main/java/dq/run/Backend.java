package dq.run;

import dq.connector.SourceConfig;
import dq.engine.Engine;
import dq.engine.Projection;
import dq.job.Job;
import dq.kafka.KafkaSettings;
import dq.load.LoadedSource;
import dq.load.SourceLoader;
import dq.spi.ReadContext;
import dq.spi.ScanRequest;
import dq.spi.Split;
import dq.sql.InferredTypes;
import dq.sql.Translator;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a job runs on: an engine for the measures' SQL, a way to load sources into it, and a way to apply the rules' own
 * SQL. The embedded one is {@link EmbeddedBackend}, and a plugin may bring another.
 */
public interface Backend extends AutoCloseable {
    Engine engine();

    /**
     * Makes what applies the rules' SQL in one batch or window.
     *
     * @param types what earlier windows inferred; it is added to
     */
    Translator translator(Instant now, InferredTypes types, Consumer<String> warnings);

    /** How large a source's splits should be, or null if one reader takes them all. See {@link ScanRequest}. */
    @Nullable
    LongUnaryOperator splitBytes();

    /** Reads those splits of a source into a table. It blocks, and may be called from several threads. */
    LoadedSource load(SourceConfig source, ScanRequest request, List<Split> splits, SourceLoader.Outputs outputs);

    /** Reads a source up to its present end. */
    default LoadedSource load(
            SourceConfig source,
            Projection columns,
            ReadContext context,
            Instant now,
            SourceLoader.Outputs outputs,
            Consumer<String> warnings) {
        ScanRequest request = source.request(columns, context, now, splitBytes(), warnings);
        LoadedSource loaded = load(source, request, request.source().splits(request), outputs);
        if (loaded.summary().read() == 0 && loaded.summary().notJson() > 0) {
            request.warn(
                    "no record is a JSON object; if it is another format, say so with the format key or --input-format");
        }
        return loaded;
    }

    /** The reader of a stream's topic, if the engine's own machines read it and this process does not. */
    default Optional<RemoteTopicReader> remoteReader(SourceConfig source, Projection columns, KafkaSettings kafka) {
        return Optional.empty();
    }

    /** The writer of a batch's bad records, if the engine's own machines can write them where the job wants them. */
    default Optional<RemoteBadRecords> remoteBadRecords(Job job, RunOptions options) {
        return Optional.empty();
    }

    @Override
    void close();
}
