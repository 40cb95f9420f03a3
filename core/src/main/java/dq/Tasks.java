package dq;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** Runs background tasks. A task's exception is rethrown, unwrapped, on the thread that waits for the task. */
public final class Tasks {
    private Tasks() {}

    /** Returns a pool of daemon threads, which never keep the process alive. */
    public static ExecutorService pool(String name, int threads) {
        return Executors.newFixedThreadPool(threads, work -> daemon(name, work));
    }

    /** Runs the work on a thread of its own. Cancelling the future interrupts it. */
    public static <T> Future<T> start(String name, Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        daemon(name, task).start();
        return task;
    }

    public static <T> T await(Future<T> future) {
        try {
            return future.get();
        } catch (InterruptedException e) {
            throw interrupted(e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException failure) {
                throw failure;
            }
            if (e.getCause() instanceof Error failure) {
                throw failure;
            }
            throw new IllegalStateException(e);
        }
    }

    /** Blocks for the given time, which may be negative. */
    public static void sleep(Duration time) {
        try {
            TimeUnit.NANOSECONDS.sleep(time.toNanos());
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    public static RunException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new RunException("Interrupted", cause);
    }

    private static Thread daemon(String name, Runnable work) {
        Thread thread = new Thread(work, "dq-" + name);
        thread.setDaemon(true);
        return thread;
    }
}
