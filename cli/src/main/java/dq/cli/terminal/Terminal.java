package dq.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.ClosedPipeException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.function.Consumer;

/** The process's standard streams, environment and working folder. All messages pass through here. Thread-safe. */
public final class Terminal {
    /**
     * Which output streams are attached to a terminal.
     *
     * @param width the terminal's width in columns
     */
    public record Screen(boolean out, boolean err, int width) {
        public static final Screen NONE = new Screen(false, false, 80);
    }

    /** Output that is written piece by piece. */
    public interface Printout {
        void writeTo(OutputStream out) throws IOException;
    }

    private final InputStream stdin;
    private final OutputStream stdout;
    private final OutputStream stderr;
    private final Map<String, String> environment;
    private final Path folder;
    private final Screen screen;
    private final Clock clock;
    private Signals signals = new Signals();
    private Consumer<String> messages = this::write;
    private String status = "";

    public Terminal(
            InputStream stdin,
            OutputStream stdout,
            OutputStream stderr,
            Map<String, String> environment,
            Path folder,
            Screen screen,
            Clock clock) {
        this.clock = clock;
        this.stdin = stdin;
        this.stdout = stdout;
        this.stderr = stderr;
        this.environment = environment;
        this.folder = folder;
        this.screen = screen;
    }

    /** Returns the real terminal. Java 17 cannot tell which streams are terminals, so the launcher sets properties. */
    public static Terminal system() {
        Screen screen = new Screen(
                Boolean.getBoolean("dq.tty.out"),
                Boolean.getBoolean("dq.tty.err"),
                Math.max(20, Integer.getInteger("dq.tty.width", 80)));
        return new Terminal(
                new FileInputStream(FileDescriptor.in),
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                System.getenv(),
                Path.of(""),
                screen,
                Clock.systemUTC());
    }

    /** Returns a copy that discards all output. */
    public Terminal muted() {
        return new Terminal(
                stdin,
                OutputStream.nullOutputStream(),
                OutputStream.nullOutputStream(),
                environment,
                folder,
                Screen.NONE,
                clock);
    }

    /** Returns a terminal for one of several jobs. Its results go to a buffer, and its messages start with its name. */
    public Terminal forJob(String name, OutputStream buffer) {
        Terminal own = new Terminal(
                stdin, buffer, stderr, environment, folder, new Screen(screen.out(), false, screen.width()), clock);
        own.signals = signals;
        own.messages = line -> say(name + ": " + line);
        return own;
    }

    public InputStream stdin() {
        return stdin;
    }

    public OutputStream stdout() {
        return stdout;
    }

    public OutputStream stderr() {
        return stderr;
    }

    public Map<String, String> environment() {
        return environment;
    }

    /** Returns the folder that relative paths are resolved against. */
    public Path folder() {
        return folder;
    }

    public Screen screen() {
        return screen;
    }

    public Clock clock() {
        return clock;
    }

    public Signals signals() {
        return signals;
    }

    /** Returns the maximum width of a line of results, which is unlimited if standard output is not a terminal. */
    public int outWidth() {
        return screen.out() ? screen.width() : Integer.MAX_VALUE;
    }

    public AnsiStyle outStyle() {
        return screen.out() && environment.getOrDefault("NO_COLOR", "").isEmpty() ? AnsiStyle.COLOUR : AnsiStyle.PLAIN;
    }

    /**
     * Writes results to standard output unchanged.
     *
     * @throws ClosedPipeException if the reader has closed the pipe
     */
    public void print(String text) {
        print(out -> out.write(text.getBytes(UTF_8)));
    }

    private synchronized void print(Printout printout) {
        writeError(status.isEmpty() ? "" : "\r\033[K");
        try {
            printout.writeTo(stdout);
            stdout.flush();
        } catch (IOException e) {
            throw ClosedPipeException.ofFailedWrite("write to standard output", e);
        } finally {
            writeError(status);
        }
    }

    /** Prints like {@link #print}, but carries on if the reader has left, since sinks and the exit code still matter. */
    public void printIfRead(String text) {
        printIfRead(out -> out.write(text.getBytes(UTF_8)));
    }

    public void printIfRead(Printout printout) {
        try {
            print(printout);
        } catch (ClosedPipeException unread) {
            // Nobody is left to read it.
        }
    }

    /** Writes a line to standard error. It may quote data, so control characters are made visible. */
    public void say(String line) {
        messages.accept(line);
    }

    private synchronized void write(String line) {
        writeError((status.isEmpty() ? "" : "\r\033[K") + AnsiStyle.safe(line) + "\n" + status);
    }

    public void warn(String warning) {
        say("warning: " + warning);
    }

    /** Replaces the status line at the bottom of the screen, or removes it if empty. It needs a terminal to show. */
    public synchronized void status(String line) {
        String shown = AnsiStyle.cut(AnsiStyle.safe(line), screen.width() - 1);
        if (screen.err() && !shown.equals(status)) {
            status = shown;
            writeError("\r" + shown + "\033[K");
        }
    }

    private void writeError(String text) {
        if (text.isEmpty() || signals.exiting()) {
            return;
        }
        try {
            stderr.write(text.getBytes(UTF_8));
            stderr.flush();
        } catch (IOException nowhereToSay) {
            // There is nowhere left to report this, but the exit code still shows the outcome.
        }
    }
}
