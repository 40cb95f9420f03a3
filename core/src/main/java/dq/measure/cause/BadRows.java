package dq.measure.cause;

import dq.engine.Table;
import dq.result.Cause;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The bad rows of one table, divided by their faults.
 *
 * @param relation has one row for each bad row, with its {@link Table#ID} and the columns that the faults' conditions read
 */
public record BadRows(Table table, String relation, List<Fault> faults) {
    /**
     * One fault to count and to place.
     *
     * @param condition SQL over the relation for the rows that have the fault
     * @param hidden SQL for the rows that cannot show the fault, such as missing rows for a changed value
     * @param tautologies the paths of the columns that would only restate the fault, and so cannot say where it is
     * @param couldStrike whether the fault could show in a row that has this value in the cause's column
     * @param lift how many times more common the fault must be in some rows than in the others, for those to be named
     */
    public record Fault(
            Cause cause,
            String condition,
            String hidden,
            Set<String> tautologies,
            Predicate<@Nullable String> couldStrike,
            int lift) {
        static final int USUAL_LIFT = 3;

        public Fault(Cause cause, String condition, Set<String> tautologies) {
            this(cause, condition, "false", tautologies, value -> true, USUAL_LIFT);
        }

        /** Returns the one fault that all bad rows of a measure have. */
        public static Fault ofAll(String reason, Set<String> tautologies) {
            return new Fault(Cause.of(reason, null, ""), "true", tautologies);
        }

        public Fault withLift(int least) {
            return new Fault(cause, condition, hidden, tautologies, couldStrike, least);
        }
    }
}
