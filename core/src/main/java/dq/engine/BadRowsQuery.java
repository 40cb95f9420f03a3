package dq.engine;

import dq.result.BadRecord;
import java.io.Serializable;
import java.util.function.Consumer;

/** A query whose rows are bad records, in order. */
public record BadRowsQuery(String sql, Reader reader) {
    /** Makes a row's record, perhaps on a worker. */
    public interface Reader extends Serializable {
        BadRecord read(Row row);
    }

    /** A writer of bad records that can have the engine's workers write them, so that they need not come here. */
    public interface Delegating {
        void addAll(BadRowsQuery rows);
    }

    /** Runs the query, and hands over its records. */
    public void copy(Engine engine, Consumer<BadRecord> records) {
        if (records instanceof Delegating writer) {
            writer.addAll(this);
        } else {
            engine.query(sql, row -> records.accept(reader.read(row)));
        }
    }
}
