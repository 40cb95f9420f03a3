package dq.result;

import java.time.Instant;

/** A range of record times, in epoch milliseconds. */
public record Window(long start, long endExclusive) {
    @Override
    public String toString() {
        return Instant.ofEpochMilli(start) + " to " + Instant.ofEpochMilli(endExclusive);
    }
}
