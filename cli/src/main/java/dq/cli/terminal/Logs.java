package dq.cli.terminal;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.spi.ContextAwareBase;
import dq.RunException;

/**
 * Configures logging. Library logs are off unless {@code --verbose} is given, but a bug's stack trace is always logged.
 * The class is public only because Logback loads it as a service.
 */
public final class Logs extends ContextAwareBase implements Configurator {
    /** The system property that turns logs on. It must be set before the first logger is created. */
    public static final String VERBOSE = "dq.verbose";

    @Override
    public ExecutionStatus configure(LoggerContext loggers) {
        Logger root = loggers.getLogger(Logger.ROOT_LOGGER_NAME);
        root.setLevel(Boolean.getBoolean(VERBOSE) ? Level.INFO : Level.OFF);
        loggers.getLogger(RunException.BUG_LOG).setLevel(Level.ERROR);
        PatternLayoutEncoder layout = new PatternLayoutEncoder();
        layout.setContext(loggers);
        layout.setPattern("%d{HH:mm:ss.SSS} %-5level %logger{0}: %msg%n");
        layout.start();
        ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
        console.setContext(loggers);
        console.setTarget("System.err");
        console.setEncoder(layout);
        console.start();
        root.addAppender(console);

        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }
}
