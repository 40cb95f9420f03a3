package dq;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;

/** Collects the failures of steps that must all be tried even if an earlier step fails. Not thread-safe. */
public final class FailureCollector {
    private final List<Throwable> all = new ArrayList<>();

    /** Runs the step, and keeps whatever it throws. */
    public void attempt(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | Error e) {
            add(e);
        }
    }

    public void add(Throwable failure) {
        all.add(failure);
    }

    public boolean isEmpty() {
        return all.isEmpty();
    }

    /** Returns whether the first failure is the user's mistake. */
    public boolean isMisuse() {
        return !all.isEmpty() && all.get(0) instanceof UsageException;
    }

    /** Returns the distinct messages of the failures, one per line. */
    public String describe() {
        return all.stream().map(RunException::describe).distinct().collect(joining("\n"));
    }

    /** Throws one exception for all the failures, if any. The first failure decides its type and the exit code. */
    public void throwIfAny() {
        if (all.size() == 1 && all.get(0) instanceof RuntimeException only) {
            throw only;
        }
        if (!all.isEmpty()) {
            throw isMisuse() ? new UsageException(describe()) : new RunException(describe(), all.get(0));
        }
    }
}
