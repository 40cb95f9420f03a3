package dq.engine.duckdb;

import dq.Cores;
import dq.RunException;
import dq.ScratchFolder;
import dq.Tasks;
import dq.engine.Column;
import dq.engine.Dialect;
import dq.engine.Engine;
import dq.engine.Row;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The embedded engine: an in-memory DuckDB that spills to a scratch folder. Thread-safe, with a connection per thread.
 */
public final class DuckDb implements Engine {
    /** The number of rows in a row group of DuckDB's own tables. A row group is its unit of parallel work. */
    public static final int GROUP_ROWS = 122_880;

    private static final long SMALL_TABLE = 2 * GROUP_ROWS;

    /** DuckDB's guide asks for 125 MB at least, and a join that spills needs more. */
    private static final long MEMORY_PER_THREAD = 192 << 20;

    /** Several times what a narrow row takes in a hash table, to leave room for wider ones and for the scans. */
    private static final long MEMORY_PER_JOINED_ROW = 512;

    private final OptionalLong memory;
    private final long threads;
    private final AtomicBoolean singleThreaded = new AtomicBoolean();
    private final JavaFunctions functions = new JavaFunctions();
    private final DuckDbDialect dialect = new DuckDbDialect(functions, Column.absent("", null));
    private final Future<Connection> connection;
    private final Map<Thread, Connection> sessions = new ConcurrentHashMap<>();
    /** How to drop each relation that is not a table. */
    private final Map<String, Runnable> releases = new ConcurrentHashMap<>();

    private final Set<String> defined = new HashSet<>();
    private final AtomicInteger relations = new AtomicInteger();
    private volatile boolean literalsHidden;

    /**
     * Opens the database in the background, so that sources can be read meanwhile.
     *
     * @param memory the most bytes to hold before spilling; by default DuckDB takes up to 80% of the machine's memory
     */
    public DuckDb(ScratchFolder scratch, OptionalLong memory) {
        this.memory = memory;
        threads = Math.min(Cores.COUNT, Math.max(1, memory.orElse(Long.MAX_VALUE) / MEMORY_PER_THREAD));
        Properties settings = new Properties();
        settings.put("threads", Long.toString(threads));
        settings.put("temp_directory", scratch.newPath("spill").toString());
        settings.put("preserve_insertion_order", "false");
        // Extensions that are not built in would be downloaded.
        settings.put("autoinstall_known_extensions", "false");
        settings.put("autoload_known_extensions", "false");
        // It caches nothing for local files, yet keeps 1 KB per file ever read, so a stream's memory would grow.
        settings.put("enable_external_file_cache", "false");
        settings.put(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
        // The files are local, so a short queue keeps the threads busy. The default may hold a whole file in memory.
        settings.put("read_ahead_depth", Long.toString(Math.max(1, threads / 2)));
        // These two take time by the square of a table's columns, and dq's queries run no faster for them.
        settings.put("disabled_optimizers", "projection_placement,projection_pullup");
        memory.ifPresent(bytes -> settings.put("memory_limit", bytes + "B"));
        connection = Tasks.start("open", () -> open(settings));
    }

    private Connection open(Properties settings) {
        try {
            Connection opened = new DuckDBDriver().connect("jdbc:duckdb:", settings);
            functions.register(opened);
            return opened;
        } catch (SQLException | LinkageError e) {
            throw new RunException(
                    "Cannot start the embedded DuckDB: "
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        }
    }

    private Connection session() throws SQLException {
        Connection session = sessions.get(Thread.currentThread());
        if (session == null) {
            session = Tasks.await(connection).unwrap(DuckDBConnection.class).duplicate();
            sessions.put(Thread.currentThread(), session);
            // The files are local, so prefetching them only adds work.
            execute("SET disable_parquet_prefetching = true");
            if (memory.isPresent()) {
                // A spilling join plans to use all the memory, then fails because its scans and output need some too.
                execute("SET operator_memory_limit = '" + memory.getAsLong() / 4 * 3 + "B'");
            }
        }
        return session;
    }

    /** Runs the queries on small tables in one thread, since several threads would only wait for each other. */
    @Override
    public void expectRows(long rows) {
        boolean small = rows < SMALL_TABLE;
        if (singleThreaded.getAndSet(small) != small) {
            execute("SET threads = " + (small ? 1 : threads));
        }
    }

    @Override
    public long rowsPerJoin() {
        return memory.orElse(Long.MAX_VALUE) / MEMORY_PER_JOINED_ROW;
    }

    /** Registers a SQL function of any number of strings, unless it exists. The body is not called for nulls. */
    public synchronized void define(String name, Function<List<String>, @Nullable String> body) {
        try {
            if (defined.add(name)) {
                JavaFunctions.register(Tasks.await(connection), name, body);
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    /**
     * Returns a file's path as a literal for {@code read_parquet}, with wildcards escaped.
     *
     * @throws RunException if there is no such literal, because DuckDB splits a path with wildcards at backslashes too
     */
    public String file(Path path) {
        String plain = path.toAbsolutePath().toString();
        String escaped = plain.replaceAll("[*?\\[]", "[$0]");
        if (!escaped.equals(plain) && plain.contains("\\")) {
            throw new RunException(
                    "Cannot read " + plain + ": DuckDB cannot open a path that has both a backslash and one of * ? [");
        }
        return dialect.literal(escaped);
    }

    /** Quotes a name from the data as a SQL identifier. */
    public static String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Returns SQL that formats a FLOAT or DOUBLE as a plain decimal, in the same way as a JSON fraction. */
    public static String fractionText(String number) {
        return """
                CASE WHEN isnan(%1$s) THEN 'NaN'
                     WHEN isinf(%1$s) THEN CASE WHEN %1$s > 0 THEN 'Infinity' ELSE '-Infinity' END
                     WHEN contains(%1$s::VARCHAR, 'e') THEN dq_plain(%1$s::VARCHAR)
                     ELSE %1$s::VARCHAR END""".formatted(number);
    }

    @Override
    public void query(String sql, Consumer<Row> rows) {
        long began = System.nanoTime();
        try (Statement statement = session().createStatement();
                ResultSet answer = statement.executeQuery(sql)) {
            int width = answer.getMetaData().getColumnCount();
            @Nullable String[] cells = new String[width];
            while (answer.next()) {
                // A cell that equals the one above it shares its text, which matters to a caller that keeps many rows.
                cells = cells.clone();
                for (int i = 0; i < width; i++) {
                    String text = answer.getString(i + 1);
                    cells[i] = Objects.equals(text, cells[i]) ? cells[i] : text;
                }
                rows.accept(new Row(cells));
            }
            trace(sql, began);
        } catch (SQLException e) {
            if (String.valueOf(e.getMessage()).endsWith("Invalid result set")) {
                // The driver loses the cause when a streamed query fails before its first row, so rerun it unstreamed.
                drop(materialize(sql));
            }
            throw failure(e);
        }
    }

    /** Runs a statement that has no result set, and returns how many rows it wrote, if it writes any. */
    public long execute(String sql) {
        long began = System.nanoTime();
        try (Statement statement = session().createStatement()) {
            long rows = statement.executeLargeUpdate(sql);
            trace(sql, began);
            return rows;
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    @Override
    public String materialize(String sql) {
        String name = "r" + relations.incrementAndGet();
        execute("CREATE TABLE " + name + " AS " + sql);
        return name;
    }

    /** Materializes a query over temporary files, and removes them. */
    public String load(String sql, List<Path> files) {
        String name = materialize(sql);
        files.forEach(ScratchFolder::removeFile);
        return name;
    }

    /** Creates a view, and returns its name. */
    public String view(String sql) {
        String name = "r" + relations.incrementAndGet();
        execute("CREATE VIEW " + name + " AS " + sql);
        releases.put(name, () -> execute("DROP VIEW " + name));
        return name;
    }

    /** Returns a relation that reads temporary files where they are. Dropping it removes the files. */
    public String adopt(String relation, List<Path> files) {
        releases.put(relation, () -> files.forEach(ScratchFolder::removeFile));
        return relation;
    }

    @Override
    public void drop(String relation) {
        Runnable release = releases.remove(relation);
        if (release == null) {
            execute("DROP TABLE " + relation);
        } else {
            release.run();
        }
    }

    @Override
    public void hideLiterals() {
        literalsHidden = true;
    }

    /** Logs a query's time. It checks the property first, so that a quiet run never loads the logging library. */
    private void trace(String sql, long began) {
        if (Boolean.getBoolean("dq.verbose")) {
            LoggerFactory.getLogger(DuckDb.class)
                    .info(
                            "{} ms: {}",
                            (System.nanoTime() - began) / 1_000_000,
                            (literalsHidden ? sql.replaceAll("'[^']*'|\\b\\d+\\b", "?") : sql).replaceAll("\\s+", " "));
        }
    }

    private static RunException failure(SQLException cause) {
        String message = String.valueOf(cause.getMessage())
                .lines()
                .filter(line -> !line.contains("unsuccessful or closed pending query"))
                .findFirst()
                .orElse("DuckDB failed")
                .replaceFirst("^(Error: )?[A-Za-z ]+ Error: ", "");
        if (message.matches(
                "(?i)overflow (in|on) .*|.* value is out of range for the destination type INT.*|Failed to cast decimal value .* to type INT.*")) {
            return new RunException("a number overflows its type (" + message + "); cast it to a wider one", cause);
        }
        boolean memory = String.valueOf(cause.getMessage()).contains("Out of Memory");
        return new RunException(
                memory ? "out of memory (" + message + "); raise --memory, or TMPDIR's free space" : message, cause);
    }

    @Override
    public void close() {
        try {
            for (Connection session : sessions.values()) {
                session.close();
            }
            Tasks.await(connection).close();
        } catch (SQLException e) {
            throw failure(e);
        } catch (RunException notStarted) {
            // A query may have thrown this very exception, and try-with-resources cannot take it twice.
            throw new RunException(RunException.describe(notStarted), notStarted);
        }
    }
}
