package dq.cli;

import dq.FailureCollector;
import dq.Words;
import dq.cli.flag.RuleFlags;
import dq.cli.terminal.AnsiStyle;
import dq.cli.terminal.Terminal;
import dq.job.Job;
import dq.project.JobDefinition;
import dq.project.Project;
import dq.result.TimeText;
import dq.schedule.Schedule;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "validate",
        description = "Check rule files without reading data.",
        footer = {
            "  dq validate",
            "  dq validate --config rules/ --var day=2026-01-31",
            "  dq validate --config tables.yaml --print"
        })
final class ValidateCommand implements Subcommand {
    @Mixin
    private RuleFlags rules = new RuleFlags();

    @Option(
            names = "--print",
            order = 2,
            description = "Print each job with its includes, for-each and repeated measures written out.")
    private boolean print;

    @Override
    public int run(Terminal terminal) {
        Project project = rules.project(terminal, null, terminal::say);
        FailureCollector failures = new FailureCollector();
        Set<String> warned = new HashSet<>();
        for (JobDefinition definition : project.distinctJobs(clash -> {})) {
            failures.attempt(() -> {
                Job job = definition.firings().apply(Instant.now());
                job.warnings().stream().filter(warned::add).forEach(terminal::warn);
                if (print) {
                    terminal.printIfRead((project.single() ? "" : "---\n")
                            + definition.text().get());
                } else {
                    describe(terminal, definition.file() + (project.single() ? "" : " (" + job.name() + ")"), job);
                }
            });
        }
        failures.throwIfAny();
        return Dq.PASSED;
    }

    private static void describe(Terminal terminal, String label, Job job) {
        terminal.printIfRead(AnsiStyle.safe(label + " is valid: "
                        + Words.count(job.sources().size(), "source") + ", "
                        + Words.count(job.checks().size(), "measure"))
                + "\n");
        Schedule schedule = job.monitoring().schedule();
        if (schedule != null) {
            ZoneId zone = schedule.zone();
            schedule.next(Instant.now())
                    .ifPresent(next ->
                            terminal.printIfRead("It fires next at " + TimeText.local(next.toEpochMilli(), zone) + " "
                                    + TimeText.label(zone)
                                    + schedule.slice(next)
                                            .map(slice -> ", for " + TimeText.local(slice.start(), zone) + " to "
                                                    + TimeText.local(slice.endExclusive(), zone))
                                            .orElse("")
                                    + "\n"));
        }
    }
}
