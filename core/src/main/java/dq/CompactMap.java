package dq;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A map in insertion order that takes a third of the memory of a {@link LinkedHashMap} while it is small. A result with
 * many groups holds millions of small maps. Entries cannot be removed. Not thread-safe.
 */
public final class CompactMap<V> extends AbstractMap<String, V> {
    private static final int SEARCHED = 32;

    /** Each key, followed by its value. */
    private Object[] items = new Object[4];

    private int size;
    private @Nullable Map<String, Integer> places;

    private int placeOf(@Nullable Object key) {
        if (places != null) {
            return places.getOrDefault(key, size);
        }
        int place = 0;
        while (place < size && !items[2 * place].equals(key)) {
            place++;
        }
        return place;
    }

    @SuppressWarnings("unchecked") // Only put writes there.
    private V valueAt(int place) {
        return (V) items[2 * place + 1];
    }

    @Override
    public @Nullable V get(@Nullable Object key) {
        int place = placeOf(key);
        return place == size ? null : valueAt(place);
    }

    @Override
    public @Nullable V put(String key, V value) {
        int place = placeOf(key);
        V before = place == size ? null : valueAt(place);
        if (place == size) {
            items = items.length == 2 * size ? Arrays.copyOf(items, 2 * (size + size / 2)) : items;
            items[2 * size++] = key;
            if (size > SEARCHED) {
                places = places == null ? new HashMap<>() : places;
                for (int unlisted = places.size(); unlisted < size; unlisted++) {
                    places.put((String) items[2 * unlisted], unlisted);
                }
            }
        }
        items[2 * place + 1] = value;
        return before;
    }

    @Override
    public Set<Map.Entry<String, V>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Map.Entry<String, V>> iterator() {
                return new Iterator<>() {
                    private int place;

                    @Override
                    public boolean hasNext() {
                        return place < size;
                    }

                    @Override
                    public Map.Entry<String, V> next() {
                        if (!hasNext()) {
                            throw new NoSuchElementException();
                        }
                        return Map.entry((String) items[2 * place], valueAt(place++));
                    }
                };
            }

            @Override
            public int size() {
                return size;
            }
        };
    }
}
