package dq.connector.jdbc;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * An empty database of its own on an installed server, for tests that are tagged "servers". The server starts at first
 * use, on loopback, and ends with the tests' JVM.
 */
public record Database(String url) {
    public static final String USER = "checker";
    public static final String PASSWORD = "s3cret-word";

    private static final AtomicInteger MADE = new AtomicInteger();

    public static Database postgres() throws Exception {
        return on("jdbc:postgresql://127.0.0.1:" + DatabaseServers.postgres() + "/", "postgres");
    }

    public static Database mariaDb() throws Exception {
        return on("jdbc:mariadb://127.0.0.1:" + DatabaseServers.mariaDb() + "/", "");
    }

    /** Its account is a default one, which can log in only over TLS. */
    public static Database mySql() throws Exception {
        return on("jdbc:mysql://127.0.0.1:" + DatabaseServers.mySql() + "/", "");
    }

    private static Database on(String server, String existing) throws SQLException {
        String name = "test" + MADE.incrementAndGet();
        new Database(server + existing).execute("create database " + name);
        return new Database(server + name);
    }

    /** With the user and password. */
    public String address() {
        return url + "?user=" + USER + "&password=" + PASSWORD;
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(
                url.replaceFirst("^jdbc:mysql:(.*)", "jdbc:mariadb:$1?sslMode=trust"), USER, PASSWORD);
    }

    public Database execute(String... statements) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
        return this;
    }
}
