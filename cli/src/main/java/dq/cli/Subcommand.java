package dq.cli;

import dq.cli.terminal.Terminal;

/** A command whose flags picocli has filled in. */
public interface Subcommand {
    /** Runs the command and returns its exit code. Failures are thrown, and {@link Dq} turns them into messages. */
    int run(Terminal terminal);
}
