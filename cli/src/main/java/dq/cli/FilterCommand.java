package dq.cli;

import dq.UsageException;
import dq.cli.flag.KafkaFlags;
import dq.cli.flag.RuleFlags;
import dq.cli.terminal.Signals;
import dq.cli.terminal.Terminal;
import dq.connector.SourceConfig;
import dq.io.Address;
import dq.job.Job;
import dq.job.JobReader;
import dq.kafka.ReadLimit;
import dq.pipeline.filter.Filter;
import dq.pipeline.filter.FilterTotals;
import dq.project.JobDefinition;
import dq.project.Selection;
import dq.spi.FileFormat;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "filter",
        description = "Pass on the records that break no rule, and set the others aside.",
        footer = {
            "  dq filter --check '{type: completeness, columns: [id]}' --dead-letter bad.jsonl < in.jsonl > good.jsonl",
            "  dq filter --config dq.yaml --select tag:gate --from today.csv --to good.csv --dead-letter bad.csv",
            "  dq filter --config dq.yaml --from kafka:raw --to kafka:clean --dead-letter kafka:rejected"
        })
public final class FilterCommand implements Subcommand {
    @Option(
            names = "--check",
            paramLabel = "YAML",
            order = 2,
            description = "A measure to apply, with no rule file. It repeats.")
    private List<String> checks = new ArrayList<>();

    @Option(
            names = "--select",
            paramLabel = "WHAT",
            order = 2,
            description = "Apply only a measure by its NAME, or tag:TAG, owner:OWNER or source:NAME. It repeats.")
    private List<String> selectors = new ArrayList<>();

    @Option(
            names = "--from",
            paramLabel = "ADDRESS",
            order = 3,
            description = "A text file, a topic or -. Default: - with --check, and else the source in the rule file.")
    private @Nullable Address from;

    @Option(
            names = "--to",
            paramLabel = "ADDRESS",
            order = 4,
            description = "Where the good records go: a path, a topic or - (default).")
    private Address to = new Address.StandardStream();

    @Option(
            names = "--dead-letter",
            paramLabel = "ADDRESS",
            order = 5,
            description = "Where the bad records go. Default: nowhere.")
    private @Nullable Address deadLetters;

    @Option(
            names = "--group",
            paramLabel = "NAME",
            order = 6,
            description = "The consumer group, which remembers how far the topic was read. Default: dq-filter.")
    private String group = "dq-filter";

    @Option(names = "--once", order = 7, description = "Stop at the present end of the topic.")
    private boolean once;

    @Option(
            names = "--input-format",
            paramLabel = "FORMAT",
            order = 8,
            description = "The format of --from, such as csv. Default: by extension, else json.")
    private @Nullable FileFormat format;

    @Mixin
    private RuleFlags rules = new RuleFlags();

    @Mixin
    private KafkaFlags kafka = new KafkaFlags();

    @Override
    public int run(Terminal terminal) {
        if (group.isBlank()) {
            throw new UsageException("--group is empty");
        }
        if (rules.onSpark()) {
            throw new UsageException("dq filter runs only on the embedded engine");
        }
        Filter filter =
                Filter.of(job(terminal), to, deadLetters, group, once ? ReadLimit.PRESENT_END : ReadLimit.FOR_EVER);
        Address read = filter.source().address();
        if (from == null && !(read instanceof Address.StandardStream)) {
            terminal.say("filter: reading " + read + ", as the rules say; --from - reads standard input");
        }
        FilterTotals totals = filter.run(
                kafka.pipelineContext(terminal, filter.isEndless() ? Signals.Work.ENDLESS : Signals.Work.BOUNDED));
        terminal.say("filter: " + totals);
        List<String> failures = totals.failures();
        failures.forEach(failure -> terminal.say("FAIL  " + failure));
        return failures.isEmpty() ? Dq.PASSED : Dq.FAILED;
    }

    private Job job(Terminal terminal) {
        if (!checks.isEmpty()) {
            if (rules.namesFile() || rules.overridesSources()) {
                throw new UsageException("--check replaces the rule file, so it cannot go with --config or --source");
            }
            Address address = Objects.requireNonNullElse(from, new Address.StandardStream());
            return selected(List.of(JobDefinition.Loaded.of(JobReader.ofChecks(
                    new SourceConfig.Given(address, format == null ? null : format.name()),
                    checks,
                    rules.variables(terminal),
                    rules.sql()))));
        }
        if (from != null) {
            rules.override(Filter.sourceOf(ofRules(terminal.muted())).name(), from);
        } else if (format != null && !rules.overridesSources()) {
            throw new UsageException("--input-format goes with --from; in a rule file, give the source a format key");
        }
        return ofRules(terminal);
    }

    private Job ofRules(Terminal terminal) {
        return selected(rules.project(terminal, format, text -> {}).distinctJobs(clash -> {}).stream()
                .map(job -> job.load(Instant.now()))
                .toList());
    }

    private Job selected(List<JobDefinition.Loaded> all) {
        // A filter keeps no checkpoint of windows, so it may take some of a stream's measures.
        List<JobDefinition.Loaded> jobs = Selection.apply(
                selectors,
                all.stream()
                        .map(loaded -> loaded.job() == null
                                ? loaded
                                : JobDefinition.Loaded.of(loaded.orThrow().withoutStream()))
                        .toList());
        if (jobs.size() != 1) {
            throw new UsageException(
                    "dq filter runs one job, but the rules have " + jobs.size() + "; choose one with --select");
        }
        return jobs.get(0).orThrow();
    }
}
