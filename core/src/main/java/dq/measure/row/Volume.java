package dq.measure.row;

import dq.Words;
import dq.config.MetricNames;
import dq.engine.Projection;
import dq.engine.Table;
import dq.measure.BoundMeasure;
import dq.measure.Group;
import dq.measure.Grouping;
import dq.measure.Measure;
import dq.measure.MeasureContext;
import dq.measure.SharedScan;
import dq.result.Metrics;
import dq.result.Summary;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Counts the rows. */
public final class Volume implements Measure {
    @Override
    public MetricNames metricNames() {
        return MetricNames.of("total");
    }

    @Override
    public void select(Projection source, Function<String, Projection> others) {}

    /** The count is worth seeing without a threshold, and an empty source still fails. */
    @Override
    public boolean describesOnly() {
        return true;
    }

    @Override
    public BoundMeasure bind(Table table, Grouping by, MeasureContext context) {
        return new BoundMeasure() {
            @Override
            public Supplier<Map<Group, Metrics>> plan(Grouping grouping) {
                SharedScan scan = context.scan(table, grouping);
                int total = scan.count();
                return () -> scan.read((group, row) -> new Metrics().put("total", row.count(total)));
            }

            @Override
            public Summary summary(Metrics metrics) {
                return Summary.of(Words.count(metrics.count("total"), "row"));
            }

            @Override
            public boolean yieldsRecords() {
                return false;
            }
        };
    }
}
