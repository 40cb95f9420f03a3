package dq.cli;

import dq.Words;
import dq.cli.terminal.AnsiStyle;
import dq.cli.terminal.Terminal;
import dq.result.Status;

/** Tells the demo's story, with the command that would do each step by hand. */
final class DemoPrinter {
    private final Terminal terminal;
    private final AnsiStyle style;
    private int steps;

    DemoPrinter(Terminal terminal) {
        this.terminal = terminal;
        style = terminal.outPaint();
    }

    void step(String title, String command) {
        terminal.print((steps++ == 0 ? "" : "\n") + style.bold(steps + ". " + title) + "\n   "
                + style.dim("$ " + command) + "\n");
    }

    void tell(String line) {
        terminal.print(line.isEmpty() ? "\n" : "   " + line + "\n");
    }

    /** Sets the two numbers side by side, and returns whether they agree. */
    boolean compare(long changed, long found) {
        boolean agree = changed == found;
        terminal.print("\nThe transform changed " + style.bold(Words.number(changed)) + " records. Accuracy found "
                + style.bold(Words.number(found)) + ". "
                + (agree ? style.status(Status.PASS, "They agree.") : style.status(Status.FAIL, "They do not agree."))
                + "\n");
        return agree;
    }

    /** A remark between the lines of a running command. */
    void aside(String line) {
        terminal.print("\n   " + style.bold(line) + "\n\n");
    }
}
