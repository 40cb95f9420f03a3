package dq.measure.accuracy;

import dq.engine.Column;
import dq.measure.accuracy.ColumnMapping.Pair;

/** One of the two sources that are compared. */
enum Side {
    SOURCE,
    TARGET;

    Column of(Pair pair) {
        return this == SOURCE ? pair.source() : pair.target();
    }
}
