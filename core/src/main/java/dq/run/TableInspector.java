package dq.run;

import dq.engine.Engine;
import dq.result.Result;
import dq.sql.Catalog;

/** A callback that queries a batch's tables after the measures have run and before the tables are dropped. */
public interface TableInspector {
    TableInspector NONE = (engine, tables, result) -> {};

    void inspect(Engine engine, Catalog tables, Result result);
}
