package dq;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Thrown when the program reading dq's output has exited, as {@code head} does. It ends the command quietly. */
public final class ClosedPipeException extends RuntimeException {
    private ClosedPipeException(IOException cause) {
        super(cause);
    }

    /** Returns this exception if the pipe was closed, or a {@link RunException} for any other failed write. */
    public static RuntimeException ofFailedWrite(String action, IOException failure) {
        return Objects.equals(failure.getMessage(), wording())
                ? new ClosedPipeException(failure)
                : RunException.of(action, failure);
    }

    /** Provokes a closed-pipe error and returns its message, which is localised. Java exposes no error number. */
    private static @Nullable String wording() {
        try {
            Pipe pipe = Pipe.open();
            pipe.source().close();
            try (Pipe.SinkChannel sink = pipe.sink()) {
                sink.write(ByteBuffer.allocate(1));
            }
            return "Broken pipe";
        } catch (IOException e) {
            return e.getMessage();
        }
    }
}
