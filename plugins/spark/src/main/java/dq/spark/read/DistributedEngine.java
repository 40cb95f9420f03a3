package dq.spark.read;

import dq.engine.Engine;
import dq.engine.Row;
import dq.sql.InferredTypes;
import dq.sql.Translator;
import java.io.Serializable;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * An engine whose own machines read the sources. Each reads {@link SplitTask}s by the code that the embedded engine reads
 * with, so both see the same values. Calls block, and throw what a slice or an errand has thrown.
 */
public interface DistributedEngine extends Engine {
    /** Work with a small answer. */
    interface Task<T extends Serializable> extends Serializable {
        T run();
    }

    /** Work on the rows that one worker has of an answer, of which there is at least one. */
    interface Assignment extends Serializable {
        String take(Iterator<Row> rows);
    }

    /** The parts of some slices, kept where they were read. */
    interface Stage {
        /** One for each slice, in order. */
        List<SplitMessage.Summary> summaries();

        /**
         * Makes a table of the malformed records, with the columns {@code id}, {@code text} and {@code cause}.
         *
         * @param shifts for each slice, what to add to its ids
         */
        String rejects(List<Long> shifts);

        /**
         * Makes a table of the blocks, and returns its name. Dropping it frees the parts.
         *
         * @param placements one for each slice
         */
        String table(Map<String, EncodedRowBatch.Kind> columns, List<EncodedRowBatch.Placement> placements);
    }

    /** Makes what runs the rules' own SQL in one batch or window. */
    Translator translator(Instant now, InferredTypes types, Consumer<String> warnings);

    /** How many tasks can run at once. */
    int cores();

    /** The most bytes that a slice should have. */
    long sliceBytes();

    /** Runs the errands side by side, and returns their answers in order. */
    <T extends Serializable> List<T> run(List<? extends Task<T>> errands);

    /** Reads the slices, in that many tasks. */
    Stage stage(List<SplitTask> splitTasks, int tasks);

    /** Runs a query whose rows stay with the workers, and returns what the work gave for each share, in the rows' order. */
    List<String> overShares(String sql, Assignment work);
}
