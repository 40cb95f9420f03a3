package dq.pipeline;

import java.util.ArrayDeque;
import java.util.Deque;

/** Closes things in the reverse of their opening, and all of them even if one fails. For one thread. */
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
