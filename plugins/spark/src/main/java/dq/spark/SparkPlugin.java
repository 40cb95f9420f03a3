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

/** Starts Spark, or joins the context already running in this process. It is public only for the service loader. */
public final class SparkPlugin implements EnginePlugin {
    /** The default memory limit for reading one split. It is small because the rows are streamed to disk. */
    private static final long SLICE_MEMORY = 256L << 20;

    /** The settings that determine what SQL means. They override the cluster's, whose legacy flags are also unset. */
    static final Map<String, String> SQL_SETTINGS = Map.ofEntries(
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
                // Many clusters choose Kryo, which cannot read Java records. SQL shuffles use neither serializer.
                .set("spark.serializer", JavaSerializer.class.getName());
        // The ORC, Hive and Iceberg readers need other versions of classes that Spark also has, so our jars go first. A
        // local executor is the exception, because it must share the driver's classes.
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
        SQL_SETTINGS.forEach((key, value) -> {
            // Setting a deprecated key logs a warning even if the value does not change.
            if (!value.equals(session.conf().get(key))) {
                session.conf().set(key, value);
            }
        });
        return new SparkBackend(new SparkEngine(session, memory.orElse(SLICE_MEMORY)));
    }
}
