package dq.cli.terminal;

import dq.ScratchFolder;
import dq.StopSignal;
import dq.cli.Dq;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/** What Ctrl-C and SIGTERM do. They end the process at once, unless the command has asked to finish what it holds. */
public final class Signals {
    /** Whether a command that is stopped has done its job. */
    public enum Work {
        ENDLESS,
        BOUNDED
    }

    private final StopSignal stop = new StopSignal();
    private volatile @Nullable Work work;
    private volatile int received;
    private volatile boolean exiting;

    /** From now on the first signal only requests the stop that is returned. */
    public StopSignal finishFirst(Work kind) {
        work = kind;
        return stop;
    }

    /** Whether the process is going down, and failures are only the consequence. */
    boolean exiting() {
        return exiting;
    }

    /** Bounded work that was cut short must not look finished, so it exits as the shell's own commands would. */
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

    /** Acts as on SIGTERM, unless a signal has come already. */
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
     * A shutdown hook cannot choose the exit code without halting, which would leave libraries' temporary files behind.
     * The class is reached by reflection because the compiler's warning about it cannot be suppressed.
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
