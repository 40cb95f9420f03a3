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
import java.util.Map;

/** The process's surroundings. Every line for people passes through here. Thread-safe. */
public final class Terminal {
    /**
     * Which streams a person is looking at.
     *
     * @param width the columns of the screen
     */
    public record Screen(boolean out, boolean err, int width) {
        public static final Screen NONE = new Screen(false, false, 80);
    }

    private final InputStream stdin;
    private final OutputStream stdout;
    private final OutputStream stderr;
    private final Map<String, String> environment;
    private final Path folder;
    private final Screen screen;
    private final Signals signals = new Signals();
    private String status = "";

    public Terminal(
            InputStream stdin,
            OutputStream stdout,
            OutputStream stderr,
            Map<String, String> environment,
            Path folder,
            Screen screen) {
        this.stdin = stdin;
        this.stdout = stdout;
        this.stderr = stderr;
        this.environment = environment;
        this.folder = folder;
        this.screen = screen;
    }

    /** Java 17 cannot tell which stream is a terminal, so the launcher says. */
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
                screen);
    }

    /** The same surroundings, in which nothing is printed. */
    public Terminal muted() {
        return new Terminal(
                stdin,
                OutputStream.nullOutputStream(),
                OutputStream.nullOutputStream(),
                environment,
                folder,
                Screen.NONE);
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

    /** Where relative paths start. */
    public Path folder() {
        return folder;
    }

    public Screen screen() {
        return screen;
    }

    public Signals signals() {
        return signals;
    }

    /** The columns that a line of results should keep to. A file has no limit. */
    public int outWidth() {
        return screen.out() ? screen.width() : Integer.MAX_VALUE;
    }

    public AnsiStyle outPaint() {
        return screen.out() && environment.getOrDefault("NO_COLOR", "").isEmpty() ? AnsiStyle.COLOUR : AnsiStyle.PLAIN;
    }

    /**
     * Writes results to standard output, as they are.
     *
     * @throws ClosedPipe if nobody reads them any more
     */
    public synchronized void print(String text) {
        writeError(status.isEmpty() ? "" : "\r\033[K");
        try {
            stdout.write(text.getBytes(UTF_8));
            stdout.flush();
        } catch (IOException e) {
            throw ClosedPipeException.or("write to standard output", e);
        } finally {
            writeError(status);
        }
    }

    /** Writes a line to standard error. It may quote data, so control characters are made visible. */
    public synchronized void say(String line) {
        writeError((status.isEmpty() ? "" : "\r\033[K") + AnsiStyle.safe(line) + "\n" + status);
    }

    public void warn(String warning) {
        say("warning: " + warning);
    }

    /** Replaces the line at the foot of the screen; an empty one removes it. Without a screen it does nothing. */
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
            // The exit code still tells.
        }
    }
}
