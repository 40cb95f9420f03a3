package dq.cli.demo;

import dq.Words;
import dq.cli.terminal.AnsiStyle;
import dq.cli.terminal.Terminal;
import dq.result.Status;

/** Prints the demo's steps, each with the command that a user would type to do the same. */
final class DemoPrinter {
    private final Terminal terminal;
    private final AnsiStyle style;
    private int steps;

    DemoPrinter(Terminal terminal) {
        this.terminal = terminal;
        style = terminal.outStyle();
    }

    void step(String title, String command) {
        terminal.print((steps++ == 0 ? "" : "\n") + style.bold(steps + ". " + title) + "\n   "
                + style.dim("$ " + command) + "\n");
    }

    void tell(String line) {
        terminal.print(line.isEmpty() ? "\n" : "   " + line + "\n");
    }

    /** Prints how many records were changed and how many were found, and returns whether the two agree. */
    boolean compare(long changed, long found) {
        boolean agree = changed == found;
        terminal.print("\nThe transform changed " + style.bold(Words.number(changed)) + " records. Accuracy found "
                + style.bold(Words.number(found)) + ". "
                + (agree ? style.status(Status.PASS, "They agree.") : style.status(Status.FAIL, "They do not agree."))
                + "\n");
        return agree;
    }

    /** Prints a remark between the output lines of a running command. */
    void aside(String line) {
        terminal.print("\n   " + style.bold(line) + "\n\n");
    }
}
