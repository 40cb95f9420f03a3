package dq.source;

import dq.decode.Change;
import dq.decode.ConnectJson;
import dq.decode.Envelope;
import dq.decode.Unreadable;
import dq.decode.Values;
import dq.rule.Section;
import dq.spi.FileFormat;
import dq.spi.RowWriter;
import dq.spi.ScanRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** JSON lines, a JSON array of objects, or indented objects. With {@code envelope}, each is a change event. */
final class JsonFormat implements FileFormat {
    @Override
    public String name() {
        return "json";
    }

    @Override
    public List<String> extensions() {
        return List.of("json", "jsonl", "ndjson");
    }

    @Override
    public List<String> keys() {
        return List.of(Envelope.KEY);
    }

    @Override
    public ReaderFactory configure(Section keys) {
        return new Factory(Envelope.read(keys));
    }

    private record Factory(@Nullable Envelope envelope) implements ReaderFactory {
        @Override
        public Reader open(ScanRequest request, RowWriter rows) {
            Values json = new Values();
            return file -> {
                RecordReader records =
                        file.isPart() ? RecordReader.ofLines(file.stream()) : RecordReader.ofJson(file.stream());
                while (records.next()) {
                    String fault = records.fault();
                    if (fault != null) {
                        rows.malformed(records.text(), fault);
                    } else if (envelope == null) {
                        rows.json(records.bytes(), records.start(), records.end());
                    } else {
                        unwrap(envelope, records, json, request, rows);
                    }
                }
            };
        }

        private static void unwrap(
                Envelope envelope, RecordReader record, Values json, ScanRequest request, RowWriter rows) {
            try {
                Change change = envelope.unwrap(
                        ConnectJson.read(Arrays.copyOfRange(record.bytes(), record.start(), record.end()), 0), json);
                if (change.effect() != Change.Effect.ADDS) {
                    request.warn(
                            "a file has no keys, so an update is one more row and a delete removes none; read the topic for the table's state");
                }
                byte[] row = change.row();
                if (row == null) {
                    rows.tombstone();
                } else {
                    rows.json(row, 0, row.length);
                }
            } catch (Unreadable e) {
                rows.malformed(record.text(), String.valueOf(e.getMessage()));
            }
        }

        @Override
        public boolean isSplittable(InputStream start) throws IOException {
            return envelope == null && RecordReader.ofJson(start) instanceof LineReader;
        }
    }
}
