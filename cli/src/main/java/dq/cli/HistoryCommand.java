package dq.cli;

import dq.RunException;
import dq.Spelling;
import dq.UsageException;
import dq.Words;
import dq.cli.flag.Flags;
import dq.cli.report.HistoryReport;
import dq.cli.terminal.Terminal;
import dq.config.Variables;
import dq.history.History;
import dq.history.HistoryConfig;
import dq.io.Address;
import dq.job.Job;
import dq.job.JobReader;
import dq.job.RuleFile;
import dq.result.MetricSeries;
import dq.result.Result;
import dq.result.StoredResult;
import dq.result.TimeText;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "history",
        description = "List a job's past results.",
        footer = {
            "  dq history",
            "  dq history --accept latest",
            "  dq history --config orders.yaml --last 50 --metric columns.price.mean",
            "  dq history jdbc:postgresql://db/quality --name orders --format json"
        })
final class HistoryCommand implements Subcommand {
    private static final int LISTED = 20;
    private static final int PAGE = 1000;

    @Parameters(
            arity = "0..1",
            paramLabel = "ADDRESS",
            description = "A SQLite file or a jdbc: address. Default: the rule file's history.")
    private @Nullable String address;

    @Option(
            names = {"-c", "--config"},
            paramLabel = "FILE",
            order = 1,
            description = "The rule file. Default: dq.yaml.")
    private @Nullable Path config;

    @Option(
            names = "--name",
            paramLabel = "JOB",
            order = 2,
            description = "The job. Default: the rule file's, or all at ADDRESS.")
    private @Nullable String name;

    @Option(
            names = "--last",
            paramLabel = "N",
            order = 3,
            description = "How many results. Default: 20 as text, and all as JSON.")
    private @Nullable Long last;

    @Option(
            names = "--metric",
            paramLabel = "NAME",
            order = 4,
            description = "Draw this metric of each measure that has it. It repeats.")
    private List<String> metrics = new ArrayList<>();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            order = 5,
            description = "text (default), or json: a result a line, the oldest first.")
    private Flags.Listing output = Flags.Listing.TEXT;

    @Option(names = "--var", paramLabel = "NAME=VALUE", order = 6, description = "The value of $${NAME} in the rules.")
    private Map<String, String> variables = new LinkedHashMap<>();

    @Option(
            names = "--accept",
            paramLabel = "ID",
            order = 7,
            description =
                    "Take this result as the new normal, for drift and is anomalous. ID is a result's id, or latest.")
    private @Nullable String accepted;

    @Override
    public int run(Terminal terminal) {
        if (last != null && (last < 1 || last > Integer.MAX_VALUE)) {
            throw new UsageException("--last is a number from 1 up");
        }
        if (address == null) {
            Path file = Objects.requireNonNullElse(config, terminal.folder().resolve("dq.yaml"));
            listJobsOf(terminal, file);
        } else {
            HistoryConfig plan = named(address, terminal.folder());
            List<String> jobs = name == null ? plan.open().jobs() : List.of(name);
            if (accepted != null && name == null && jobs.size() != 1) {
                String id = accepted;
                jobs = jobs.stream()
                        .filter(job -> id.matches(Pattern.quote(job) + "--?\\d+"))
                        .toList();
                if (jobs.isEmpty()) {
                    throw new UsageException("Say which job of " + plan + " with --name, or give a result's whole id");
                }
            }
            if (jobs.isEmpty()) {
                terminal.say(plan + " has no results");
            }
            for (String job : jobs) {
                terminal.print(output == Flags.Listing.TEXT && !job.equals(jobs.get(0)) ? "\n" : "");
                list(terminal, plan, job, ZoneOffset.UTC, series -> false);
            }
        }
        return Dq.PASSED;
    }

    private void listJobsOf(Terminal terminal, Path file) {
        List<RuleFile> all = RuleFile.read(file, RuleFile.Settings.of(new Variables(variables, terminal.environment())))
                .jobs();
        List<RuleFile> chosen = name == null
                ? all
                : List.of(all.stream()
                        .filter(rules -> rules.name().equals(name))
                        .findAny()
                        .orElse(all.get(0)));
        if (accepted != null && chosen.size() > 1) {
            throw new UsageException("Say which job of " + file + " with --name");
        }
        for (RuleFile rules : chosen) {
            Job job = rules.forHistory();
            HistoryConfig plan = Objects.requireNonNullElseGet(
                    job.monitoring().history(), () -> HistoryConfig.byDefault(JobReader.folderOf(file)));
            if (job.monitoring().history() == null && plan.open().jobs().isEmpty()) {
                throw new UsageException(file + " keeps no history; add history: history.db");
            }
            terminal.print(output == Flags.Listing.TEXT && !rules.equals(chosen.get(0)) ? "\n" : "");
            list(
                    terminal,
                    plan,
                    Objects.requireNonNullElse(name, job.name()),
                    job.monitoring().zone(),
                    series -> job.thresholdsOf(series)
                            .filter(limits -> limits.names(series.metric()))
                            .isPresent());
        }
    }

    private HistoryConfig named(String text, Path folder) {
        if (config != null || text.matches(".*\\.ya?ml")) {
            throw new UsageException("Give either a history's address, or a rule file after --config");
        }
        try {
            Address to = HistoryConfig.address(text, folder);
            if (to instanceof Address.File file && !Files.exists(file.path())) {
                throw RunException.of("read the history " + file, new NoSuchFileException(text));
            }
            return HistoryConfig.at(to);
        } catch (IllegalArgumentException e) {
            throw new UsageException("Invalid address: " + e.getMessage());
        }
    }

    private static void accept(Terminal terminal, History history, String job, String id, ZoneId zone) {
        String epoch = id.startsWith(job + "-") ? id.substring(job.length() + 1) : id;
        Result result = (id.equals("latest")
                        ? history.results(job, Long.MAX_VALUE, 1).stream().findFirst()
                        : Optional.of(epoch)
                                .filter(text -> text.matches("-?\\d{1,18}"))
                                .flatMap(text -> history.find(job, Long.parseLong(text))))
                .orElseThrow(() -> new UsageException(job + " has no result " + Words.quoted(id)
                        + "; dq history --format json lists each with its id"));
        if (!result.hasAnswers()) {
            throw new UsageException(result.id() + " measured nothing, so it cannot say what is normal");
        }
        history.accept(job, result.epoch());
        terminal.say(result.id() + " (" + TimeText.of(result, zone) + ") is now the normal for later runs");
    }

    private void list(
            Terminal terminal, HistoryConfig plan, String job, ZoneId zone, Predicate<MetricSeries> underThreshold) {
        History history = plan.open();
        if (accepted != null) {
            accept(terminal, history, job, accepted, zone);
        } else if (history.json(job, Long.MAX_VALUE, 1).isEmpty()) {
            List<String> others = history.jobs();
            terminal.say(plan + " has no results of " + job
                    + (others.isEmpty() ? " yet" : ", only of " + Spelling.list(others)));
        } else if (output == Flags.Listing.TEXT) {
            List<Result> results =
                    new ArrayList<>(history.results(job, Long.MAX_VALUE, last == null ? LISTED : last.intValue()));
            Collections.reverse(results);
            terminal.print(new HistoryReport(terminal.outStyle(), terminal.outWidth(), zone, metrics, underThreshold)
                    .of(results));
        } else if (last != null) {
            List<String> lines = new ArrayList<>(history.json(job, Long.MAX_VALUE, last.intValue()));
            Collections.reverse(lines);
            terminal.print(String.join("\n", lines) + "\n");
        } else {
            List<String> page = history.jsonAfter(job, Long.MIN_VALUE, PAGE);
            while (!page.isEmpty()) {
                terminal.print(String.join("\n", page) + "\n");
                page = history.jsonAfter(
                        job,
                        new StoredResult(page.get(page.size() - 1), StoredResult.NO_DETAILS)
                                .read()
                                .epoch(),
                        PAGE);
            }
        }
    }
}
