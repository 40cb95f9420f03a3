package dq.cli;

import static java.util.stream.Collectors.joining;

import dq.RunException;
import dq.StopSignal;
import dq.UsageException;
import dq.Words;
import dq.cli.flag.Flags;
import dq.cli.flag.KafkaFlags;
import dq.cli.terminal.AnsiStyle;
import dq.cli.terminal.Signals;
import dq.cli.terminal.Terminal;
import dq.config.Problems;
import dq.config.Variables;
import dq.job.RuleFile;
import dq.project.Project;
import dq.run.RunOptions;
import dq.serve.JobService;
import dq.serve.ServedJob;
import dq.spi.Progress;
import dq.spi.ReadContext;
import dq.web.Dashboard;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "serve",
        description = "Run scheduled and streaming jobs, and serve a dashboard of their results.",
        footer = {
            "  dq serve",
            "  dq serve orders.yaml rules/ --port 8080",
            "  dq serve rules/ --host 0.0.0.0 --token-file token.txt"
        })
final class ServeCommand implements Subcommand {
    private static final int SHORTEST_TOKEN = 8;

    @Parameters(
            paramLabel = "RULES",
            description = "Rule files or data contracts, or folders with .yaml and .yml files. Default: dq.yaml.")
    private List<Path> rules = new ArrayList<>();

    @Option(names = "--port", paramLabel = "PORT", order = 1, description = "Default: 8080. With 0, any free one.")
    private int port = 8080;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            order = 2,
            description = "Where to listen. Default: 127.0.0.1. Any but loopback needs a token.")
    private String host = "127.0.0.1";

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            order = 3,
            description = "Holds the token that every request must give. Default: $DQ_TOKEN, if it is set.")
    private @Nullable Path tokenFile;

    @Option(
            names = "--parallel",
            paramLabel = "N",
            order = 4,
            description = "How many scheduled runs may measure at once. Default: 4.")
    private int parallel = 4;

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            order = 5,
            description = "The most memory for each job's engine, such as 512MB; the rest spills to disk.")
    private Flags.@Nullable Size memory;

    @Option(names = "--var", paramLabel = "NAME=VALUE", order = 6, description = "The value of $${NAME} in the rules.")
    private Map<String, String> variables = new LinkedHashMap<>();

    @Option(
            names = "--server",
            paramLabel = "NAME",
            order = 7,
            description = "Which of a data contract's servers to read.")
    private @Nullable String server;

    @Mixin
    private KafkaFlags kafka = new KafkaFlags();

    @Override
    public int run(Terminal terminal) {
        if (port < 0 || port > 65_535 || parallel < 1) {
            throw new UsageException(parallel < 1 ? "--parallel must be 1 or more" : "--port must be from 0 to 65535");
        }
        String token = token(terminal);
        InetAddress address = address();
        if (token == null && !address.isLoopbackAddress()) {
            throw new UsageException("The dashboard shows records, so on " + host
                    + " it needs a token; set DQ_TOKEN, or name a file with --token-file");
        }
        List<ServedJob> jobs = jobs(terminal);
        RunOptions options = new RunOptions(
                new ReadContext(InputStream.nullInputStream(), kafka.settings(terminal), Progress.NONE),
                terminal.clock(),
                memory == null ? OptionalLong.empty() : OptionalLong.of(memory.bytes()),
                true,
                null);
        StopSignal stop = terminal.signals().finishFirst(Signals.Work.ENDLESS);
        try (Dashboard dashboard = new Dashboard(new InetSocketAddress(address, port), token, jobs, options.clock())) {
            terminal.print("The dashboard of %s is ready at http://%s:%s/; Ctrl-C stops it\n"
                    .formatted(
                            Words.count(jobs.size(), "job"),
                            AnsiStyle.safe(host.matches("[^\\[]*:.*") ? "[" + host + "]" : host),
                            dashboard.port()));
            new JobService(options, parallel, stop, new ServiceLog(terminal)).run(jobs);
        }
        return Dq.PASSED;
    }

    private InetAddress address() {
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw new UsageException("--host " + host + " is no known name or address");
        }
    }

    private @Nullable String token(Terminal terminal) {
        String token;
        try {
            token = tokenFile == null ? terminal.environment().get("DQ_TOKEN") : Files.readString(tokenFile);
        } catch (IOException e) {
            throw new UsageException(RunException.describe(RunException.of("read --token-file " + tokenFile, e)));
        }
        if (token != null && !token.strip().matches("\\p{Graph}{" + SHORTEST_TOKEN + ",}")) {
            throw new UsageException("The token in " + (tokenFile == null ? "DQ_TOKEN" : tokenFile) + " must have "
                    + SHORTEST_TOKEN + " or more ASCII characters and no spaces; openssl rand -hex 16 makes one");
        }
        return token == null ? null : token.strip();
    }

    /** Reads the rule files. Invalid files are reported, but stop the command only if no file is valid. */
    private List<ServedJob> jobs(Terminal terminal) {
        List<Path> paths = rules.isEmpty() ? List.of(terminal.folder().resolve("dq.yaml")) : rules;
        for (Path path : paths) {
            if (Files.notExists(path)) {
                throw new UsageException(
                        "There is no rule file " + path + "; name one, or a folder, as in dq serve rules/");
            }
        }
        RuleFile.Settings settings = new RuleFile.Settings(
                new Variables(variables, terminal.environment()), Problems.Sql.EMBEDDED, Map.of(), server);
        List<ServedJob> jobs = Project.read(
                        paths.stream().map(Path::normalize).toList(),
                        settings,
                        file -> {
                            throw new UsageException(
                                    file + " is a Griffin job; serve the rule file that dq convert makes of it");
                        },
                        terminal::warn)
                .distinctJobs(clash -> {
                    throw clash;
                })
                .stream()
                .map(ServedJob::of)
                .toList();
        List<String> mistakes = jobs.stream()
                .flatMap(served -> Stream.ofNullable(served.state().trouble()))
                .toList();
        if (mistakes.size() == jobs.size()) {
            throw new UsageException(mistakes.stream().distinct().collect(joining("\n")));
        }
        mistakes.stream().distinct().flatMap(String::lines).forEach(terminal::say);
        jobs.stream()
                .flatMap(served -> served.job().stream())
                .filter(job -> job.stream() == null && job.monitoring().schedule() == null)
                .forEach(job -> terminal.warn(job.name()
                        + " has no schedule or stream, so it is not run; the dashboard shows what its history holds"));
        return jobs;
    }
}
