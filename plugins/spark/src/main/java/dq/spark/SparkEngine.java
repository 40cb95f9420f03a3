package dq.spark;

import dq.engine.ColumnStats;
import dq.engine.Dialect;
import dq.engine.Row;
import dq.spark.read.DistributedEngine;
import dq.spark.read.SparkSplitReader;
import dq.spark.read.SplitTask;
import dq.spark.sql.SparkCompiler;
import dq.spark.sql.VerbatimTranslator;
import dq.sql.InferredTypes;
import dq.sql.Translator;
import java.io.Serializable;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.StorageLevel;
import org.slf4j.LoggerFactory;

/**
 * Runs the measures' SQL in a Spark session. Each table is a temporary view of a persisted RDD, which keeps query plans
 * shallow and lets Spark recompute the partitions of a lost executor. Thread-safe.
 */
public final class SparkEngine implements DistributedEngine {
    private static final String SHUFFLE_PARTITIONS = "spark.sql.shuffle.partitions";
    private static final long ROWS_PER_PARTITION = 500_000;

    public final SparkSession session;
    public final Udfs udfs;
    private final JavaSparkContext context;
    private final SparkDialect dialect;
    private final long sliceMemory;
    private final Map<String, JavaRDD<?>> held = new ConcurrentHashMap<>();
    private final AtomicInteger names = new AtomicInteger();
    private final AtomicLong maxRows = new AtomicLong();

    SparkEngine(SparkSession session, long sliceMemory) {
        this.session = session;
        this.sliceMemory = sliceMemory;
        context = JavaSparkContext.fromSparkContext(session.sparkContext());
        udfs = new Udfs(session);
        dialect = new SparkDialect(udfs, ColumnStats.UNKNOWN);
        expectRows(0);
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    @Override
    public Translator translator(Instant now, InferredTypes types, Consumer<String> warnings) {
        return new VerbatimTranslator(this, new SparkCompiler(this, now), now, types, warnings);
    }

    /**
     * Scales the number of shuffle partitions to the largest table, unless the user has set it. Spark's default of 200
     * is too many for a stream's window and too few for a data lake.
     */
    @Override
    public void expectRows(long rows) {
        if (!context.getConf().contains(SHUFFLE_PARTITIONS)) {
            long needed = maxRows.accumulateAndGet(rows, Math::max) / ROWS_PER_PARTITION;
            session.conf().set(SHUFFLE_PARTITIONS, needed == 0 ? 1 : Math.max(needed, cores()));
        }
    }

    /**
     * Applies the session's SQL settings to this thread. Spark's parser reads settings such as ANSI mode from the
     * active session. Tasks read them from the thread's local properties, which Spark has already cleared by the time a
     * result iterator starts its tasks.
     */
    public void activate() {
        SparkSession.setActiveSession(session);
        SparkPlugin.SQL_SETTINGS.forEach(context::setLocalProperty);
    }

    /** Runs work with the session active and translates its failures. Every call into Spark goes through here. */
    public <T> T call(Callable<T> work) {
        activate();
        return SparkFailures.translating(work);
    }

    public Dataset<org.apache.spark.sql.Row> sql(String sql) {
        if (Boolean.getBoolean("dq.verbose")) {
            LoggerFactory.getLogger(SparkEngine.class).info("{}", sql.replaceAll("\\s+", " "));
        }
        return session.sql(sql);
    }

    @Override
    public void query(String sql, Consumer<Row> rows) {
        Iterator<org.apache.spark.sql.Row> answer = call(() -> sql(sql).toLocalIterator());
        while (call(answer::hasNext)) {
            rows.accept(SparkValueTexts.row(answer.next()));
        }
    }

    @Override
    public String materialize(String sql) {
        return call(() -> {
            Dataset<org.apache.spark.sql.Row> answer = sql(sql);
            JavaRDD<InternalRow> rows = answer.queryExecution()
                    .toRdd()
                    .toJavaRDD()
                    .map(InternalRow::copy)
                    .persist(StorageLevel.MEMORY_AND_DISK());
            String name = table(rows, answer.schema(), rows);
            rows.count();
            return name;
        });
    }

    /** Registers the rows as a table and returns its name. Dropping the table unpersists {@code persisted}. */
    public String table(JavaRDD<InternalRow> rows, StructType columns, JavaRDD<?> persisted) {
        String name = view(session.internalCreateDataFrame(rows.rdd(), columns, false));
        held.put(name, persisted);
        return name;
    }

    public String view(Dataset<?> rows) {
        String name = "dq_r" + names.incrementAndGet();
        rows.createOrReplaceTempView(name);
        return name;
    }

    @Override
    public void drop(String relation) {
        session.sessionState().catalog().dropTempView(relation);
        JavaRDD<?> persisted = held.remove(relation);
        if (persisted != null && !context.sc().isStopped()) {
            persisted.unpersist(false);
        }
    }

    @Override
    public int cores() {
        return context.defaultParallelism();
    }

    @Override
    public long maxSplitBytes() {
        return session.sessionState().conf().filesMaxPartitionBytes();
    }

    @Override
    public <T extends Serializable> List<T> run(List<? extends Task<T>> tasks) {
        return tasks.isEmpty()
                ? List.of()
                : call(() -> context.<Task<T>>parallelize(List.copyOf(tasks), tasks.size())
                        .map(Task::run)
                        .collect());
    }

    @Override
    public Stage stage(List<SplitTask> splitTasks, int tasks) {
        return new SparkSplitReader(this, context.parallelize(splitTasks, tasks), sliceMemory);
    }

    @Override
    public List<String> mapPartitions(String sql, PartitionTask work) {
        return call(() -> sql(sql).toJavaRDD()
                .map(SparkValueTexts::row)
                .mapPartitions(rows -> (rows.hasNext() ? List.of(work.take(rows)) : List.<String>of()).iterator())
                .collect());
    }

    /** Drops all tables. The Spark context keeps running until the process ends. */
    @Override
    public void close() {
        List.copyOf(held.keySet()).forEach(this::drop);
    }
}
