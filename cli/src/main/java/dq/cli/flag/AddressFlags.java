package dq.cli.flag;

import dq.UsageException;
import dq.cli.terminal.Terminal;
import dq.io.Address;
import dq.profile.ProfileTarget;
import dq.run.RunOptions;
import dq.spi.FileFormat;
import dq.spi.Progress;
import dq.spi.ReadContext;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The flags of {@code dq profile}, {@code dq init} and {@code dq diff}, which read an address without a rule file. */
public final class AddressFlags {
    @Parameters(
            index = "0",
            paramLabel = "ADDRESS",
            description = "A path, - for standard input, a topic or a database.")
    private String address = "";

    @Option(
            names = "--input-format",
            paramLabel = "FORMAT",
            order = 10,
            description = "The format, such as csv or parquet. Default: by extension, else json.")
    private @Nullable FileFormat format;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            order = 11,
            description = "A source key of a rule file, such as table=orders or null-values=[NA]. It repeats.")
    private Map<String, String> keys = new LinkedHashMap<>();

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            order = 25,
            description = "The most memory for the engine, such as 512MB; the rest spills to disk.")
    private Flags.@Nullable Size memory;

    @Mixin
    private KafkaFlags kafka = new KafkaFlags();

    public ProfileTarget source(Terminal terminal) {
        return subject(terminal, "source", address, keys);
    }

    public ProfileTarget subject(Terminal terminal, String name, String typed, Map<String, String> given) {
        Map<String, String> all = new LinkedHashMap<>(given);
        if (format != null) {
            all.putIfAbsent("format", format.name());
        }
        try {
            return new ProfileTarget(name, typed, Address.parse(typed, terminal.folder()), all);
        } catch (IllegalArgumentException e) {
            throw new UsageException("Invalid address: " + e.getMessage());
        }
    }

    public RunOptions options(Terminal terminal, Progress progress) {
        return options(terminal, progress, null);
    }

    public RunOptions options(Terminal terminal, Progress progress, @Nullable Address badRecords) {
        return new RunOptions(
                new ReadContext(terminal.stdin(), kafka.settings(terminal), progress),
                terminal.clock(),
                memory == null ? OptionalLong.empty() : OptionalLong.of(memory.bytes()),
                true,
                badRecords);
    }
}
