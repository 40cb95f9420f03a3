package dq.pipeline;

import java.util.ArrayDeque;
import java.util.Deque;

/** Closes resources in the reverse order of opening, and closes all of them even if one fails. Not thread-safe. */
public final class Closer implements AutoCloseable {
    private final Deque<Runnable> steps = new ArrayDeque<>();

    public void add(Runnable step) {
        steps.push(step);
    }

    @Override
    public void close() {
        if (!steps.isEmpty()) {
            try {
                steps.pop().run();
            } finally {
                close();
            }
        }
    }
}
