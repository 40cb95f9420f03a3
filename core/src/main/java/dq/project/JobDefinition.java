package dq.project;

import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.UsageException;
import dq.job.Job;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A job that has been found, and that may still turn out to have mistakes.
 *
 * @param repeated whether it is one of the jobs of a {@code for-each}
 * @param firings gives the job for a run at a time, or throws the reason why there is none
 * @param text gives the job as a rule file with nothing left to expand
 */
public record JobDefinition(
        String name, Path file, boolean repeated, Function<Instant, Job> firings, Supplier<String> text) {
    static JobDefinition broken(String name, Path file, RuntimeException cause) {
        return new JobDefinition(
                name,
                file,
                false,
                firing -> {
                    throw cause;
                },
                () -> {
                    throw cause;
                });
    }

    /** Returns the job for a run at that time, or what is wrong with it. */
    public Loaded load(Instant firing) {
        try {
            return Loaded.of(firings.apply(firing));
        } catch (UsageException | RunException e) {
            return new Loaded(name, null, e);
        }
    }

    /** A job, or else the failure that stands in its place. */
    public record Loaded(
            String name, @Nullable Job job, @Nullable RuntimeException failure) {
        public static Loaded of(Job job) {
            return new Loaded(job.name(), job, null);
        }

        public Job orThrow() {
            if (job == null) {
                throw requireNonNull(failure);
            }
            return job;
        }
    }
}
