package dq.cli;

import dq.Words;
import dq.cli.flag.RuleFlags;
import dq.cli.terminal.AnsiStyle;
import dq.cli.terminal.Terminal;
import dq.job.Job;
import dq.result.TimeText;
import dq.schedule.Schedule;
import java.time.Instant;
import java.time.ZoneId;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "validate",
        description = "Check a rule file without reading data.",
        footer = {"  dq validate", "  dq validate --config rules/orders.yaml --var day=2026-01-31"})
final class ValidateCommand implements Subcommand {
    @Mixin
    private RuleFlags rules = new RuleFlags();

    @Override
    public int run(Terminal terminal) {
        Job job = rules.job(terminal, null, Instant.now(), terminal::say);
        job.warnings().forEach(terminal::warn);
        terminal.print(AnsiStyle.safe(rules.file(terminal) + " is valid: "
                        + Words.count(job.sources().size(), "source") + ", "
                        + Words.count(job.checks().size(), "measure"))
                + "\n");
        Schedule schedule = job.monitoring().schedule();
        if (schedule != null) {
            ZoneId zone = schedule.zone();
            schedule.next(Instant.now())
                    .ifPresent(next ->
                            terminal.print("It fires next at " + TimeText.local(next.toEpochMilli(), zone) + " "
                                    + TimeText.label(zone)
                                    + schedule.slice(next)
                                            .map(slice -> ", for " + TimeText.local(slice.start(), zone) + " to "
                                                    + TimeText.local(slice.endExclusive(), zone))
                                            .orElse("")
                                    + "\n"));
        }
        return Dq.PASSED;
    }
}
