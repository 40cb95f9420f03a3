package dq.griffin.output;

import dq.Plugins;
import dq.griffin.config.GriffinSink;
import dq.result.Metric;
import dq.result.MetricJson;
import dq.result.Metrics;
import dq.sink.DocumentIndex;
import dq.sink.DocumentStore;
import dq.sink.ResultEnvelope;
import dq.sink.Sink;
import dq.sink.SinkConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Converts a job's results into Griffin's metrics documents and folders.
 *
 * @param timestamp the fixed {@code tmst} that the job sets, or null if it sets none
 */
public record OutputLayout(
        List<OutputFolder> outputFolders, @Nullable Long timestamp) {
    /**
     * One output folder of one result.
     *
     * @param metrics the JSON of the metrics document, or null if there is none
     */
    record RenderedFolder(
            OutputFolder outputFolder,
            OutputFolder.Stamp stamp,
            @Nullable String metrics) {}

    long tmst(ResultEnvelope envelope) {
        return timestamp == null ? envelope.epoch() : timestamp;
    }

    /**
     * Returns a page for each output folder whose measures ran without error. Each is stamped a millisecond later than
     * the one before, so that their paths differ.
     */
    List<RenderedFolder> pages(ResultEnvelope envelope) {
        ResultMetrics resultMetrics = new ResultMetrics(envelope.json());
        List<RenderedFolder> pages = new ArrayList<>();
        for (int i = 0; i < outputFolders.size(); i++) {
            OutputFolder outputFolder = outputFolders.get(i);
            if (resultMetrics.has(outputFolder.measures())) {
                OutputFolder.Stamp stamp =
                        new OutputFolder.Stamp(envelope.job(), tmst(envelope) + i, "dq-" + envelope.epoch());
                OutputFolder.Document document = outputFolder.document();
                pages.add(new RenderedFolder(
                        outputFolder,
                        stamp,
                        document == null ? null : MetricJson.text(document.of(resultMetrics, stamp))));
            }
        }
        return pages;
    }

    public SinkConfig sink(GriffinSink griffinSink, Consumer<String> console) {
        if (griffinSink instanceof GriffinSink.Folder folder) {
            return SinkConfig.ofRecords(() -> new GriffinFolderWriter(folder, this));
        }
        if (griffinSink instanceof GriffinSink.Index index) {
            return SinkConfig.ofResults(() -> {
                DocumentIndex documents = new DocumentIndex(index.address(), index.type());
                return new Documents(this, (stamp, json) -> documents.put(stamp.job() + "-" + stamp.tmst(), json));
            });
        }
        if (griffinSink instanceof GriffinSink.Collection collection) {
            BiConsumer<OutputFolder.Stamp, String> upsert = (stamp, json) -> Plugins.find(
                            DocumentStore.class, collection.address().plugin())
                    .upsert(
                            collection.address(),
                            new Metrics()
                                    .put("metricName", Metric.of(stamp.job()))
                                    .put("timestamp", stamp.tmst()),
                            new Metrics().put("value", MetricJson.read(json)));
            return new SinkConfig(false, kafka -> new Documents(this, upsert), collection.address());
        }
        return SinkConfig.ofResults(() -> new Documents(
                this, (stamp, json) -> console.accept(stamp.job() + " [" + stamp.tmst() + "] metrics:\n" + json)));
    }

    /** A sink that receives only the metrics documents, and no records. */
    private record Documents(OutputLayout layout, BiConsumer<OutputFolder.Stamp, String> taker) implements Sink {
        @Override
        public void send(ResultEnvelope envelope) {
            for (RenderedFolder page : layout.pages(envelope)) {
                if (page.metrics() != null) {
                    taker.accept(page.stamp(), page.metrics());
                }
            }
        }

        @Override
        public void close() {
            // There is nothing to close.
        }
    }
}
