package dq.result;

import java.io.Serializable;

/** The way from a table's row ids back to positions. It can travel to a worker. */
public interface Positions extends Serializable {
    Position of(long id);

    /** For rows that are numbered from 1 as a table gives them. */
    static Positions inTable(String name) {
        return id -> new Position.InTable(name, id);
    }
}
