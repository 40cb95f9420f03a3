package dq.run;

import dq.engine.Engine;
import dq.result.Result;
import dq.sql.Catalog;

/** A closer look at a batch's tables, after the measures have run and before the tables go. */
public interface TableInspector {
    TableInspector NONE = (engine, tables, result) -> {};

    void inspect(Engine engine, Catalog tables, Result result);
}
