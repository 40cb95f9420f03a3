package dq.cli;

import static java.util.Objects.requireNonNull;

import dq.cli.terminal.Terminal;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "man", description = "Print the man page.", footer = "  dq man | man -l -")
final class ManCommand implements Subcommand {
    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public int run(Terminal terminal) {
        CommandSpec root = requireNonNull(spec).root();
        StringBuilder page =
                new StringBuilder(".TH DQ 1\n.SH NAME\ndq \\- check the data in topics, files and tables\n");
        page.append(".SH DESCRIPTION\n");
        describe(root, page);
        for (CommandLine command : root.subcommands().values()) {
            page.append(".SH DQ ")
                    .append(command.getCommandName().toUpperCase(Locale.ROOT))
                    .append('\n');
            describe(command.getCommandSpec(), page);
        }
        terminal.print(page.toString());
        return Dq.PASSED;
    }

    private static void describe(CommandSpec command, StringBuilder page) {
        page.append(text(command.usageMessage().description()));
        for (CommandLine.Model.ArgSpec argument : command.args()) {
            if (argument.hidden() || argument.inherited()) {
                continue;
            }
            String name = argument instanceof CommandLine.Model.OptionSpec option
                    ? option.longestName() + (option.arity().max() == 0 ? "" : " " + option.paramLabel())
                    : argument.paramLabel();
            page.append(".TP\n.B ").append(text(name)).append(text(argument.description()));
        }
        page.append(".PP\n.nf\n").append(text(command.usageMessage().footer())).append(".fi\n");
    }

    /** Escapes text for roff, so that no line is read as a request and hyphens and quotes stay as typed. */
    private static String text(String... lines) {
        return String.join("\n", lines)
                .replace("%n", "\n")
                .replace("%%", "%")
                .lines()
                .map(line ->
                        "\\&" + line.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq") + "\n")
                .collect(Collectors.joining());
    }
}
