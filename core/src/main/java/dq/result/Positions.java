package dq.result;

import java.io.Serializable;

/** Maps a table's row ids back to positions in the source. It is serializable so that it can be sent to a worker. */
public interface Positions extends Serializable {
    Position of(long id);

    /** Returns the mapping for a table whose row ids count from 1 in the order in which the rows were read. */
    static Positions inTable(String name) {
        return id -> new Position.InTable(name, id);
    }
}
