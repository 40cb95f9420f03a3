package dq.cli;

import static java.util.Objects.requireNonNull;

import dq.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Print the completion script for bash and zsh.",
        footer = "  source <(dq completion)")
final class CompletionCommand implements Subcommand {
    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public int run(Terminal terminal) {
        terminal.print(
                picocli.AutoComplete.bash("dq", requireNonNull(spec).root().commandLine()));
        return Dq.PASSED;
    }
}
