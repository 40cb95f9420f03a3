package dq.sql;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** What SQL has taken the undeclared columns for. A stream keeps these in its checkpoint. For one thread. */
public final class InferredTypes {
    /** The numbers come narrowest first. */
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
     * A column, or a path into one.
     *
     * @param prepared whether it is one that the source's SQL steps give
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
