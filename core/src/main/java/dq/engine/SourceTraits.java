package dq.engine;

/**
 * What a measure can know about a source before it is read.
 *
 * @param changeEvents whether it is a topic with an {@code envelope}
 * @param latestPerKey whether only each Kafka key's last record is a row
 * @param filtered whether it has a {@code where}
 * @param prepared whether SQL reshapes its rows before any measure sees them
 * @param rowByRow whether that SQL and the {@code where} are known to depend neither on other rows nor on the clock
 * @param namesOperation whether that SQL, or the {@code where}, names {@code _op}
 * @param timedByColumn whether a stream takes its records' time from a column
 */
public record SourceTraits(
        boolean topic,
        boolean changeEvents,
        boolean latestPerKey,
        boolean filtered,
        boolean prepared,
        boolean rowByRow,
        boolean namesOperation,
        boolean timedByColumn) {
    /** The traits of a plain file or table. */
    public static final SourceTraits PLAIN = new SourceTraits(false, false, false, false, false, true, false, false);

    /** Returns whether each change event is a row of its own. */
    public boolean isChangeLog() {
        return changeEvents && !latestPerKey;
    }
}
