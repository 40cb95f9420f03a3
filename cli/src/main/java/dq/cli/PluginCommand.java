package dq.cli;

import dq.Plugins;
import dq.Spelling;
import dq.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "plugin",
        description = "Print the folder of a plugin's jars. A checkout builds it first, as any job that uses it would.",
        footer = {"  dq plugin iceberg", "  cp -R \"$(bin/dq plugin hive)\" /opt/dq/plugins/hive"})
public final class PluginCommand implements Subcommand {
    public enum Name {
        ICEBERG,
        HIVE,
        CASSANDRA,
        SPARK,
        FLINK
    }

    @Parameters(paramLabel = "NAME", description = "iceberg, hive, cassandra, spark or flink.")
    private Name name = Name.ICEBERG;

    @Override
    public int run(Terminal terminal) {
        terminal.print(Plugins.folder(Spelling.fold(name.name())) + "\n");
        return Dq.PASSED;
    }
}
