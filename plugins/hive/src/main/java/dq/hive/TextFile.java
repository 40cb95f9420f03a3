package dq.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.RunException;
import dq.Words;
import dq.spi.FileFormat;
import dq.spi.RowWriter;
import dq.spi.ScanRequest;
import dq.value.StoredColumn;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.JsonSerDe;
import org.apache.hadoop.hive.serde2.OpenCSVSerde;
import org.apache.hadoop.hive.serde2.RegexSerDe;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.util.LineReader;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Reads a text table's files with Hive's own SerDe, so the rows are the same as a Hive query would see. */
final class TextFile implements FileFormat.ReaderFactory {
    private static final CompressionCodecFactory CODECS = new CompressionCodecFactory(new Configuration(false));

    private final String table;
    private final List<StoredColumn> columns;
    private final Properties properties;
    private final Class<? extends AbstractSerDe> kind;

    /** The SerDe and line counts for one file. Each file creates its own, as a SerDe cannot be sent to a worker. */
    private record Layout(AbstractSerDe serDe, StructObjectInspector inspector, int headers, int footers) {}

    TextFile(StorageFolder storage) {
        table = storage.address().toString();
        columns = storage.table().getSd().getCols().stream()
                .map(StorageFolder::column)
                .toList();
        properties = storage.properties();
        String name = String.valueOf(storage.descriptor().getSerdeInfo().getSerializationLib());
        kind = switch (name) {
            case "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe" -> LazySimpleSerDe.class;
            case "org.apache.hadoop.hive.serde2.OpenCSVSerde" -> OpenCSVSerde.class;
            case "org.apache.hadoop.hive.serde2.JsonSerDe", "org.apache.hive.hcatalog.data.JsonSerDe" ->
                JsonSerDe.class;
            case "org.apache.hadoop.hive.serde2.RegexSerDe" -> RegexSerDe.class;
            default -> throw storage.unsupported(name);
        };
        // Report invalid properties even if the table has no files.
        layout();
    }

    private Layout layout() {
        AbstractSerDe serDe = ReflectionUtils.newInstance(kind, null);
        try {
            serDe.initialize(null, properties, null);
            return new Layout(
                    serDe,
                    (StructObjectInspector) serDe.getObjectInspector(),
                    Integer.parseInt(properties.getProperty("skip.header.line.count", "0")),
                    Integer.parseInt(properties.getProperty("skip.footer.line.count", "0")));
        } catch (SerDeException | IllegalArgumentException e) {
            throw new RunException("Cannot read " + table + ": its properties are wrong: " + Words.reason(e), e);
        }
    }

    @Override
    public FileFormat.Reader open(ScanRequest request, RowWriter rows) {
        return file -> read(file.name(), file.stream(), rows);
    }

    private void read(String name, InputStream bytes, RowWriter rows) throws IOException {
        // Gzip and zstd files arrive already decompressed.
        CompressionCodec codec = name.matches("(?s).*\\.(gz|zst)")
                ? null
                : CODECS.getCodec(new org.apache.hadoop.fs.Path(null, null, "/" + name));
        String end = properties.getProperty("textinputformat.record.delimiter");
        Layout layout = layout();
        List<Integer> needed = rows.declare(columns);
        Deque<Text> held = new ArrayDeque<>();
        try (LineReader lines = new LineReader(
                codec == null ? bytes : codec.createInputStream(bytes), end == null ? null : end.getBytes(UTF_8))) {
            long number = 0;
            for (Text line = new Text(); lines.readLine(line) > 0; line = new Text()) {
                if (number++ >= layout.headers()) {
                    held.add(number == 1 ? withoutByteOrderMark(line) : line);
                }
                if (held.size() > layout.footers()) {
                    add(layout, held.remove(), needed, rows);
                }
            }
        }
    }

    private static Text withoutByteOrderMark(Text line) {
        return new String(line.getBytes(), 0, Math.min(3, line.getLength()), UTF_8).equals("\uFEFF")
                ? new Text(Arrays.copyOfRange(line.getBytes(), 3, line.getLength()))
                : line;
    }

    /** Adds a line as a row. A column that was added after the partition was written is null. */
    private static void add(Layout layout, Text line, List<Integer> needed, RowWriter rows) {
        StructObjectInspector inspector = layout.inspector();
        List<? extends StructField> fields = inspector.getAllStructFieldRefs();
        @Nullable Object[] values = new Object[needed.size()];
        try {
            Object row = layout.serDe().deserialize(line);
            for (int i = 0; i < values.length && needed.get(i) < fields.size(); i++) {
                StructField field = fields.get(needed.get(i));
                values[i] = HiveValues.plain(inspector.getStructFieldData(row, field), field.getFieldObjectInspector());
            }
        } catch (SerDeException e) {
            rows.malformed(line.toString(), "no row for Hive: " + Words.reason(e));
            return;
        } catch (CharacterCodingException e) {
            rows.malformed(line.toString(), "not UTF-8; the table's serialization.encoding names another encoding");
            return;
        }
        rows.row(values);
    }
}
