package dq.cli;

import dq.Plugins;
import dq.Spelling;
import dq.UsageException;
import dq.Words;
import dq.cli.terminal.Terminal;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "plugin",
        description = "Print the folder of a plugin's jars. A checkout builds it first, as any job that uses it would.",
        footer = {"  dq plugin iceberg", "  cp -R \"$(bin/dq plugin hive)\" /opt/dq/plugins/hive"})
final class PluginCommand implements Subcommand {
    /** The plugins that come with dq, whether or not they are installed. */
    private static final List<String> SHIPPED = List.of("iceberg", "hive", "cassandra", "spark", "flink");

    @Parameters(paramLabel = "NAME", description = "iceberg, hive, cassandra, spark, flink, or a plugin of your own.")
    private String name = "";

    @Override
    public int run(Terminal terminal) {
        String plugin = Spelling.fold(name);
        if (!SHIPPED.contains(plugin) && !(plugin.matches("[a-z0-9]+") && Plugins.has(plugin))) {
            throw new UsageException("There is no plugin " + Words.quoted(name) + Spelling.hint(name, SHIPPED));
        }
        terminal.print(Plugins.folder(plugin) + "\n");
        return Dq.PASSED;
    }
}
