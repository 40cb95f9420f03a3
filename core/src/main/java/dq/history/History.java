package dq.history;

import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.Words;
import dq.connector.jdbc.JdbcLogin;
import dq.io.Address;
import dq.result.Result;
import dq.result.StoredResult;
import dq.sink.ResultEnvelope;
import dq.sink.Sink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.sqlite.JDBC;

/**
 * The stored results of any number of jobs. Every call has a connection of its own, so it is thread-safe and outlives a
 * server's restart. Calls block, and fail with a {@link RunException}.
 */
public final class History implements Sink {
    private static final Duration RETRY_TIMEOUT = Duration.ofSeconds(60);

    private final HistoryConfig plan;
    private final HistoryTables tables;
    private final @Nullable JdbcLogin login;

    History(HistoryConfig plan) {
        this.plan = plan;
        tables = HistoryTables.of(plan.to());
        Map<String, String> properties = new HashMap<>(plan.properties());
        properties.putIfAbsent(
                "socketTimeout",
                String.valueOf(
                        tables == HistoryTables.POSTGRESQL ? RETRY_TIMEOUT.toSeconds() : RETRY_TIMEOUT.toMillis()));
        login = plan.to() instanceof Address.Database database ? new JdbcLogin(database, properties) : null;
    }

    /** Stores the result in place of any with its id, and removes those of the job that are too old beside it. */
    @Override
    public void send(ResultEnvelope envelope) {
        String status = envelope.status().label();
        String details = StoredResult.detailsOf(envelope.result(), plan.badRecords());
        try {
            if (plan.to() instanceof Address.File file) {
                Files.createDirectories(
                        requireNonNull(file.path().toAbsolutePath().getParent()));
            }
        } catch (IOException e) {
            throw RunException.of("write the history " + plan, e);
        }
        try (Connection connection = connect("")) {
            if (!hasTables(connection)) {
                tables.create(connection);
            }
            update(
                    connection,
                    "INSERT INTO dq_results (job, epoch, status, result, details) VALUES (?, ?, ?, ?, ?) "
                            + tables.replacing,
                    List.of(
                            envelope.job(),
                            envelope.epoch(),
                            status,
                            envelope.json(),
                            details,
                            status,
                            envelope.json(),
                            details));
            Duration retain = plan.retain();
            if (retain != null) {
                // A slip in --at must not take the whole history with it.
                long from = Math.min(envelope.epoch(), System.currentTimeMillis()) - retain.toMillis();
                update(connection, "DELETE FROM dq_results WHERE job = ? AND epoch < ?", List.of(envelope.job(), from));
            }
        } catch (SQLException e) {
            throw failure("write", e);
        }
    }

    /** The names of the jobs that have results, sorted. */
    public List<String> jobs() {
        return query("SELECT DISTINCT job FROM dq_results", List.of(), row -> row.getString(1)).stream()
                .sorted()
                .toList();
    }

    /** A job's results up to that epoch, the latest first, without their details. */
    public List<Result> results(String job, long until, int most) {
        return json(job, until, most).stream()
                .map(json -> read(new StoredResult(json, StoredResult.NO_DETAILS)))
                .toList();
    }

    /** Likewise, as they were printed. */
    public List<String> json(String job, long until, int most) {
        return query(
                "SELECT result FROM dq_results WHERE job = ? AND epoch <= ? ORDER BY epoch DESC LIMIT ?",
                List.of(job, until, most),
                row -> row.getString(1));
    }

    /** Those that follow an epoch, the earliest first. */
    public List<String> jsonAfter(String job, long epoch, int most) {
        return query(
                "SELECT result FROM dq_results WHERE job = ? AND epoch > ? ORDER BY epoch LIMIT ?",
                List.of(job, epoch, most),
                row -> row.getString(1));
    }

    /** The result with that epoch, with its details. */
    public Optional<Result> find(String job, long epoch) {
        return query(
                        "SELECT result, details FROM dq_results WHERE job = ? AND epoch = ?",
                        List.of(job, epoch),
                        row -> new StoredResult(row.getString(1), row.getString(2)))
                .stream()
                .map(this::read)
                .findFirst();
    }

    private Result read(StoredResult stored) {
        try {
            return stored.read();
        } catch (UncheckedIOException | IllegalArgumentException | DateTimeException e) {
            throw new RunException(
                    "Cannot read the history " + plan + ": dq_results has a row that is no result, "
                            + Words.quoted(stored.json()) + "; delete it",
                    e);
        }
    }

    private interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Reading creates nothing. */
    private <T> List<T> query(String sql, List<Object> parameters, RowReader<T> reader) {
        List<T> found = new ArrayList<>();
        if (plan.to() instanceof Address.File file && Files.notExists(file.path())) {
            return found;
        }
        try (Connection connection = connect(isFrozen() ? "?immutable=1" : "")) {
            if (hasTables(connection)) {
                try (PreparedStatement statement = connection.prepareStatement(sql);
                        ResultSet rows = bound(statement, parameters).executeQuery()) {
                    while (rows.next()) {
                        found.add(reader.read(rows));
                    }
                }
            }
            return found;
        } catch (SQLException e) {
            throw failure("read", e);
        }
    }

    private static void update(Connection connection, String sql, List<Object> parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bound(statement, parameters).executeUpdate();
        }
    }

    private static PreparedStatement bound(PreparedStatement statement, List<Object> parameters) throws SQLException {
        for (int i = 0; i < parameters.size(); i++) {
            statement.setObject(i + 1, parameters.get(i));
        }
        return statement;
    }

    private boolean hasTables(Connection connection) throws SQLException {
        int version = tables.version(connection);
        if (version > HistoryTables.VERSION) {
            throw new RunException("The history " + plan + " is of version " + version + ", and this dq knows only "
                    + HistoryTables.VERSION + ". Upgrade dq, or name another history.");
        }
        return version > 0;
    }

    /**
     * Whether it is a SQLite file that nobody is writing, in a folder where this user cannot. To read a file in WAL mode,
     * SQLite creates two more beside it unless it is told that the file will not change.
     */
    private boolean isFrozen() {
        return plan.to() instanceof Address.File file
                && !(Files.isWritable(
                                requireNonNull(file.path().toAbsolutePath().getParent()))
                        && Files.isWritable(file.path()))
                && Files.notExists(Path.of(file.path() + "-wal"));
    }

    private Connection connect(String sqliteParameters) throws SQLException {
        if (login != null) {
            return login.connect();
        }
        Properties settings = new Properties();
        settings.put("busy_timeout", String.valueOf(RETRY_TIMEOUT.toMillis()));
        settings.putAll(plan.properties());
        // As a URI, since the driver takes what follows a question mark for settings.
        return JDBC.createConnection(
                JDBC.PREFIX + ((Address.File) plan.to()).path().toUri() + sqliteParameters, settings);
    }

    private RunException failure(String verb, SQLException cause) {
        String reason = login == null
                ? String.valueOf(cause.getMessage()).replaceFirst("^\\[SQLITE_\\w+] .*?\\((.*)\\)$", "$1")
                : login.reason(cause);
        return new RunException("Cannot " + verb + " the history " + plan + ": " + reason);
    }
}
