package dq.measure.accuracy;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a comparison found, as relations. Each row has a source id {@code sid} and a target id {@code tid}. A missing row
 * has no {@code tid}, and an extra row has no {@code sid}.
 *
 * @param bad the rows that do not match, with flags {@code d0, d1, …} that mark the compared columns that differ
 * @param others for each further metric that the rule has, the rows that add their {@code n} to it. Those of
 *     {@link #UNKNOWN} have the flags too
 * @param rest the part of each table that holds the rows of {@code bad}, or null if they may be anywhere
 */
record Findings(String bad, Map<String, String> others, IdenticalRows.@Nullable Rest rest) {
    static final String UNKNOWN = "unknown";
    static final String IN_FLIGHT = "inFlight";
    static final String REORDERED = "reordered";

    static final String CHANGED = "sid IS NOT NULL AND tid IS NOT NULL";
    static final String MISSING = "tid IS NULL";
    static final String EXTRA = "sid IS NULL";

    Findings(String bad, Map<String, String> others) {
        this(bad, others, null);
    }

    /** Returns these findings with other bad rows, and with one more metric. */
    Findings with(String stillBad, String metric, String rows) {
        Map<String, String> more = new LinkedHashMap<>(others);
        more.put(metric, rows);
        return new Findings(stillBad, more);
    }
}
