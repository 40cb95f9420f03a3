package dq.cli.terminal;

import dq.ScratchFolder;
import dq.StopSignal;
import dq.cli.Dq;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/** Handles Ctrl-C and SIGTERM. They end the process at once, unless the command has asked to finish its work first. */
public final class Signals {
    /** Whether a command normally runs until it is stopped, or has an end that a stop would cut short. */
    public enum Work {
        ENDLESS,
        BOUNDED
    }

    private final StopSignal stop = new StopSignal();
    private volatile @Nullable Work work;
    private volatile int received;
    private volatile boolean exiting;

    /** Makes the first signal request the returned stop instead of ending the process. */
    public StopSignal finishFirst(Work kind) {
        work = kind;
        return stop;
    }

    /** Returns whether the process is shutting down, in which case failures are only a side effect. */
    boolean exiting() {
        return exiting;
    }

    /** Returns the exit code. Interrupted bounded work exits with 128 plus the signal, so it does not look done. */
    public int exitCode(int own) {
        return received != 0 && (exiting || (work == Work.BOUNDED && own == Dq.PASSED)) ? 128 + received : own;
    }

    public static void install(Terminal terminal) {
        Signals signals = terminal.signals();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            terminal.status("");
            signals.exiting = true;
            ScratchFolder.removeAll();
        }));
        signals.handle("INT", 2);
        signals.handle("TERM", 15);
    }

    /** Acts as if SIGTERM had arrived, unless a signal has already been received. */
    public synchronized void terminate() {
        if (received == 0) {
            receive(15);
        }
    }

    private void receive(int number) {
        boolean first = received == 0;
        received = number;
        if (work == null || !first) {
            System.exit(128 + number);
        }
        stop.request();
    }

    /**
     * Installs a signal handler. A shutdown hook could set the exit code only by halting, which leaves libraries'
     * temporary files behind. Reflection avoids a compiler warning about sun.misc that cannot be suppressed.
     */
    private void handle(String name, int number) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            Object proxy = Proxy.newProxyInstance(
                    Signals.class.getClassLoader(), new Class<?>[] {handler}, (self, method, arguments) -> {
                        receive(number);
                        return null;
                    });
            signal.getMethod("handle", signal, handler)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this Java has no jdk.unsupported module", e);
        }
    }
}
