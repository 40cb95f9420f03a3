package dq.griffin.output;

import dq.griffin.config.GriffinSink;
import dq.result.MetricJson;
import dq.sink.DocumentIndex;
import dq.sink.ResultEnvelope;
import dq.sink.Sink;
import dq.sink.SinkConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How a job's results become Griffin's documents and folders.
 *
 * @param timestamp the {@code tmst} that the job fixes, if it does
 */
public record OutputLayout(
        List<OutputFolder> outputFolders, @Nullable Long timestamp) {
    /**
     * A sheet of one result.
     *
     * @param metrics the document's JSON, if there is one
     */
    record Page(
            OutputFolder outputFolder,
            OutputFolder.Stamp stamp,
            @Nullable String metrics) {}

    long tmst(ResultEnvelope envelope) {
        return timestamp == null ? envelope.epoch() : timestamp;
    }

    /** Each sheet is a millisecond later than the last, so that it has a folder of its own. One in error is left out. */
    List<Page> pages(ResultEnvelope envelope) {
        ResultMetrics resultMetrics = new ResultMetrics(envelope.json());
        List<Page> pages = new ArrayList<>();
        for (int i = 0; i < outputFolders.size(); i++) {
            OutputFolder outputFolder = outputFolders.get(i);
            if (resultMetrics.has(outputFolder.measures())) {
                OutputFolder.Stamp stamp =
                        new OutputFolder.Stamp(envelope.job(), tmst(envelope) + i, "dq-" + envelope.epoch());
                OutputFolder.Document document = outputFolder.document();
                pages.add(new Page(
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
        return SinkConfig.ofResults(() -> new Documents(
                this, (stamp, json) -> console.accept(stamp.job() + " [" + stamp.tmst() + "] metrics:\n" + json)));
    }

    /** A sink that takes the documents alone. */
    private record Documents(OutputLayout layout, BiConsumer<OutputFolder.Stamp, String> taker) implements Sink {
        @Override
        public void send(ResultEnvelope envelope) {
            for (Page page : layout.pages(envelope)) {
                if (page.metrics() != null) {
                    taker.accept(page.stamp(), page.metrics());
                }
            }
        }

        @Override
        public void close() {
            // It holds nothing open.
        }
    }
}
