package dq.sql;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The types that SQL has inferred for undeclared columns. A stream keeps them in its checkpoint. Not thread-safe. */
public final class InferredTypes {
    /** An inferred type. The numeric types are listed first, narrowest first. */
    public enum Kind {
        BIGINT,
        /** Integers of up to 38 digits. */
        DECIMAL,
        DOUBLE,
        BOOLEAN,
        ARRAY,
        OBJECT,
        STRING;

        public boolean numeric() {
            return compareTo(DOUBLE) <= 0;
        }
    }

    /**
     * Identifies a column, or a path into a column.
     *
     * @param prepared whether the column comes from the source's "prepare" steps
     */
    public record Key(String source, boolean prepared, String column) {}

    private final Map<Key, Kind> kinds;

    public InferredTypes(Map<Key, Kind> earlier) {
        kinds = new LinkedHashMap<>(earlier);
    }

    public Map<Key, Kind> all() {
        return new LinkedHashMap<>(kinds);
    }

    public Optional<Kind> of(Key column) {
        return Optional.ofNullable(kinds.get(column));
    }

    public void keep(Key column, Kind kind) {
        kinds.put(column, kind);
    }
}
