package dq;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Keeps count of the cores that are reading a source or measuring a window, so that work is handed only to a free one. */
public final class Cores {
    public static final int COUNT = Runtime.getRuntime().availableProcessors();

    private static final AtomicInteger BUSY = new AtomicInteger();

    private Cores() {}

    /** Runs work that keeps this thread busy throughout. */
    public static <T> T occupy(Supplier<T> work) {
        BUSY.incrementAndGet();
        try {
            return work.get();
        } finally {
            BUSY.decrementAndGet();
        }
    }

    public static boolean allBusy() {
        return BUSY.get() >= COUNT;
    }
}
