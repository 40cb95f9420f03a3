package dq.web;

import java.util.List;

/**
 * A chart of one metric over time, with the thresholds that the rule file currently sets for it.
 *
 * @param limits each threshold in words
 * @param data JSON for {@code charts.js}
 */
record Chart(String owner, String metric, String latest, List<Limit> limits, String data) {
    record Limit(String status, String words) {}
}
