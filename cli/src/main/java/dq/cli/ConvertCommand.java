package dq.cli;

import dq.UsageException;
import dq.cli.flag.RuleFlags;
import dq.cli.terminal.Terminal;
import dq.config.ConfigValue;
import dq.config.Node;
import dq.griffin.GriffinJob;
import dq.odcs.Contract;
import dq.project.JobDefinition;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "convert",
        description = "Print a data contract or an Apache Griffin job as a rule file.",
        footer = {
            "  dq convert --config orders.odcs.yaml --server production > dq.yaml",
            "  dq convert --config dq.json --env env.json > dq.yaml"
        })
final class ConvertCommand implements Subcommand {
    @Mixin
    private RuleFlags rules = new RuleFlags();

    @Override
    public int run(Terminal terminal) {
        if (rules.overridesSources()) {
            throw new UsageException(
                    "--source does not go with convert; change the address in the rule file that it prints");
        }
        Node file = ConfigValue.parse(rules.file(terminal));
        if (!GriffinJob.recognises(file) && !Contract.recognises(file)) {
            throw new UsageException(
                    rules.file(terminal)
                            + " is no Griffin job: it has no \"data.sources\". Nor is it a data contract, which has \"kind: DataContract\"");
        }
        JobDefinition job = rules.project(terminal, null, terminal::say).jobs().get(0);
        // Print before validating: a rule file that dq rejects is still the best starting point for a fix.
        terminal.print(job.text().get());
        job.load(Instant.now()).orThrow();
        return Dq.PASSED;
    }
}
