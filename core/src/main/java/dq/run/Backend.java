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
 * The runtime of a job. It supplies an engine for the measures' SQL, loads sources into that engine, and translates the
 * SQL written in rules. {@link EmbeddedBackend} is the default, and a plugin may provide another.
 */
public interface Backend extends AutoCloseable {
    Engine engine();

    /**
     * Creates the translator that applies the rules' SQL in one batch or window.
     *
     * @param types the column types inferred in earlier windows; the translator adds to them
     */
    Translator translator(Instant now, InferredTypes types, Consumer<String> warnings);

    /** Returns how to size a source's splits, or null if one reader reads them all. See {@link ScanRequest}. */
    @Nullable
    LongUnaryOperator splitBytes();

    /** Reads the given splits of a source into a table. It blocks, and may be called from several threads. */
    LoadedSource load(SourceConfig source, ScanRequest request, List<Split> splits, SourceLoader.Outputs outputs);

    /** Reads a source up to its current end. */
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

    /** Returns a reader for a stream's topic, if the engine's workers read the topic instead of this process. */
    default Optional<RemoteTopicReader> remoteReader(SourceConfig source, Projection columns, KafkaSettings kafka) {
        return Optional.empty();
    }

    /** Returns a sink for a batch's bad records, if the engine's workers can write them where the job wants them. */
    default Optional<RemoteBadRecords> remoteBadRecords(Job job, RunOptions options) {
        return Optional.empty();
    }

    @Override
    void close();
}
