package dq.value;

/** Thrown when a record cannot be decoded. The message says why. */
public final class MalformedRecordException extends Exception {
    public MalformedRecordException(String cause) {
        super(cause, null, false, false);
    }
}
