package dq.sql.function;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** A bounded, thread-safe cache of objects that are costly to build from a text, such as compiled patterns. */
final class TextCache<T> {
    private static final int MOST = 1000;

    private final Map<String, T> made = new ConcurrentHashMap<>();
    private final Function<String, T> maker;

    TextCache(Function<String, T> maker) {
        this.maker = maker;
    }

    T of(String text) {
        T known = made.get(text);
        if (known != null) {
            return known;
        }
        if (made.size() >= MOST) {
            made.clear();
        }
        return made.computeIfAbsent(text, maker);
    }
}
