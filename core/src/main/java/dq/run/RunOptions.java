package dq.run;

import dq.Plugins;
import dq.RunException;
import dq.ScratchFolder;
import dq.UsageException;
import dq.connector.SourceConfig;
import dq.engine.duckdb.DuckDb;
import dq.io.Address;
import dq.job.Job;
import dq.sink.BadRecordFiles;
import dq.sink.SinkConfig;
import dq.spi.ReadContext;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The options that the command line adds to a job.
 *
 * @param clock the source of the current time
 * @param memory the most bytes that the engine may hold
 * @param samples whether results carry a few bad records for people to read
 * @param badRecords the folder for all bad records, if they are wanted
 * @param enginePlugin the name of the plugin that provides the engine, or null for the embedded engine
 */
public record RunOptions(
        ReadContext readContext,
        Clock clock,
        OptionalLong memory,
        boolean samples,
        @Nullable Address badRecords,
        @Nullable String enginePlugin) {
    /** Creates options that use the embedded engine. */
    public RunOptions(
            ReadContext readContext, Clock clock, OptionalLong memory, boolean samples, @Nullable Address badRecords) {
        this(readContext, clock, memory, samples, badRecords, null);
    }

    /** Opens the engine, which the caller closes. */
    public Backend backend(Job job, ScratchFolder scratch) {
        Backend backend = enginePlugin == null
                ? new EmbeddedBackend(new DuckDb(scratch, memory))
                : Plugins.find(EnginePlugin.class, enginePlugin).open(memory);
        if (!job.declaredMask().isEmpty()) {
            backend.engine().hideLiterals();
        }
        return backend;
    }

    /** Fails before any work if the bad records cannot be written, or would replace a source. */
    public void checkBadRecords(Job job) {
        if (badRecords == null) {
            return;
        }
        for (SourceConfig source : job.sources()) {
            for (String name : job.badRecordNames()) {
                Address file = source.address();
                if (file.isSameAs(badRecords.resolve(BadRecordFiles.fileName(name)))) {
                    throw new UsageException("--bad-records " + badRecords + " would overwrite the source " + file
                            + "; choose another folder");
                }
            }
        }
        try {
            if (badRecords instanceof Address.File folder) {
                Files.createDirectories(folder.path());
            }
        } catch (IOException e) {
            throw RunException.of("write bad records in " + badRecords, e);
        }
    }

    /** Returns whether any output takes the bad records. Collecting them costs time and disk space. */
    public boolean keepsBadRecords(Job job) {
        return badRecords != null || job.sinks().stream().anyMatch(SinkConfig::takesBadRecords);
    }
}
