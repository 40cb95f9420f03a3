package dq.serve;

import dq.UsageException;
import dq.config.ConfigValue;
import dq.config.Problems;
import dq.config.Variables;
import dq.connector.SourceConfig;
import dq.griffin.GriffinJob;
import dq.history.HistoryConfig;
import dq.io.Address;
import dq.job.Job;
import dq.job.JobReader;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One rule file of {@code dq serve}, and what its job is doing. Thread-safe. */
public final class ServedJob {
    /**
     * What a job is doing at one moment.
     *
     * @param activity a short description for display
     * @param trouble why the job cannot run, or why its last run did not finish
     * @param next the time of its next scheduled run
     * @param overdue the time after which a stream's next result counts as overdue, including some slack
     */
    public record State(
            String activity,
            @Nullable String trouble,
            @Nullable Instant next,
            @Nullable Instant overdue) {}

    private final String name;
    private final @Nullable Job job;
    private final Function<Instant, Job> firings;
    private volatile State state;

    private ServedJob(String name, @Nullable Job job, Function<Instant, Job> firings, State state) {
        this.name = name;
        this.job = job;
        this.firings = firings;
        this.state = state;
    }

    /** Reads the rule file once. An invalid file gives a job, named after the file, that only reports the error. */
    public static ServedJob read(Path file, Variables variables) {
        Path base = JobReader.folderOf(file);
        try {
            ConfigValue rules = ConfigValue.ofFile(file, variables, new Problems());
            if (GriffinJob.recognises(rules.node())) {
                throw new UsageException(file + " is a Griffin job; serve the rule file that dq convert makes of it");
            }
            Function<Instant, Job> firings = firing -> {
                Job read = JobReader.of(rules, base, Map.of(), firing);
                return read.with(read.monitoring().orHistory(HistoryConfig.byDefault(base)));
            };
            Job job = firings.apply(Instant.now());
            if (job.sources().stream().map(SourceConfig::address).anyMatch(Address.StandardStream.class::isInstance)) {
                throw new UsageException(file + " reads standard input, which a served job cannot");
            }
            return new ServedJob(job.name(), job, firings, new State("", null, null, null));
        } catch (UsageException e) {
            return new ServedJob(
                    file.toString(),
                    null,
                    firing -> {
                        throw e;
                    },
                    new State("", e.getMessage(), null, null));
        }
    }

    public String name() {
        return name;
    }

    /** Returns the job, which always has a history, or empty if the rule file is invalid. */
    public Optional<Job> job() {
        return Optional.ofNullable(job);
    }

    public State state() {
        return state;
    }

    Job firedAt(Instant firing) {
        return firings.apply(firing);
    }

    synchronized void doing(String activity) {
        state = new State(activity, state.trouble(), state.next(), state.overdue());
    }

    synchronized void trouble(@Nullable String trouble) {
        state = new State(state.activity(), trouble, state.next(), state.overdue());
    }

    synchronized void next(@Nullable Instant next) {
        state = new State(state.activity(), state.trouble(), next, state.overdue());
    }

    synchronized void overdue(Instant overdue) {
        state = new State(state.activity(), state.trouble(), state.next(), overdue);
    }
}
