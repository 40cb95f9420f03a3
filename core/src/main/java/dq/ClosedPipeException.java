package dq;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Whoever reads our output has gone, as {@code head} does. It ends a command quietly. */
public final class ClosedPipeException extends RuntimeException {
    private ClosedPipeException(IOException cause) {
        super(cause);
    }

    /** Tells a closed pipe from a write that really failed, as on a full disk. */
    public static RuntimeException or(String action, IOException failure) {
        return Objects.equals(failure.getMessage(), wording())
                ? new ClosedPipeException(failure)
                : RunException.of(action, failure);
    }

    /** Java gives no error number, and the system words the error in the user's language; so provoke it once. */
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
