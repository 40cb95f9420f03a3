package dq;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Thrown when a file, a server or the machine keeps a run from finishing. The message is ready to show to the user. */
public final class RunException extends RuntimeException {
    /** The name of the logger that gets the stack trace of each bug. */
    public static final String BUG_LOG = "dq.bugs";

    public RunException(String message) {
        super(message);
    }

    public RunException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Returns the exception for a failed file operation, for example {@code of("read orders.csv", e)}. */
    public static RunException of(String action, IOException cause) {
        return new RunException("Cannot " + action + ": " + reason(cause), cause);
    }

    private static String reason(IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        if (cause instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (cause instanceof FileAlreadyExistsException exists) {
            return exists.getFile() + " is a file, not a folder";
        }
        if (cause instanceof NotDirectoryException) {
            return "part of that path is a file, not a folder";
        }
        if (cause instanceof EOFException && cause.getMessage() == null) {
            return "it is cut short";
        }
        String reason = cause instanceof FileSystemException failure ? failure.getReason() : cause.getMessage();
        return reason == null ? cause.getClass().getSimpleName() : reason;
    }

    /** Returns the message to show the user for any failure. For a bug, it also logs the stack trace. */
    public static String describe(Throwable failure) {
        if (isBug(failure)) {
            LoggerFactory.getLogger(BUG_LOG).error("dq has a bug", failure);
            return "dq has a bug: " + failure;
        }
        return failure instanceof OutOfMemoryError
                ? "Java ran out of memory; DQ_JAVA_OPTS=-Xmx4g gives it more"
                : String.valueOf(failure.getMessage());
    }

    public static boolean isBug(Throwable failure) {
        return !(failure instanceof UsageException
                || failure instanceof RunException
                || failure instanceof OutOfMemoryError);
    }
}
