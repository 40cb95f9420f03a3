package dq.history;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dq.RunException;
import dq.Words;
import dq.connector.jdbc.JdbcLogin;
import dq.io.Address;
import dq.result.Result;
import dq.result.StoredResult;
import dq.sink.ResultEnvelope;
import dq.sink.Sink;
import dq.stats.Timeline;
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
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sqlite.JDBC;

/**
 * Stores and reads the past results of any number of jobs. Each call opens its own connection, so this class is
 * thread-safe and survives a server restart. Calls block, and fail with a {@link RunException}.
 */
public final class History implements Sink {
    private static final Duration IO_TIMEOUT = Duration.ofSeconds(60);

    /** How much of a result to read. */
    public enum Parts {
        PUBLIC,
        DETAILS
    }

    private final HistoryConfig plan;
    private final HistoryTables tables;
    private final @Nullable JdbcLogin login;

    History(HistoryConfig plan) {
        this.plan = plan;
        tables = HistoryTables.of(plan.to());
        Map<String, String> properties = new HashMap<>(plan.properties());
        properties.putIfAbsent(
                "socketTimeout",
                String.valueOf(tables == HistoryTables.POSTGRESQL ? IO_TIMEOUT.toSeconds() : IO_TIMEOUT.toMillis()));
        login = plan.to() instanceof Address.Database database ? new JdbcLogin(database, properties) : null;
    }

    /** Stores the result, replacing any with the same id, and deletes the job's results that are past retention. */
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
            migrate(connection);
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
                // Count from no later than now, so that a mistyped future --at cannot delete the whole history.
                long from = Math.min(envelope.epoch(), System.currentTimeMillis()) - retain.toMillis();
                for (String table : List.of("dq_results", "dq_accepted")) {
                    update(
                            connection,
                            "DELETE FROM " + table + " WHERE job = ? AND epoch < ?",
                            List.of(envelope.job(), from));
                }
            }
        } catch (SQLException e) {
            throw failure("write", e);
        }
    }

    private void migrate(Connection connection) throws SQLException {
        if (version(connection) < HistoryTables.VERSION) {
            tables.create(connection);
        }
    }

    /** Marks a result as the new normal. */
    public void accept(String job, long epoch) {
        if (accepted(job).contains(epoch)) {
            return;
        }
        try (Connection connection = connect("")) {
            migrate(connection);
            update(connection, "INSERT INTO dq_accepted (job, epoch) VALUES (?, ?)", List.of(job, epoch));
        } catch (SQLException e) {
            throw failure("write", e);
        }
    }

    /** Returns the epochs of the job's results that were accepted. */
    public Set<Long> accepted(String job) {
        return Set.copyOf(query(2, "SELECT epoch FROM dq_accepted WHERE job = ?", List.of(job), row -> row.getLong(1)));
    }

    /** Returns the sorted names of the jobs that have results. */
    public List<String> jobs() {
        return query("SELECT DISTINCT job FROM dq_results", List.of(), row -> row.getString(1)).stream()
                .sorted()
                .toList();
    }

    /** Returns a job's results up to and including the given epoch, latest first, without their details. */
    public List<Result> results(String job, long until, int most) {
        return results(job, List.of(new Timeline.Span(Long.MIN_VALUE, until)), most, Parts.PUBLIC);
    }

    /** Returns a job's results whose epochs lie in any of the spans, latest first. */
    public List<Result> results(String job, List<Timeline.Span> spans, int most, Parts parts) {
        String sql = "SELECT result, %s FROM dq_results WHERE job = ? AND (%s) ORDER BY epoch DESC LIMIT ?"
                .formatted(
                        parts == Parts.DETAILS ? "details" : "'" + StoredResult.NO_DETAILS + "'",
                        spans.isEmpty()
                                ? "1 = 0"
                                : spans.stream()
                                        .map(span -> "epoch BETWEEN " + span.from() + " AND " + span.to())
                                        .collect(joining(" OR ")));
        return query(sql, List.of(job, most), row -> new StoredResult(row.getString(1), row.getString(2))).stream()
                .map(this::read)
                .toList();
    }

    /** Returns the same results as {@link #results}, as the JSON that was printed. */
    public List<String> json(String job, long until, int most) {
        return query(
                "SELECT result FROM dq_results WHERE job = ? AND epoch <= ? ORDER BY epoch DESC LIMIT ?",
                List.of(job, until, most),
                row -> row.getString(1));
    }

    /** Returns the JSON of a job's results after the given epoch, earliest first. */
    public List<String> jsonAfter(String job, long epoch, int most) {
        return query(
                "SELECT result FROM dq_results WHERE job = ? AND epoch > ? ORDER BY epoch LIMIT ?",
                List.of(job, epoch, most),
                row -> row.getString(1));
    }

    /** Returns the job's result for the given epoch, including its details. */
    public Optional<Result> find(String job, long epoch) {
        return results(job, List.of(new Timeline.Span(epoch, epoch)), 1, Parts.DETAILS).stream()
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

    private <T> List<T> query(String sql, List<Object> parameters, RowReader<T> reader) {
        return query(1, sql, parameters, reader);
    }

    /** Runs a query on tables of at least a version. If they are missing, it returns no rows and does not create them. */
    private <T> List<T> query(int since, String sql, List<Object> parameters, RowReader<T> reader) {
        List<T> found = new ArrayList<>();
        if (plan.to() instanceof Address.File file && Files.notExists(file.path())) {
            return found;
        }
        try (Connection connection = connect(isFrozen() ? "?immutable=1" : "")) {
            if (version(connection) >= since) {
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

    private int version(Connection connection) throws SQLException {
        int version = tables.version(connection);
        if (version > HistoryTables.VERSION) {
            throw new RunException("The history " + plan + " is of version " + version + ", and this dq knows only "
                    + HistoryTables.VERSION + ". Upgrade dq, or name another history.");
        }
        return version;
    }

    /**
     * Returns whether the history is a SQLite file that nobody is writing, and that this user cannot write to or next
     * to. To read a file in WAL mode, SQLite creates two more files beside it, unless told that it is immutable.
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
        settings.put("busy_timeout", String.valueOf(IO_TIMEOUT.toMillis()));
        settings.putAll(plan.properties());
        // Pass the path as a URI, because the driver treats anything after a question mark as settings.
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
