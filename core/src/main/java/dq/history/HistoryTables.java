package dq.history;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dq.io.Address;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/** The definitions of the history's tables, in the SQL dialect of each supported database. */
enum HistoryTables {
    SQLITE(
            "TEXT",
            "",
            "ON CONFLICT (job, epoch) DO UPDATE SET status = ?, result = ?, details = ?",
            "sqlite_master WHERE name = 'dq_schema'"),
    POSTGRESQL(
            "TEXT",
            "",
            "ON CONFLICT (job, epoch) DO UPDATE SET status = ?, result = ?, details = ?",
            "pg_class WHERE oid = to_regclass('dq_schema')"),
    // MariaDB's default collation would treat job names that differ only in case as equal.
    MARIADB(
            "LONGTEXT",
            " CHARACTER SET utf8mb4 COLLATE utf8mb4_bin",
            "ON DUPLICATE KEY UPDATE status = ?, result = ?, details = ?",
            "information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'dq_schema'");

    /** The schema version. Version 2 added {@code dq_accepted}. The first write migrates, through {@link #create}. */
    static final int VERSION = 2;

    private static final RetryPolicy<Object> ON_COLLISION = RetryPolicy.builder()
            .withMaxAttempts(5)
            .withDelay(Duration.ofMillis(50), Duration.ofMillis(200))
            .build();

    /** The clause that turns an insert into an upsert. Its parameters repeat the last three columns. */
    final String replacing;

    private final String text;
    private final String options;
    private final String catalog;

    HistoryTables(String text, String options, String replacing, String catalog) {
        this.text = text;
        this.options = options;
        this.replacing = replacing;
        this.catalog = catalog;
    }

    static HistoryTables of(Address address) {
        return address instanceof Address.Database database
                ? database.url().startsWith("jdbc:postgresql:") ? POSTGRESQL : MARIADB
                : SQLITE;
    }

    /** Returns the version of the existing tables, or 0 if they have not all been created. */
    int version(Connection connection) throws SQLException {
        return number(connection, "SELECT count(*) FROM " + catalog) == 0
                ? 0
                : number(connection, "SELECT max(version) FROM dq_schema");
    }

    private static int number(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet answer = statement.executeQuery(query)) {
            return answer.next() ? answer.getInt(1) : 0;
        }
    }

    /** Creates the tables that are lacking. It retries, because jobs that start together can collide despite IF NOT EXISTS. */
    void create(Connection connection) throws SQLException {
        try {
            Failsafe.with(ON_COLLISION).run(() -> createOnce(connection));
        } catch (FailsafeException e) {
            throw e.getCause() instanceof SQLException failure ? failure : new SQLException(e);
        }
    }

    private void createOnce(Connection connection) throws SQLException {
        if (version(connection) < VERSION) {
            try (Statement statement = connection.createStatement()) {
                if (this == SQLITE) {
                    // In WAL mode, readers never block a writer.
                    statement.execute("PRAGMA journal_mode = WAL");
                }
                statement.execute("""
                        CREATE TABLE IF NOT EXISTS dq_results (
                          job VARCHAR(200) NOT NULL,
                          epoch BIGINT NOT NULL,
                          status VARCHAR(8) NOT NULL,
                          result %1$s NOT NULL,
                          details %1$s NOT NULL,
                          PRIMARY KEY (job, epoch))%2$s""".formatted(text, options));
                statement.execute(
                        "CREATE TABLE IF NOT EXISTS dq_accepted (job VARCHAR(200) NOT NULL, epoch BIGINT NOT NULL, PRIMARY KEY (job, epoch))"
                                + options);
                statement.execute("CREATE TABLE IF NOT EXISTS dq_schema (version INTEGER NOT NULL PRIMARY KEY)");
                statement.execute("INSERT INTO dq_schema VALUES (" + VERSION + ")");
            }
        }
    }
}
