package dq.cli;

import dq.cli.terminal.Terminal;
import dq.job.RuleSchema;
import picocli.CommandLine.Command;

@Command(
        name = "schema",
        description = "Print the JSON Schema of rule files, for editors.",
        footer = "  dq schema > dq.schema.json")
final class SchemaCommand implements Subcommand {
    @Override
    public int run(Terminal terminal) {
        terminal.print(RuleSchema.json());
        return Dq.PASSED;
    }
}
