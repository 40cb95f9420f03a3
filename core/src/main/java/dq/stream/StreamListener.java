package dq.stream;

import dq.result.Result;
import dq.sink.ResultEnvelope;

/** Receives a stream's events. Calls come from several threads, but results arrive in order. */
public interface StreamListener {
    /** Receives a new result, which has been saved and is about to go to the sinks. */
    void result(Result result);

    /** Receives a result that an earlier run saved and may already have sent. */
    void resent(ResultEnvelope envelope);

    /** Receives a line that says what the stream is doing. It is called several times a second. */
    void status(String line);

    /** Receives a message for the log, such as a long wait or the reason why {@code --once} stopped where it did. */
    void notice(String line);
}
