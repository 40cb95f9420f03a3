package dq.engine;

import dq.Spelling;
import dq.config.ColumnRef;
import dq.value.StoredColumn;
import java.io.Serializable;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The columns that a job's measures need from one source, collected before it is read. Nothing else is loaded. */
public final class Projection implements Serializable {
    /** What can be asked for besides named columns. */
    public enum Extra {
        /** Every top-level column. */
        ALL_COLUMNS,
        /** The {@link Table#RECORD} column. */
        RECORDS,
        /** Records that are only stubs, which name their source so that the whole of a bad one can be fetched later. */
        RECORDS_LATER,
        /** The {@link Table#TIME} column. */
        TIMES,
        /** The {@link Table#NAMES} column. */
        FIELD_NAMES,
        /** The rows for {@link Table#withCounterparts}. */
        COUNTERPARTS,
        /** The rows for {@link Table#withUnmeasured}. */
        UNMEASURED,
        /** A row for each delete in a topic, marked in {@link ChangeColumns#DELETED}. */
        DELETES,
        /** The {@link ChangeColumns#KNOWN} column. */
        KNOWN_COLUMNS,
        /** The {@link ChangeColumns#HEADERS} column. */
        HEADERS,
        /** The source may be read again, through {@link #forReread}. */
        REREADS,
        /** Null in place of an error for a field that no record has, since these are only some of the source's records. */
        PARTIAL,
        /** No rows in place of an error, if a change topic does not exist. */
        MAY_BE_MISSING,
        /** The hashes that {@link #addHashes} asks for. Only the embedded engine makes them, and only in a batch run. */
        HASHES,
        /** Large files may be read where they are, since the table serves one short run of the embedded engine. */
        IN_PLACE
    }

    /** The columns that a row's hash covers: those with these folded names, or else all the others. */
    private record Hashed(Set<String> names, boolean others) implements Serializable {}

    private final Set<String> paths = new LinkedHashSet<>();
    private final Set<String> optional = new LinkedHashSet<>();
    private final Set<String> formatted = new HashSet<>();
    private final Set<Extra> extras = EnumSet.noneOf(Extra.class);
    private final Map<String, StoredColumn> expected = new HashMap<>();
    private @Nullable Hashed hashed;
    private Duration lookback = Duration.ZERO;
    private Reread reread = Reread.NONE;
    private volatile boolean frozen;

    /** Rejects any later addition, because a reader that has already started would miss it. */
    public void freeze() {
        frozen = true;
    }

    private void requireOpen() {
        if (frozen) {
            throw new IllegalStateException("a column was asked for after the source's reader had started");
        }
    }

    public void add(Collection<ColumnRef> columns) {
        requireOpen();
        columns.forEach(column -> paths.add(column.name()));
    }

    /** Adds a column that no rule names. */
    public void add(String path) {
        requireOpen();
        paths.add(path);
    }

    public void add(Extra extra) {
        requireOpen();
        extras.add(extra);
    }

    /** Adds the given columns, or all columns if none is given. */
    public void addOrAll(Collection<ColumnRef> columns) {
        add(columns);
        if (columns.isEmpty()) {
            add(Extra.ALL_COLUMNS);
        }
    }

    /** Adds columns that the source may lack. Their absence is a fault in the data, not a mistake in the rule. */
    public void addOptional(Collection<ColumnRef> columns) {
        add(columns);
        columns.forEach(column -> optional.add(Spelling.fold(column.name())));
    }

    /** Records that a rule states its own format for this column. */
    public void addFormatted(ColumnRef column) {
        formatted.add(Spelling.fold(column.name()));
    }

    public boolean hasFormat(String name) {
        return formatted.contains(Spelling.fold(name));
    }

    /** Gives the type by which a column of change events is decoded. The first type given for a column applies. */
    public void expect(StoredColumn column) {
        requireOpen();
        expected.putIfAbsent(Spelling.fold(column.name()), column);
    }

    /** Returns the type by which a column of change events is decoded, unless a rule reads it in its own format. */
    public Optional<StoredColumn> expected(String name) {
        return hasFormat(name) ? Optional.empty() : Optional.ofNullable(expected.get(Spelling.fold(name)));
    }

    /**
     * Asks for {@link Table#HASHES} over some of the selected columns. Only the first request counts.
     *
     * @param others whether the hash covers all columns but these
     */
    public void addHashes(Collection<ColumnRef> columns, boolean others) {
        requireOpen();
        if (hashed == null) {
            hashed = new Hashed(
                    columns.stream().map(column -> Spelling.fold(column.name())).collect(Collectors.toSet()), others);
        }
    }

    public boolean hasHashes() {
        return hashed != null && has(Extra.HASHES);
    }

    public boolean isHashed(String column) {
        return hashed != null && hasHashes() && hashed.names.contains(Spelling.fold(column)) != hashed.others;
    }

    /** Returns a copy for a later read of the same columns. */
    public Projection forReread(Reread wanted) {
        Projection copy = new Projection();
        copy.paths.addAll(paths);
        copy.optional.addAll(optional);
        copy.formatted.addAll(formatted);
        copy.extras.addAll(extras);
        copy.extras.removeAll(List.of(Extra.HASHES, Extra.IN_PLACE));
        copy.expected.putAll(expected);
        copy.reread = wanted;
        return copy;
    }

    public Reread reread() {
        return reread;
    }

    public Set<String> paths() {
        return Collections.unmodifiableSet(paths);
    }

    public boolean isOptional(ColumnRef column) {
        return optional.contains(Spelling.fold(column.name()));
    }

    public boolean has(Extra extra) {
        return extras.contains(extra);
    }

    /** Requests the rows that {@link Table#withEarlier} needs. The longest requested lookback applies. */
    public void addLookback(Duration reach) {
        lookback = reach.compareTo(lookback) > 0 ? reach : lookback;
    }

    public Duration lookback() {
        return lookback;
    }
}
