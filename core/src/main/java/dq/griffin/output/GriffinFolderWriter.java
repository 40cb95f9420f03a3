package dq.griffin.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.RunException;
import dq.griffin.config.GriffinSink;
import dq.griffin.dsl.SparkSql;
import dq.io.FolderStore;
import dq.result.BadRecord;
import dq.result.Metric;
import dq.result.MetricJson;
import dq.result.Metrics;
import dq.sink.BadRecordFiles;
import dq.sink.FileNames;
import dq.sink.ResultEnvelope;
import dq.sink.Sink;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the folder {@code <job>/<tmst>/} as Griffin's HDFS sink does: first {@code _START}, then the records and
 * {@code _METRICS}, and last {@code _FINISH}.
 */
final class GriffinFolderWriter implements Sink {
    private final GriffinSink.Folder griffinSink;
    private final OutputLayout layout;
    private @Nullable FolderStore opened;

    GriffinFolderWriter(GriffinSink.Folder griffinSink, OutputLayout layout) {
        this.griffinSink = griffinSink;
        this.layout = layout;
    }

    private FolderStore store() {
        if (opened == null) {
            opened = FolderStore.open(griffinSink.address());
        }
        return opened;
    }

    @Override
    public void send(ResultEnvelope envelope) {
        List<OutputLayout.RenderedFolder> pages = layout.pages(envelope);
        pages.forEach(page -> begin(page.stamp()));
        // Griffin's layout has no place for malformed or late records, so copy their files to avoid losing them.
        envelope.badRecords().forEach((name, file) -> {
            if (name.matches(".*\\.(" + BadRecord.MALFORMED + "|" + BadRecord.LATE + ")\\.jsonl")) {
                store().write(folder(envelope.job(), layout.tmst(envelope)) + name, out -> Files.copy(file, out));
            }
        });
        pages.forEach(page -> finish(page, envelope));
    }

    private static String folder(String job, long tmst) {
        return FileNames.of(job) + "/" + tmst + "/";
    }

    /** Empties the folder, which an earlier run with the same {@code tmst} may have filled, and marks the start. */
    private void begin(OutputFolder.Stamp stamp) {
        String folder = folder(stamp.job(), stamp.tmst());
        store().delete(folder + "_FINISH");
        store().list(folder).forEach(earlier -> store().delete(folder + earlier));
        store().write(folder + "_START", out -> out.write(stamp.applicationId().getBytes(UTF_8)));
    }

    private void finish(OutputLayout.RenderedFolder page, ResultEnvelope envelope) {
        String folder = folder(page.stamp().job(), page.stamp().tmst());
        Set<String> taken = new HashSet<>(Set.of("_START", "_METRICS", "_FINISH"));
        for (OutputFolder.Records records : page.outputFolder().records()) {
            String name = FileNames.of(records.file());
            for (int number = 2; !taken.add(name); number++) {
                name = FileNames.of(records.file()) + "-" + number;
            }
            Path file = envelope.badRecords().get(BadRecordFiles.fileName(records.measure()));
            if (file != null) {
                write(file, folder + name, records, page.stamp().tmst());
            }
        }
        String metrics = page.metrics();
        if (metrics != null) {
            store().write(folder + "_METRICS", out -> out.write((metrics + "\n").getBytes(UTF_8)));
        }
        store().write(folder + "_FINISH", out -> {});
    }

    private void write(Path badRecords, String name, OutputFolder.Records records, long tmst) {
        try (Stream<String> all = Files.lines(badRecords)) {
            Iterator<String> lines = all.map(MetricJson::read)
                    // Griffin does not report target rows that match no source row.
                    .filter(bad -> !Metric.of("extra").equals(bad.entries().get("reason")))
                    .limit(griffinSink.maxLines())
                    .map(bad -> line(records.shape().apply(bad.nested("record")), tmst))
                    .iterator();
            for (int part = 0; lines.hasNext(); part++) {
                store().write(part == 0 ? name : name + "." + part, out -> {
                    OutputStream buffered = new BufferedOutputStream(out);
                    for (long written = 0; written < griffinSink.linesPerFile() && lines.hasNext(); written++) {
                        buffered.write(lines.next().getBytes(UTF_8));
                    }
                    buffered.flush();
                });
            }
        } catch (IOException e) {
            throw RunException.of("read " + badRecords, e);
        }
    }

    private static String line(Metrics record, long tmst) {
        Metrics shown = new Metrics();
        record.entries().forEach((column, value) -> {
            if (!column.startsWith(SparkSql.HELPER) && !value.equals(Metric.UNDEFINED)) {
                shown.put(column, value);
            }
        });
        return MetricJson.text(shown.put(SparkSql.TMST, tmst)) + "\n";
    }

    @Override
    public void close() {
        if (opened != null) {
            opened.close();
        }
    }
}
