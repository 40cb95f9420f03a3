package dq.value;

/** A record is malformed. The message is the cause. */
public final class MalformedRecordException extends Exception {
    public MalformedRecordException(String cause) {
        super(cause, null, false, false);
    }
}
