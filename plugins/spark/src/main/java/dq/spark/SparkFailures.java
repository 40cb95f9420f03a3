package dq.spark;

import dq.RunException;
import dq.Tasks;
import dq.UsageException;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.spark.SparkThrowable;

/** Converts Spark's exceptions, including checked ones that Scala does not declare, into dq's own. */
public final class SparkFailures {
    private SparkFailures() {}

    /** Runs the work. An exception that dq's own code threw in an executor is rethrown unchanged. */
    static <T> T translating(Callable<T> work) {
        try {
            return work.call();
        } catch (InterruptedException e) {
            throw Tasks.interrupted(e);
        } catch (Exception e) {
            throw of(e);
        }
    }

    private static RuntimeException of(Exception failure) {
        Throwable telling = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof RunException || cause instanceof UsageException) {
                return (RuntimeException) cause;
            } else if (cause instanceof OutOfMemoryError) {
                return new RunException(
                        "Spark ran out of memory; raise spark.executor.memory, or with a local master spark.driver.memory",
                        failure);
            } else if (cause instanceof SparkThrowable || cause.getCause() == null) {
                telling = cause;
            }
        }
        return new RunException("Spark failed: " + firstLine(telling), failure);
    }

    /** Returns the first line of the failure's message, without the query plan or stack trace that follows it. */
    public static String firstLine(Throwable failure) {
        return Objects.requireNonNullElse(failure.getMessage(), failure.toString())
                .strip()
                .replaceFirst("(?s)( SQLSTATE: |\n).*", "");
    }
}
