package dq.cli;

import dq.UsageException;
import dq.cli.flag.AddressFlags;
import dq.cli.terminal.ProgressBar;
import dq.cli.terminal.Terminal;
import dq.profile.ProfileTarget;
import dq.profile.RuleSuggester;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "init",
        description = "Print a rule file that passes on the data.",
        footer = {
            "  dq init orders.csv > dq.yaml",
            "  dq init orders.csv --odcs > orders.odcs.yaml",
            "  dq init kafka:orders --target export.parquet > dq.yaml",
            "  dq init jdbc:postgresql://db/shop --set table=orders"
        })
final class InitCommand implements Subcommand {
    @Option(
            names = "--target",
            paramLabel = "ADDRESS",
            order = 1,
            description = "Where the rows should arrive. It adds an accuracy measure.")
    private @Nullable String target;

    @Option(names = "--set-target", paramLabel = "KEY=VALUE", order = 12, description = "Like --set, for the target.")
    private Map<String, String> targetKeys = new LinkedHashMap<>();

    @Option(
            names = "--odcs",
            order = 2,
            description = "Print a data contract of the Open Data Contract Standard instead.")
    private boolean odcs;

    @Mixin
    private AddressFlags look = new AddressFlags();

    @Override
    public int run(Terminal terminal) {
        List<ProfileTarget> subjects = new ArrayList<>(List.of(look.source(terminal)));
        if (odcs && target != null) {
            throw new UsageException("--odcs describes one source, so it does not go with --target");
        }
        if (target != null) {
            subjects.add(look.subject(terminal, "target", target, targetKeys));
        } else if (!targetKeys.isEmpty()) {
            throw new UsageException("--set-target goes with --target");
        }
        try (ProgressBar progress = new ProgressBar(terminal)) {
            terminal.print(RuleSuggester.of(
                    odcs ? RuleSuggester.Form.DATA_CONTRACT : RuleSuggester.Form.RULE_FILE,
                    subjects,
                    terminal.environment(),
                    terminal.folder(),
                    look.options(terminal, progress),
                    profile -> {
                        progress.finish();
                        profile.warnings().forEach(terminal::warn);
                    }));
        }
        return Dq.PASSED;
    }
}
