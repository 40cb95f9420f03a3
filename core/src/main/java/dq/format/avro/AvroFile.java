package dq.format.avro;

import static java.util.Objects.requireNonNull;

import dq.Words;
import dq.spi.RowWriter;
import dq.value.StoredColumn;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableFileInput;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/** Reads an Avro container file. */
public final class AvroFile {
    private AvroFile() {}

    public static void read(Path file, RowWriter rows) throws IOException {
        try (SeekableFileInput in = new SeekableFileInput(file.toFile());
                DataFileReader<@Nullable Object[]> records = new DataFileReader<>(in, new RowReader())) {
            Schema schema = records.getSchema();
            List<Integer> needed = rows.declare(AvroValues.columns(schema).stream()
                    .map(name -> new StoredColumn(name, AvroValues.storedType(schema, name)))
                    .toList());
            @Nullable Object[] values = new Object[needed.size()];
            while (records.hasNext()) {
                @Nullable Object[] record = records.next();
                Arrays.setAll(values, i -> record[needed.get(i)]);
                rows.row(values);
            }
            // The library mistakes a truncated block, or a block without records, for the end of the file.
            if (records.previousSync() != in.length()) {
                throw new IOException("it is cut short or damaged at byte " + Words.number(records.previousSync()));
            }
        } catch (AvroRuntimeException
                | IndexOutOfBoundsException
                | NoSuchElementException
                | UnsupportedOperationException
                | EOFException e) {
            throw new IOException(
                    "it is cut short or damaged" + (e.getMessage() == null ? "" : ": " + e.getMessage()), e);
        }
    }

    private static final class RowReader implements DatumReader<@Nullable Object[]> {
        private @Nullable Schema schema;

        @Override
        public void setSchema(Schema written) {
            schema = written;
        }

        @Override
        public @Nullable Object[] read(@Nullable Object[] reuse, Decoder in) throws IOException {
            return AvroValues.row(requireNonNull(schema), in);
        }
    }
}
