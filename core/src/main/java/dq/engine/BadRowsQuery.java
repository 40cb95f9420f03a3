package dq.engine;

import dq.result.BadRecord;
import java.io.Serializable;
import java.util.function.Consumer;

/** A query whose rows are bad records, in order. */
public record BadRowsQuery(String sql, Reader reader) {
    /** Converts a row to a bad record. It may run on one of the engine's workers. */
    public interface Reader extends Serializable {
        BadRecord read(Row row);
    }

    /** A writer that can have the engine's workers write the bad records, so they need not be sent to the driver. */
    public interface Delegating {
        void addAll(BadRowsQuery rows);
    }

    /** Runs the query and passes its records to the consumer. */
    public void copy(Engine engine, Consumer<BadRecord> records) {
        if (records instanceof Delegating writer) {
            writer.addAll(this);
        } else {
            engine.query(sql, row -> records.accept(reader.read(row)));
        }
    }
}
