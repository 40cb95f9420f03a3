package dq.format.debezium;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dq.config.Key;
import dq.config.Section;
import dq.value.JsonRowEncoder;
import dq.value.JsonText;
import dq.value.MalformedRecordException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The wrapper around the row in a change event, as set by a source's {@code envelope} key. */
public enum Envelope {
    DEBEZIUM;

    public static final Key KEY =
            Key.of("envelope", Key.Choice.of(Envelope.class), "What a change event wraps its row in.");

    public static @Nullable Envelope read(Section keys) {
        return keys.get(KEY.name())
                .flatMap(value -> value.choice(Envelope.class))
                .orElse(null);
    }

    /** Extracts the row and its effect from a decoded event. */
    public ChangeEvent unwrap(@Nullable Object event, JsonRowEncoder json) throws MalformedRecordException {
        if (event == null) {
            return new ChangeEvent(ChangeEvent.Effect.DELETES, null);
        }
        if (!(event instanceof Map<?, ?> members && (members.containsKey("after") || members.containsKey("op")))) {
            throw new MalformedRecordException("not a Debezium change event: it has neither op nor after");
        }
        String op = String.valueOf(members.get("op"));
        if (op.equals("d") || op.equals("t")) {
            return new ChangeEvent(op.equals("d") ? ChangeEvent.Effect.DELETES : ChangeEvent.Effect.DELETES_ALL, null);
        }
        ChangeEvent.Effect effect = op.equals("u") ? ChangeEvent.Effect.REPLACES : ChangeEvent.Effect.ADDS;
        Object after = members.get("after");
        if (after instanceof Map<?, ?> row) {
            return new ChangeEvent(effect, json.object(row));
        }
        // MongoDB's connector gives the document as text.
        if (after instanceof JsonText || after instanceof String) {
            return new ChangeEvent(
                    effect, (after instanceof JsonText document ? document.text() : after.toString()).getBytes(UTF_8));
        }
        throw new MalformedRecordException("a change event that is no delete, and has no row in after");
    }

    /** Removes the schema that Kafka Connect may wrap around a key, so that the key is the same under any schema. */
    public @Nullable Object unwrapKey(byte[] key) throws MalformedRecordException {
        return new String(key, ISO_8859_1).matches("(?s)\\{\\s*\"schema\".*") ? ConnectJson.read(key, 0) : key;
    }
}
