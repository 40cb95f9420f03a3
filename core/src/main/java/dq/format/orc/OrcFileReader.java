package dq.format.orc;

import dq.spi.RowWriter;
import dq.value.StoredColumn;
import dq.value.StoredType;
import dq.value.ValueText;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.orc.OrcConf;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.TypeDescription;
import org.apache.orc.TypeDescription.Category;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.UnionColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/** Reads the needed columns of an ORC file. */
public final class OrcFileReader {
    private OrcFileReader() {}

    public static void read(Path file, RowWriter rows) throws IOException {
        Configuration settings = new Configuration(false);
        try (RawLocalFileSystem files = new RawLocalFileSystem()) {
            files.initialize(URI.create("file:///"), settings);
            // The last two options keep timestamps out of the machine's zone, and old dates out of the Julian calendar.
            var options = org.apache.orc.OrcFile.readerOptions(settings)
                    .filesystem(files)
                    .maxLength(Files.size(file))
                    .useUTCTimestamp(true)
                    .convertToProlepticGregorian(true);
            try (Reader reader =
                    org.apache.orc.OrcFile.createReader(new org.apache.hadoop.fs.Path(file.toUri()), options)) {
                // Only the Java library has ever written Julian dates. Other writers do not name their calendar.
                OrcConf.PROLEPTIC_GREGORIAN_DEFAULT.setBoolean(
                        settings,
                        reader.getWriterVersion().getWriterImplementation()
                                != org.apache.orc.OrcFile.WriterImplementation.ORC_JAVA);
                read(reader, rows);
            }
        } catch (IllegalArgumentException
                | IndexOutOfBoundsException
                | NegativeArraySizeException
                | BufferUnderflowException e) {
            throw new IOException("it is cut short or damaged", e);
        }
    }

    private static void read(Reader reader, RowWriter rows) throws IOException {
        TypeDescription schema = reader.getSchema();
        boolean struct = schema.getCategory() == Category.STRUCT;
        List<String> names = struct ? schema.getFieldNames() : List.of("value");
        List<TypeDescription> types = struct ? schema.getChildren() : List.of(schema);
        if (names.equals(List.of("operation", "originalTransaction", "bucket", "rowId", "currentTransaction", "row"))) {
            throw new IOException("it holds the changes of a transactional Hive table, not its rows");
        }
        List<Integer> needed = rows.declare(IntStream.range(0, names.size())
                .mapToObj(i -> new StoredColumn(names.get(i), storedType(types.get(i))))
                .toList());
        boolean[] included = new boolean[schema.getMaximumId() + 1];
        included[0] = true;
        needed.forEach(
                i -> Arrays.fill(included, types.get(i).getId(), types.get(i).getMaximumId() + 1, true));
        VectorizedRowBatch batch = schema.createRowBatch();
        @Nullable Object[] values = new Object[needed.size()];
        try (RecordReader records = reader.rows(reader.options().include(included))) {
            while (records.nextBatch(batch)) {
                for (int row = 0; row < batch.size; row++) {
                    for (int i = 0; i < values.length; i++) {
                        values[i] = value(types.get(needed.get(i)), batch.cols[needed.get(i)], row);
                    }
                    rows.row(values);
                }
            }
        }
    }

    /** Parses an ORC or Hive type name, such as {@code array<char(5)>}. */
    public static StoredType storedType(String name) {
        try {
            return storedType(TypeDescription.fromString(name));
        } catch (IllegalArgumentException hivesOwn) {
            return StoredType.Scalar.UNKNOWN;
        }
    }

    private static StoredType storedType(TypeDescription type) {
        List<TypeDescription> parts = type.getChildren();
        return switch (type.getCategory()) {
            case LIST -> new StoredType.ListOf(storedType(parts.get(0)));
            case MAP -> StoredType.map(storedType(parts.get(1)));
            case STRUCT -> {
                Map<String, StoredType> members = new HashMap<>();
                for (int i = 0; i < parts.size(); i++) {
                    members.put(type.getFieldNames().get(i), storedType(parts.get(i)));
                }
                yield StoredType.struct(members);
            }
            default -> StoredType.named(type.getCategory().getName());
        };
    }

    private static @Nullable Object value(TypeDescription type, ColumnVector vector, int place) {
        int row = vector.isRepeating ? 0 : place;
        if (!vector.noNulls && vector.isNull[row]) {
            return null;
        }
        return switch (type.getCategory()) {
            case BOOLEAN -> ((LongColumnVector) vector).vector[row] != 0;
            case BYTE, SHORT, INT, LONG -> ((LongColumnVector) vector).vector[row];
            case DATE -> LocalDate.ofEpochDay(((LongColumnVector) vector).vector[row]);
            case FLOAT -> (float) ((DoubleColumnVector) vector).vector[row];
            case DOUBLE -> ((DoubleColumnVector) vector).vector[row];
            case DECIMAL ->
                decimal(
                        ((DecimalColumnVector) vector)
                                .vector[row]
                                .getHiveDecimal()
                                .bigDecimalValue(),
                        type);
            case CHAR -> ValueText.unpadded(ValueText.of(bytes((BytesColumnVector) vector, row)));
            case STRING, VARCHAR, BINARY -> bytes((BytesColumnVector) vector, row);
            case TIMESTAMP -> LocalDateTime.ofInstant(instant((TimestampColumnVector) vector, row), ZoneOffset.UTC);
            case TIMESTAMP_INSTANT -> instant((TimestampColumnVector) vector, row);
            case LIST -> list(type, (ListColumnVector) vector, row);
            case MAP -> map(type, (MapColumnVector) vector, row);
            case STRUCT -> struct(type, (StructColumnVector) vector, row);
            case UNION -> {
                int tag = ((UnionColumnVector) vector).tags[row];
                yield value(type.getChildren().get(tag), ((UnionColumnVector) vector).fields[tag], row);
            }
        };
    }

    /** Restores the trailing zeros that the library drops. */
    private static BigDecimal decimal(BigDecimal value, TypeDescription type) {
        return value.setScale(Math.max(value.scale(), type.getScale()));
    }

    private static ByteBuffer bytes(BytesColumnVector vector, int row) {
        return vector.length[row] == 0
                ? ByteBuffer.allocate(0)
                : ByteBuffer.wrap(vector.vector[row], vector.start[row], vector.length[row]);
    }

    /**
     * Reads a timestamp. Before 1970, Arrow writes the following second and a negative fraction, which the library has
     * already added to the milliseconds.
     */
    private static Instant instant(TimestampColumnVector vector, int row) {
        int nanos = vector.nanos[row];
        return Instant.ofEpochSecond(Math.floorDiv(vector.time[row] - Math.min(0, nanos / 1_000_000), 1000), nanos);
    }

    private static Object list(TypeDescription type, ListColumnVector vector, int row) {
        List<@Nullable Object> elements = new ArrayList<>();
        for (int i = 0; i < vector.lengths[row]; i++) {
            elements.add(value(type.getChildren().get(0), vector.child, (int) vector.offsets[row] + i));
        }
        return elements;
    }

    private static Object map(TypeDescription type, MapColumnVector vector, int row) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (int i = 0; i < vector.lengths[row]; i++) {
            int at = (int) vector.offsets[row] + i;
            members.put(
                    ValueText.of(value(type.getChildren().get(0), vector.keys, at)),
                    value(type.getChildren().get(1), vector.values, at));
        }
        return members;
    }

    private static Object struct(TypeDescription type, StructColumnVector vector, int row) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (int i = 0; i < vector.fields.length; i++) {
            members.put(type.getFieldNames().get(i), value(type.getChildren().get(i), vector.fields[i], row));
        }
        return members;
    }
}
