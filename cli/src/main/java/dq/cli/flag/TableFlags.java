package dq.cli.flag;

import dq.UsageException;
import dq.io.Address;
import dq.pipeline.transform.Transform;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of every command that can write a table. */
public final class TableFlags {
    @Option(
            names = "--commit-every",
            paramLabel = "DURATION",
            order = 80,
            description = "How often rows are committed to an Iceberg table. Default: 5s.")
    private @Nullable Duration interval;

    public Duration commitEvery(Address to) {
        if (to instanceof Address.ConnectorAddress table && !table.plugin().equals("iceberg")) {
            throw new UsageException("--to " + to + ": of tables, dq writes only iceberg:PATH");
        }
        if (interval != null && !(to instanceof Address.ConnectorAddress)) {
            throw new UsageException("--commit-every goes with --to iceberg:PATH");
        }
        return interval == null ? Transform.DEFAULT_COMMIT_INTERVAL : interval;
    }
}
