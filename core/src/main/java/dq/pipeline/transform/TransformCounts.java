package dq.pipeline.transform;

import dq.Words;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Counts what a transform did with the records that it read. Not thread-safe. */
public final class TransformCounts {
    /** The prefix of every {@link #note}, which includes the version of the format. */
    private static final String NOTE = "dq-counts-1 ";

    private final long[] countsByAction = new long[FaultInjector.Action.values().length];
    private long written;
    private long duplicated;
    private long tombstones;

    public TransformCounts() {}

    /** Parses a {@link #note} of the given run. All counts are zero if the text is anything else. */
    public static TransformCounts of(String run, String note) {
        TransformCounts transformCounts = new TransformCounts();
        if (isNoteOf(run, note)) {
            long[] counts = Stream.of(
                            note.substring((NOTE + run + " ").length()).split(" ", -1))
                    .mapToLong(Long::parseLong)
                    .toArray();
            transformCounts.written = counts[0];
            transformCounts.duplicated = counts[1];
            transformCounts.tombstones = counts[2];
            Arrays.setAll(transformCounts.countsByAction, fate -> counts[3 + fate]);
        }
        return transformCounts;
    }

    /** Encodes the counts as a note to commit with an offset, so that they survive a worker as its output does. */
    public String note(String run) {
        return LongStream.concat(LongStream.of(written, duplicated, tombstones), LongStream.of(countsByAction))
                .mapToObj(Long::toString)
                .collect(Collectors.joining(" ", NOTE + run + " ", ""));
    }

    public static boolean isNoteOf(String run, String text) {
        return text.startsWith(NOTE + run + " ");
    }

    static boolean isNote(String text) {
        return text.startsWith(NOTE);
    }

    public void add(TransformCounts other) {
        written += other.written;
        duplicated += other.duplicated;
        tombstones += other.tombstones;
        Arrays.setAll(countsByAction, fate -> countsByAction[fate] + other.countsByAction[fate]);
    }

    @SuppressWarnings("EnumOrdinal") // A map of boxed counts would cost more than copying the record.
    void add(FaultInjector.Outcome outcome) {
        countsByAction[outcome.action().ordinal()]++;
        written += outcome.copies();
        duplicated += outcome.copies() > 1 ? 1 : 0;
    }

    void addTombstone(int copies) {
        tombstones++;
        written += copies;
    }

    @SuppressWarnings("EnumOrdinal")
    public long count(FaultInjector.Action action) {
        return countsByAction[action.ordinal()];
    }

    public long changed() {
        return count(FaultInjector.Action.CHANGED);
    }

    public long written() {
        return written;
    }

    /** Returns all the counts on one line. */
    @Override
    public String toString() {
        long without = count(FaultInjector.Action.WITHOUT_FIELD);
        return String.join(
                        " · ",
                        Words.number(LongStream.of(countsByAction).sum() + tombstones) + " read",
                        Words.number(written) + " written",
                        Words.number(changed()) + " changed",
                        Words.number(count(FaultInjector.Action.DROPPED)) + " dropped",
                        Words.number(duplicated) + " duplicated",
                        Words.number(count(FaultInjector.Action.FILTERED)) + " filtered out",
                        Words.number(count(FaultInjector.Action.UNREADABLE)) + " unreadable")
                + (tombstones == 0 ? "" : " · " + Words.count(tombstones, "tombstone"))
                + (without == 0 ? "" : " · " + Words.number(without) + " without the field");
    }
}
