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

/** What a job's measures need of one source. Nothing else is loaded. Filled before the source is read. */
public final class Projection implements Serializable {
    /** What can be asked for besides named columns. */
    public enum Extra {
        /** Every top-level column. */
        ALL_COLUMNS,
        /** {@link Table#RECORD}. */
        RECORDS,
        /** {@link Table#TIME}. */
        TIMES,
        /** {@link Table#NAMES}. */
        FIELD_NAMES,
        /** {@link Table#withCounterparts}. */
        COUNTERPARTS
    }

    private final Set<String> paths = new LinkedHashSet<>();
    private final Set<String> optional = new LinkedHashSet<>();
    private final Set<String> formatted = new HashSet<>();
    private final Set<Extra> extras = EnumSet.noneOf(Extra.class);
    private Duration lookback = Duration.ZERO;
    private volatile boolean frozen;

    /** Refuses any later addition, which a reader that has started would miss. */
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

    /** Those columns, or all if none is named. */
    public void addOrAll(Collection<ColumnRef> columns) {
        add(columns);
        if (columns.isEmpty()) {
            add(Extra.ALL_COLUMNS);
        }
    }

    /** Columns whose absence is the data's fault, not the rule's. */
    public void addOptional(Collection<ColumnRef> columns) {
        add(columns);
        columns.forEach(column -> optional.add(Spelling.fold(column.name())));
    }

    /** A column whose notation a rule states by itself. */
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

    /** Asks for {@link Table#withEarlier}. */
    public void addLookback(Duration reach) {
        lookback = reach.compareTo(lookback) > 0 ? reach : lookback;
    }

    public Duration lookback() {
        return lookback;
    }
}
