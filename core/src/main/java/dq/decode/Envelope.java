package dq.decode;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dq.rule.Section;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a change event wraps its row in, as a source's {@code envelope} key says. */
public enum Envelope {
    DEBEZIUM;

    public static final String KEY = "envelope";

    public static @Nullable Envelope read(Section keys) {
        return keys.get(KEY).flatMap(value -> value.choice(Envelope.class)).orElse(null);
    }

    /** Takes the row out of a decoded event. */
    public Change unwrap(@Nullable Object event, Values json) throws Unreadable {
        if (event == null) {
            return new Change(Change.Effect.DELETES, null);
        }
        if (!(event instanceof Map<?, ?> members && (members.containsKey("after") || members.containsKey("op")))) {
            throw new Unreadable("not a Debezium change event: it has neither op nor after");
        }
        String op = String.valueOf(members.get("op"));
        if (op.equals("d") || op.equals("t")) {
            return new Change(op.equals("d") ? Change.Effect.DELETES : Change.Effect.DELETES_ALL, null);
        }
        Change.Effect effect = op.equals("u") ? Change.Effect.REPLACES : Change.Effect.ADDS;
        Object after = members.get("after");
        if (after instanceof Map<?, ?> row) {
            return new Change(effect, json.object(row));
        }
        // MongoDB's connector gives the document as text.
        if (after instanceof JsonText || after instanceof String) {
            return new Change(
                    effect, (after instanceof JsonText document ? document.text() : after.toString()).getBytes(UTF_8));
        }
        throw new Unreadable("a change event that is no delete, and has no row in after");
    }

    /** A key without the schema that Kafka Connect may have put around it, so that it is the same under any schema. */
    public @Nullable Object unwrapKey(byte[] key) throws Unreadable {
        return new String(key, ISO_8859_1).matches("(?s)\\{\\s*\"schema\".*") ? ConnectJson.read(key, 0) : key;
    }
}
