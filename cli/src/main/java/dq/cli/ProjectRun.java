package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.Tasks;
import dq.Words;
import dq.cli.report.OutputFormat;
import dq.cli.report.TextReport;
import dq.cli.terminal.Terminal;
import dq.project.JobDefinition;
import java.io.ByteArrayOutputStream;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/** Runs several jobs, a few at a time, and prints their results in the jobs' order. */
final class ProjectRun {
    /** A job with less memory than this would spill so much that running it beside others gains nothing. */
    private static final long LEAST_MEMORY = 256L << 20;

    private ProjectRun() {}

    /**
     * How many jobs run at once, and the memory for the engine of each.
     */
    record Share(int jobs, OptionalLong memory) {
        /** Divides the limit. Without one, the jobs share the 80% of the machine's memory that one engine would take. */
        static Share of(int wanted, OptionalLong limit) {
            if (wanted == 1) {
                return new Share(1, limit);
            }
            long total = limit.orElseGet(
                    () -> ((com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                                    .getTotalMemorySize()
                            / 5
                            * 4);
            int jobs = (int) Math.max(1, Math.min(wanted, total / LEAST_MEMORY));
            return new Share(jobs, OptionalLong.of(total / jobs));
        }
    }

    /** Runs every job to its end, and returns the runs. Their failures have been told. */
    static List<JobRun> run(
            List<JobDefinition.Loaded> jobs, JobRun.Settings settings, int parallel, Terminal terminal, long began) {
        record Started(JobRun run, ByteArrayOutputStream printed, Future<?> end) {}
        ExecutorService pool = Tasks.pool("job", parallel);
        try {
            List<Started> all = jobs.stream()
                    .map(job -> {
                        ByteArrayOutputStream printed = new ByteArrayOutputStream();
                        JobRun run = new JobRun(job, settings, terminal.forJob(job.name(), printed), began);
                        return new Started(run, printed, pool.submit(run::run));
                    })
                    .toList();
            boolean text = settings.output().format() == OutputFormat.TEXT;
            for (int i = 0; i < all.size(); i++) {
                terminal.status(i + " of " + Words.count(all.size(), "job") + " done");
                Started job = all.get(i);
                Tasks.await(job.end());
                terminal.printIfRead(
                        job.printed().toString(UTF_8) + (text && job.printed().size() > 0 ? "\n" : ""));
                String name = jobs.get(i).name();
                job.run().failures.describe().lines().forEach(line -> terminal.say(name + ": " + line));
            }
            List<JobRun> runs = all.stream().map(Started::run).toList();
            if (text) {
                terminal.printIfRead(TextReport.closing(
                        terminal.outStyle(),
                        runs.stream().flatMap(run -> run.results().stream()).toList(),
                        Duration.ofNanos(System.nanoTime() - began)));
            }
            return runs;
        } finally {
            terminal.status("");
            pool.shutdownNow();
        }
    }
}
