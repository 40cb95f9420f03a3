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
 * An engine whose executors read the sources. They run {@link SplitTask}s with the embedded engine's readers, so both
 * engines see the same values. Calls block, and rethrow any exception that a task throws.
 */
public interface DistributedEngine extends Engine {
    /** Work that runs on an executor and returns a small result. */
    interface Task<T extends Serializable> extends Serializable {
        T run();
    }

    /** Work that an executor does on one partition of a query's result. The partition has at least one row. */
    interface PartitionTask extends Serializable {
        String take(Iterator<Row> rows);
    }

    /** The output of reading some splits, kept on the executors that read them. */
    interface Stage {
        /** Returns one summary per split, in order. */
        List<SplitMessage.Summary> summaries();

        /**
         * Creates a table of the malformed records, with the columns {@code id}, {@code text} and {@code cause}.
         *
         * @param shifts for each split, the amount to add to its ids
         */
        String rejects(List<Long> shifts);

        /**
         * Creates a table of the rows and returns its name. Dropping the table frees the splits' output.
         *
         * @param placements one per split
         */
        String table(Map<String, EncodedRowBatch.Kind> columns, List<EncodedRowBatch.Placement> placements);
    }

    /** Creates the translator that runs the rules' own SQL for one batch or window. */
    Translator translator(Instant now, InferredTypes types, Consumer<String> warnings);

    /** Returns how many tasks can run at once. */
    int cores();

    /** Returns the maximum size of a split in bytes. */
    long maxSplitBytes();

    /** Runs the tasks in parallel and returns their results in order. */
    <T extends Serializable> List<T> run(List<? extends Task<T>> tasks);

    /** Reads the splits on the executors, divided among the given number of tasks. */
    Stage stage(List<SplitTask> splitTasks, int tasks);

    /** Runs a query, applies the work to each partition on its executor, and returns the results in row order. */
    List<String> mapPartitions(String sql, PartitionTask work);
}
