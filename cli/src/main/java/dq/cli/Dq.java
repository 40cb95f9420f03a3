package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.ClosedPipeException;
import dq.RunException;
import dq.Spelling;
import dq.UsageException;
import dq.cli.demo.DemoCommand;
import dq.cli.flag.Flags;
import dq.cli.terminal.AnsiStyle;
import dq.cli.terminal.Logs;
import dq.cli.terminal.Signals;
import dq.cli.terminal.Terminal;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TimeZone;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The entry point, and the one place where a failure becomes a message and an exit code. */
@Command(
        name = "dq",
        scope = CommandLine.ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        versionProvider = Dq.Version.class,
        usageHelpWidth = 100,
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Tells whether the data in a Kafka topic, file or table is right, and which records are not.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  dq demo",
            "  dq gen --count 1000 | dq measure - --check '{type: duplication, columns: [id]}'",
            "  dq measure --config dq.yaml --bad-records bad/",
            "",
            "Exit codes: 0 passed, 1 the data failed a rule, 2 the command or rule file is wrong,",
            "3 the run could not finish."
        })
public final class Dq {
    public static final int PASSED = 0;
    public static final int FAILED = 1;
    static final int MISUSED = 2;
    public static final int UNFINISHED = 3;

    private static final List<Class<? extends Subcommand>> SUBCOMMANDS = List.of(
            ProfileCommand.class,
            InitCommand.class,
            DiffCommand.class,
            MeasureCommand.class,
            FilterCommand.class,
            ReplayCommand.class,
            ValidateCommand.class,
            HistoryCommand.class,
            ServeCommand.class,
            ConvertCommand.class,
            GenCommand.class,
            TransformCommand.class,
            DemoCommand.class,
            BrokerCommand.class,
            PluginCommand.class,
            SchemaCommand.class,
            CompletionCommand.class,
            ManCommand.class);

    final Terminal terminal;
    private boolean verbose;

    private Dq(Terminal terminal) {
        this.terminal = terminal;
    }

    @Option(
            names = "--verbose",
            scope = CommandLine.ScopeType.INHERIT,
            order = 99,
            description = "Show the libraries' logs, and a failure's stack trace.")
    void verbose(boolean on) {
        verbose = on;
        System.setProperty(Logs.VERBOSE, "true");
    }

    public static void main(String[] arguments) {
        // Database drivers convert times without a zone using the default zone, which may have daylight-saving gaps.
        TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
        // SLF4J warns on standard error when two threads make their first loggers at once.
        System.setProperty("slf4j.internal.verbosity", "ERROR");
        Terminal terminal = Terminal.system();
        Signals.install(terminal);
        System.exit(terminal.signals().exitCode(run(terminal, arguments)));
    }

    /** Runs one command, and returns its exit code. */
    static int run(Terminal terminal, String... arguments) {
        Dq dq = new Dq(terminal);
        try {
            CommandLine command = dq.commandLine(arguments.length == 0 ? "" : arguments[0]);
            CommandLine.ParseResult parsed = command.parseArgs(arguments);
            if (CommandLine.printHelpIfRequested(parsed)) {
                return PASSED;
            }
            if (!parsed.hasSubcommand()) {
                command.usage(command.getErr());
                return MISUSED;
            }
            refuseRepeatedSource(parsed.subcommand());
            return ((Subcommand) parsed.subcommand().commandSpec().userObject()).run(terminal);
        } catch (CommandLine.ParameterException e) {
            return dq.explain(e);
        } catch (ClosedPipeException e) {
            return PASSED;
        } catch (RuntimeException | Error e) {
            return dq.explain(e);
        }
    }

    /** Builds the parser with only the named subcommand, to start faster. Completion and the man page get them all. */
    private CommandLine commandLine(String first) {
        List<Class<? extends Subcommand>> named = SUBCOMMANDS.stream()
                .filter(type -> type != CompletionCommand.class
                        && type != ManCommand.class
                        && type.getSimpleName().toLowerCase(Locale.ROOT).equals(first + "command"))
                .toList();
        CommandLine command = new CommandLine(this);
        (named.isEmpty() ? SUBCOMMANDS : named).forEach(command::addSubcommand);
        command.setOut(new PrintWriter(new OutputStreamWriter(terminal.stdout(), UTF_8), true))
                .setErr(new PrintWriter(new OutputStreamWriter(terminal.stderr(), UTF_8), true))
                .setColorScheme(CommandLine.Help.defaultColorScheme(
                        terminal.outStyle() == AnsiStyle.COLOUR ? CommandLine.Help.Ansi.ON : CommandLine.Help.Ansi.OFF))
                .setExpandAtFiles(false);
        Flags.register(command, terminal.folder());
        return command;
    }

    /** Rejects two {@code --source} flags for the same name, because the first address would go unchecked. */
    private static void refuseRepeatedSource(CommandLine.ParseResult parsed) {
        Set<String> names = new HashSet<>();
        CommandLine.Model.OptionSpec option = parsed.matchedOption("--source");
        for (String pair : option == null ? List.<String>of() : option.originalStringValues()) {
            String name = pair.split("=", 2)[0];
            if (!names.add(name)) {
                throw new UsageException("--source gives " + name + " two addresses. Give it one, or a glob.");
            }
        }
    }

    private int explain(CommandLine.ParameterException mistake) {
        String hint = "";
        if (mistake instanceof CommandLine.UnmatchedArgumentException unmatched) {
            CommandSpec spec = mistake.getCommandLine().getCommandSpec();
            List<String> known = Stream.concat(
                            spec.subcommands().keySet().stream(), spec.optionsMap().keySet().stream())
                    .toList();
            hint = unmatched.getUnmatched().stream()
                    .flatMap(word -> Spelling.nearest(word, known).stream())
                    .findFirst()
                    .map(near -> "; did you mean " + near + "?")
                    .orElse("");
        }
        if (mistake instanceof CommandLine.OverwrittenOptionException repeated
                && repeated.getOverwritten() instanceof CommandLine.Model.OptionSpec option) {
            terminal.say(option.longestName() + " is given twice, but it does not repeat. Give it once.");
            return MISUSED;
        }
        terminal.say(String.valueOf(mistake.getMessage())
                        .replaceFirst("^Unmatched arguments? (at|from) index \\d+", "Unknown argument")
                + hint);
        terminal.say(mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help shows what it takes.");
        return MISUSED;
    }

    private int explain(Throwable failure) {
        RunException.describe(failure).lines().forEach(terminal::say);
        if (verbose && !RunException.isBug(failure)) {
            failure.printStackTrace(new PrintStream(terminal.stderr(), true, UTF_8));
        }
        return failure instanceof UsageException ? MISUSED : UNFINISHED;
    }

    /** Reads the version from the jar's manifest. */
    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "dq " + Objects.requireNonNullElse(Dq.class.getPackage().getImplementationVersion(), "(unpackaged)")
            };
        }
    }
}
