package dq.serve;

import dq.RunException;
import dq.UsageException;
import dq.connector.SourceConfig;
import dq.history.HistoryConfig;
import dq.io.Address;
import dq.job.Job;
import dq.job.JobReader;
import dq.project.JobDefinition;
import dq.stream.StreamListener;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One job of {@code dq serve}, and what its job is doing. Thread-safe. */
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
    private final JobCounters counters = new JobCounters();
    private volatile State state;
    private volatile StreamListener.@Nullable Lag lag;

    private ServedJob(String name, @Nullable Job job, Function<Instant, Job> firings, State state) {
        this.name = name;
        this.job = job;
        this.firings = firings;
        this.state = state;
        job().ifPresent(counters::start);
    }

    /** Reads a job. An invalid one only reports its error. */
    public static ServedJob of(JobDefinition definition) {
        Path file = definition.file();
        Path base = JobReader.folderOf(file);
        try {
            Function<Instant, Job> firings = firing -> {
                Job read = definition.firings().apply(firing);
                return read.with(read.monitoring().orHistory(HistoryConfig.byDefault(base)));
            };
            Job job = firings.apply(Instant.now());
            if (job.sources().stream().map(SourceConfig::address).anyMatch(Address.StandardStream.class::isInstance)) {
                throw new UsageException(file + " reads standard input, which a served job cannot");
            }
            return new ServedJob(job.name(), job, firings, new State("", null, null, null));
        } catch (UsageException | RunException e) {
            return new ServedJob(
                    definition.repeated() ? definition.name() : file.toString(),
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

    public JobCounters counters() {
        return counters;
    }

    /** Returns how far a running stream is behind. */
    public Optional<StreamListener.Lag> lag() {
        return Optional.ofNullable(lag);
    }

    void lag(StreamListener.@Nullable Lag latest) {
        lag = latest;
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
