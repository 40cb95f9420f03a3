package dq.run;

import dq.engine.Engine;
import dq.result.Result;
import dq.sql.Catalog;

/** A callback that queries a batch's tables after the measures have run and before the tables are dropped. */
public interface TableInspector {
    TableInspector NONE = (engine, tables, result) -> {};

    void inspect(Engine engine, Catalog tables, Result result);

    /** Returns whether it reads the rows' whole records, which then cannot be left in their files. */
    default boolean readsRecords() {
        return false;
    }
}
