package dq.measure;

import dq.measure.accuracy.PairedRows;
import dq.measure.accuracy.PaneIndexes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What a stream's measures carry from one window to the next. Not thread-safe. */
public final class Carryover {
    /** Identifies a sequence by its measure and by the columns that it is made of, so that a changed rule starts anew. */
    public record Sequence(String measure, List<String> columns) {}

    /** The highest number so far among a partition's rows that have these values in the {@code per} columns. */
    public record Highest(List<@Nullable String> per, int partition, long number) {}

    /** The start of the window that is measured now, in epoch milliseconds. */
    public final long windowStart;

    public final PairedRows pairedRows;
    public final PaneIndexes paneIndexes;
    /** The sources whose backlog goes on beyond the later rows that this window sees. */
    private final Set<String> partlyRead;

    private final Map<Sequence, List<Highest>> earlier;
    private final Map<Sequence, List<Highest>> current;

    public Carryover(
            long windowStart,
            PairedRows pairedRows,
            PaneIndexes paneIndexes,
            Set<String> partlyRead,
            Map<Sequence, List<Highest>> earlier) {
        this.partlyRead = partlyRead;
        this.paneIndexes = paneIndexes;
        this.windowStart = windowStart;
        this.pairedRows = pairedRows;
        this.earlier = earlier;
        current = new LinkedHashMap<>(earlier);
    }

    /** Returns an empty instance for a batch run, which has no other windows. */
    public static Carryover none() {
        return new Carryover(
                0, new PairedRows(Map.of(), PairedRows.Scope.MARGIN), new PaneIndexes(), Set.of(), Map.of());
    }

    /**
     * Gives up on the window if the rest of the source's backlog could change its result. The stream then reads further.
     *
     * @param needed is asked only if the source has such a rest
     * @throws LaterRowsNeeded if the rest could change the result
     */
    public void requireLaterRows(String source, BooleanSupplier needed) {
        if (partlyRead.contains(source) && needed.getAsBoolean()) {
            throw new LaterRowsNeeded(source);
        }
    }

    /** Returns where a sequence stood before this window. */
    public List<Highest> earlier(Sequence sequence) {
        return earlier.getOrDefault(sequence, List.of());
    }

    public void advance(Sequence sequence, List<Highest> highest) {
        current.keySet().removeIf(other -> other.measure().equals(sequence.measure()));
        current.put(sequence, highest);
    }

    /** Returns where every sequence stands after this window. */
    public Map<Sequence, List<Highest>> sequences() {
        return current;
    }
}
