package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dq.cli.terminal.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import picocli.CommandLine.Command;

@Command(
        name = "schema",
        description = "Print the JSON Schema of rule files, for editors.",
        footer = "  dq schema > dq.schema.json")
final class SchemaCommand implements Subcommand {
    @Override
    public int run(Terminal terminal) {
        try (InputStream schema = requireNonNull(SchemaCommand.class.getResourceAsStream("rules.schema.json"))) {
            terminal.print(new String(schema.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Dq.PASSED;
    }
}
