package dq.engine;

import dq.Spelling;
import dq.config.ColumnRef;
import java.io.Serializable;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/** The columns that a job's measures need from one source, collected before it is read. Nothing else is loaded. */
public final class Projection implements Serializable {
    /** What can be asked for besides named columns. */
    public enum Extra {
        /** Every top-level column. */
        ALL_COLUMNS,
        /** The {@link Table#RECORD} column. */
        RECORDS,
        /** The {@link Table#TIME} column. */
        TIMES,
        /** The {@link Table#NAMES} column. */
        FIELD_NAMES,
        /** The rows for {@link Table#withCounterparts}. */
        COUNTERPARTS
    }

    private final Set<String> paths = new LinkedHashSet<>();
    private final Set<String> optional = new LinkedHashSet<>();
    private final Set<String> formatted = new HashSet<>();
    private final Set<Extra> extras = EnumSet.noneOf(Extra.class);
    private Duration lookback = Duration.ZERO;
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
