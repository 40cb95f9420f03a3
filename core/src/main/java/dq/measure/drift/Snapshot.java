package dq.measure.drift;

import dq.result.Metric;
import dq.result.Metrics;
import dq.result.mask.Mask;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What the history keeps of one run, or of one group in it.
 *
 * @param content a hash of all rows, in whatever order
 */
record Snapshot(long rows, String content, Map<String, ColumnSummary> columns) {
    static final Snapshot EMPTY = new Snapshot(0, "", Map.of());

    Optional<ColumnSummary> column(String name) {
        return Optional.ofNullable(columns.get(name));
    }

    Snapshot masked(Mask mask) {
        Map<String, ColumnSummary> masked = new LinkedHashMap<>(columns);
        masked.replaceAll((name, column) -> mask.covers(name) ? column.masked(mask.digest()) : column);
        return new Snapshot(rows, content, masked);
    }

    Metrics json() {
        Metrics all = new Metrics();
        columns.forEach((name, column) -> all.put(name, column.json()));
        return new Metrics()
                .put("rows", rows)
                .put("content", Metric.of(content))
                .put("columns", all);
    }

    static Snapshot read(Metrics json) {
        Map<String, ColumnSummary> columns = new LinkedHashMap<>();
        Metrics all = json.nested("columns");
        all.entries().keySet().forEach(name -> columns.put(name, ColumnSummary.read(all.nested(name))));
        return new Snapshot(json.count("rows"), json.text("content").orElse(""), columns);
    }
}
