package dq.format.debezium;

import dq.config.Key;
import dq.config.Section;
import org.jspecify.annotations.Nullable;

/** The wrapper around the row in a change event, as set by a source's {@code envelope} key. */
public enum Envelope {
    /** An event with {@code op}, {@code before}, {@code after} and {@code source}. */
    DEBEZIUM,
    /** The row itself, as Kafka Connect writes it. Debezium's flattened events have this form. */
    CONNECT;

    public static final Key KEY =
            Key.of("envelope", Key.Choice.of(Envelope.class), "What a change event wraps its row in.");

    public static @Nullable Envelope read(Section keys) {
        return keys.get(KEY.name())
                .flatMap(value -> value.choice(Envelope.class))
                .orElse(null);
    }
}
