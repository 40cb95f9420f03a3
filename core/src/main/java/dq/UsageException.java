package dq;

/** Thrown when the command line or the rule file is wrong. The message says where, what, and how to fix it. */
public final class UsageException extends RuntimeException {
    public UsageException(String message) {
        super(message);
    }
}
