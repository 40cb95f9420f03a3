package dq.spark;

import dq.run.Backend;
import dq.run.EnginePlugin;
import dq.spark.read.SparkBackend;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.serializer.JavaSerializer;
import org.apache.spark.sql.classic.SparkSession;
import scala.Tuple2;

/** Starts Spark, or joins the context that runs in this process. Public only because it is found as a service. */
public final class SparkPlugin implements EnginePlugin {
    /** A slice streams through to disk, so it needs little. */
    private static final long SLICE_MEMORY = 256L << 20;

    /** What the meaning of SQL rests on. These win over the cluster's settings, whose legacy switches are dropped too. */
    static final Map<String, String> MEANING = Map.ofEntries(
            Map.entry("spark.sql.ansi.enabled", "false"),
            Map.entry("spark.sql.session.timeZone", "UTC"),
            Map.entry("spark.sql.caseSensitive", "false"),
            Map.entry("spark.sql.parser.escapedStringLiterals", "false"),
            Map.entry("spark.sql.parser.quotedRegexColumnNames", "false"),
            Map.entry("spark.sql.variable.substitute", "false"),
            Map.entry("spark.sql.groupByAliases", "true"),
            Map.entry("spark.sql.groupByOrdinal", "true"),
            Map.entry("spark.sql.orderByOrdinal", "true"),
            Map.entry("spark.sql.runSQLOnFiles", "false"),
            Map.entry("spark.sql.timestampType", "TIMESTAMP_LTZ"),
            Map.entry("spark.sql.decimalOperations.allowPrecisionLoss", "true"),
            Map.entry("spark.sql.jsonGenerator.ignoreNullFields", "true"),
            Map.entry("spark.sql.mapKeyDedupPolicy", "EXCEPTION"),
            Map.entry("spark.sql.datetime.java8API.enabled", "true"));

    @Override
    public String name() {
        return "spark";
    }

    @Override
    public Backend open(OptionalLong memory) {
        SparkConf settings = new SparkConf()
                .set("spark.sql.artifact.isolation.enabled", "false")
                .set("spark.sql.catalogImplementation", "in-memory")
                // Kryo, which many clusters choose, cannot read Java's records. SQL's own shuffles use neither.
                .set("spark.serializer", JavaSerializer.class.getName());
        // The readers of ORC, Hive and Iceberg share class names with other releases in Spark. A local executor must
        // have the driver's classes.
        if (!settings.get("spark.master", "local").matches("local(\\[.*)?")) {
            settings.set("spark.executor.userClassPathFirst", "true");
        }
        SparkSession session = SparkFailures.translating(
                () -> SparkSession.builder().config(settings).getOrCreate().newSession());
        Stream.of(settings.getAll())
                .map(Tuple2::_1)
                .filter(key ->
                        key.startsWith("spark.sql.legacy.") && session.conf().isModifiable(key))
                .forEach(session.conf()::unset);
        MEANING.forEach((key, value) -> {
            // Setting a deprecated key logs a warning, even with the value that it has.
            if (!value.equals(session.conf().get(key))) {
                session.conf().set(key, value);
            }
        });
        return new SparkBackend(new SparkEngine(session, memory.orElse(SLICE_MEMORY)));
    }
}
