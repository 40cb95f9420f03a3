package dq.cli;

import dq.UsageException;
import dq.cli.flag.RuleFlags;
import dq.cli.terminal.Terminal;
import dq.griffin.GriffinJob;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "convert",
        description = "Print an Apache Griffin job as a rule file.",
        footer = {"  dq convert --config dq.json --env env.json > dq.yaml"})
final class ConvertCommand implements Subcommand {
    @Mixin
    private RuleFlags rules = new RuleFlags();

    @Override
    public int run(Terminal terminal) {
        if (rules.overridesSources()) {
            throw new UsageException(
                    "--source does not go with convert; change the address in the rule file that it prints");
        }
        GriffinJob griffin = rules.griffin(terminal);
        // Print before validating: a rule file that dq rejects is still the best starting point for a fix.
        terminal.print(griffin.ruleFile());
        griffin.job(Instant.now(), terminal::say);
        return Dq.PASSED;
    }
}
