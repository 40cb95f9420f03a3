package dq.io.hdfs;

import dq.RunException;
import java.io.EOFException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;

/** Turns Hadoop's exceptions into one-line messages. Their own messages include the server's stack trace. */
public final class HdfsFailures {
    private HdfsFailures() {}

    public static RunException of(String action, Exception failure) {
        return new RunException("Cannot " + action + ": " + reason(failure), failure);
    }

    private static String reason(Exception failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof UnknownHostException) {
                return "the host name is unknown; for a name service, set HADOOP_CONF_DIR";
            }
            if (cause instanceof SocketException
                    || cause instanceof SocketTimeoutException
                    || cause instanceof EOFException) {
                return "HDFS does not answer. Check that the name node is up, and that the port is its RPC port";
            }
        }
        String message = failure.getMessage();
        return message == null
                ? failure.toString()
                : message.lines().findFirst().orElse("");
    }
}
