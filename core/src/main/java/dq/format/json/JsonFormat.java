package dq.format.json;

import dq.config.Key;
import dq.config.Section;
import dq.format.debezium.ChangeDecoder;
import dq.format.debezium.ChangeEvent;
import dq.format.debezium.ConnectJson;
import dq.format.debezium.Envelope;
import dq.io.LineReader;
import dq.io.RecordReader;
import dq.spi.FileFormat;
import dq.spi.RowWriter;
import dq.spi.ScanRequest;
import dq.value.JsonRowEncoder;
import dq.value.MalformedRecordException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** JSON lines, a JSON array of objects, or indented objects. With {@code envelope}, each is a change event. */
public final class JsonFormat implements FileFormat {
    @Override
    public String name() {
        return "json";
    }

    @Override
    public List<String> extensions() {
        return List.of("json", "jsonl", "ndjson");
    }

    @Override
    public List<Key> keys() {
        return List.of(Envelope.KEY);
    }

    @Override
    public ReaderFactory configure(Section keys) {
        return new Factory(Envelope.read(keys));
    }

    private record Factory(@Nullable Envelope envelope) implements ReaderFactory {
        @Override
        public Reader open(ScanRequest request, RowWriter rows) {
            JsonRowEncoder json = new JsonRowEncoder();
            ChangeDecoder changes = envelope == null ? null : new ChangeDecoder(envelope, request.columns());
            return file -> {
                RecordReader records =
                        file.isPart() ? RecordReader.ofLines(file.stream()) : ElementReader.orLines(file.stream());
                Supplier<byte[]> line = records::asLine;
                RowWriter.FileRecords inFile =
                        rows.jsonIn(file.local().filter(path -> records instanceof LineReader && changes == null));
                while (records.next()) {
                    rows.verbatim(line);
                    String fault = records.fault();
                    if (fault != null) {
                        rows.malformed(records.text(), fault);
                    } else if (changes == null) {
                        inFile.add(records.bytes(), records.start(), records.end(), records.offset());
                    } else {
                        unwrap(changes, records, json, request, rows);
                    }
                }
            };
        }

        private static void unwrap(
                ChangeDecoder changes, RecordReader record, JsonRowEncoder json, ScanRequest request, RowWriter rows) {
            try {
                ChangeEvent change = changes.decode(
                        ConnectJson.read(Arrays.copyOfRange(record.bytes(), record.start(), record.end()), 0));
                if (change.effect() != ChangeEvent.Effect.ADDS) {
                    request.warn(
                            "a file has no keys, so an update is one more row and a delete removes none; read the topic for the table's state");
                }
                byte[] row = change.row() == null ? null : json.object(change.row());
                if (row == null) {
                    rows.tombstone();
                } else {
                    rows.json(row, 0, row.length);
                }
            } catch (MalformedRecordException e) {
                rows.malformed(record.text(), String.valueOf(e.getMessage()));
            }
        }

        @Override
        public boolean isSplittable(InputStream start) throws IOException {
            return envelope == null && ElementReader.orLines(start) instanceof LineReader;
        }
    }
}
