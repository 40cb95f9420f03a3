package dq.stream;

import dq.result.Result;
import dq.sink.ResultEnvelope;

/** Receives a stream's events. Calls come from several threads, but results arrive in order. */
public interface StreamListener {
    /**
     * How far a stream is behind, in records.
     *
     * @param unread those that dq has yet to read
     * @param pipeline those that the group under {@code wait-for} must still process before the next window can close
     */
    record Lag(long unread, long pipeline) {}

    /** Receives the error of a live stream that has been unable to read for a while. It goes on trying. */
    default void outage(Result error) {
        result(error);
    }

    default void outageOver() {}

    /** Receives the lag, as often as the status line. */
    default void lag(Lag lag) {}

    /** Receives a new result, which has been saved and is about to go to the sinks. */
    void result(Result result);

    /** Receives a result that an earlier run saved and may already have sent. */
    void resent(ResultEnvelope envelope);

    /** Receives a line that says what the stream is doing. It is called several times a second. */
    void status(String line);

    /** Receives a message for the log, such as a long wait or the reason why {@code --once} stopped where it did. */
    void notice(String line);
}
