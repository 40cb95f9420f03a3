package dq.stream;

import dq.result.Result;
import dq.sink.ResultEnvelope;

/** Hears what a stream does. Calls come from several threads, and results in their order. */
public interface StreamListener {
    /** A new result, which has been saved and is about to go to the sinks. */
    void result(Result result);

    /** The result that an earlier run saved, and may have sent already. */
    void resent(ResultEnvelope envelope);

    /** What the stream is doing, several times a second. */
    void status(String line);

    /** Something that belongs in a log: a long wait, or why {@code --once} stopped where it did. */
    void notice(String line);
}
