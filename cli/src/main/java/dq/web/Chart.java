package dq.web;

import java.util.List;

/**
 * A chart of one metric over time, with the thresholds that the rule file currently sets for it.
 *
 * @param by the columns of the groups, if the chart has a line for each group, and otherwise ""
 * @param limits each threshold in words
 * @param data JSON for {@code charts.js}
 */
record Chart(
        String owner, String metric, String by, String latest, List<Line> groups, List<Limit> limits, String data) {
    record Line(String label, String colour) {}

    record Limit(String status, String words) {}
}
