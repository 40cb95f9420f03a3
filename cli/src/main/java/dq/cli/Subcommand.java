package dq.cli;

import dq.cli.terminal.Terminal;

/** A command whose flags picocli has filled in. */
interface Subcommand {
    /** Returns the exit code. A failure is thrown, and {@link Dq} words it. */
    int run(Terminal terminal);
}
