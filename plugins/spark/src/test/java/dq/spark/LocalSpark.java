package dq.spark;

import dq.cli.flag.SparkFlags;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Makes the tests' JVM a driver with a local master, so that {@code --engine spark} runs in it. */
final class LocalSpark implements BeforeAllCallback {
    @Override
    public void beforeAll(ExtensionContext tests) {
        System.setProperty(SparkFlags.IN_DRIVER, "true");
        System.setProperty("spark.master", "local[2]");
        System.setProperty("spark.ui.enabled", "false");
        System.setProperty("spark.driver.host", "127.0.0.1");
        // On a few rows, compiling and replanning a query take longer than running it. SparkSubmitIT has the defaults.
        System.setProperty("spark.sql.codegen.wholeStage", "false");
        System.setProperty("spark.sql.codegen.factoryMode", "NO_CODEGEN");
        System.setProperty("spark.sql.adaptive.enabled", "false");
        // A cluster's settings must change no answer.
        System.setProperty("spark.sql.parser.quotedRegexColumnNames", "true");
        System.setProperty("spark.sql.decimalOperations.allowPrecisionLoss", "false");
        System.setProperty("spark.sql.groupByAliases", "false");
        // This gives Spark a table function that reads past the sources.
        System.setProperty("spark.sql.pyspark.worker.logging.enabled", "true");
        // Even a small source is cut into slices.
        System.setProperty("spark.sql.files.maxPartitionBytes", "8192");
    }
}
