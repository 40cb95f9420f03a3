package dq.connector.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dq.Servers;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Starts the installed PostgreSQL, MariaDB and MySQL, each once, in a temporary folder. */
final class DatabaseServers {
    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    private static int postgres;
    private static int mariaDb;
    private static int mySql;

    private DatabaseServers() {}

    static synchronized int postgres() throws Exception {
        if (postgres == 0) {
            int port = Servers.freePort();
            start("""
                    echo "$PASSWORD" > password
                    initdb -D data -U "$LOGIN" --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync
                    postgres -D data -h 127.0.0.1 -p "$PORT" -k "$PWD" -F \\
                      -c wal_level=logical -c max_replication_slots=20 -c max_wal_senders=20 &
                    """, "INT", port, "jdbc:postgresql://127.0.0.1:" + port + "/postgres");
            postgres = port;
        }
        return postgres;
    }

    static synchronized int mariaDb() throws Exception {
        if (mariaDb == 0) {
            int port = Servers.freePort();
            start("""
                    mariadb-install-db --no-defaults --datadir="$PWD/data" --skip-test-db
                    echo "grant all on *.* to '$LOGIN'@'127.0.0.1' identified by '$PASSWORD';" > init.sql
                    mariadbd --no-defaults --datadir="$PWD/data" --bind-address=127.0.0.1 --port="$PORT" \\
                        --socket="$PWD/socket" --init-file="$PWD/init.sql" --skip-name-resolve \\
                        --character-set-server=utf8mb4 --log-bin=changes --binlog-format=ROW --server-id=1 &
                    """, "TERM", port, "jdbc:mariadb://127.0.0.1:" + port + "/");
            mariaDb = port;
        }
        return mariaDb;
    }

    /** The server is the program that {@code MYSQLD} names.  */
    static synchronized int mySql() throws Exception {
        if (mySql == 0) {
            int port = Servers.freePort();
            start("""
                "$MYSQLD" --no-defaults --initialize-insecure --datadir="$PWD/data"
                echo "create user '$LOGIN'@'127.0.0.1' identified by '$PASSWORD';
                grant all on *.* to '$LOGIN'@'127.0.0.1';" > init.sql
                "$MYSQLD" --no-defaults --datadir="$PWD/data" --bind-address=127.0.0.1 --port="$PORT" \\
                    --socket="$PWD/socket" --mysqlx=OFF --init-file="$PWD/init.sql" --skip-name-resolve &
                """, "TERM", port, "jdbc:mysql://127.0.0.1:" + port + "/");
            mySql = port;
        }
        return mySql;
    }

    /** The script waits for its standard input to close, which happens however this JVM ends, and then cleans up. */
    private static void start(String script, String signal, int port, String url) throws Exception {
        Path folder = Files.createTempDirectory("dq-database");
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        List<String> command = new ArrayList<>(ROOT ? List.of("runuser", "-u", "nobody", "--") : List.of());
        command.addAll(List.of("sh", "-ec", """
                for bin in /usr/sbin /usr/lib/postgresql/*/bin; do PATH=$PATH:$bin; done
                %s
                cat > /dev/null
                kill -%s $!
                wait
                rm -rf ./*
                """.formatted(script, signal)));
        File log = Files.createTempFile(Path.of("target"), "database", ".log").toFile();
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log);
        builder.environment()
                .putAll(Map.of("LOGIN", Database.USER, "PASSWORD", Database.PASSWORD, "PORT", Integer.toString(port)));
        Process process = builder.start();
        Servers.eventually(() -> !process.isAlive() || answers(url));
        assertThat(process.isAlive()).as(Files.readString(log.toPath())).isTrue();
    }

    private static boolean answers(String url) {
        try {
            new Database(url).execute("select 1");
            return true;
        } catch (SQLException notYet) {
            return false;
        }
    }
}
