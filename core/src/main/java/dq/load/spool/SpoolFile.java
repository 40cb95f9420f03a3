package dq.load.spool;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dq.RunException;
import dq.engine.Table;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/**
 * Writes {@link ParquetPage}s as an uncompressed Parquet file, which DuckDB scans in place nearly as fast as its own
 * tables. The columns are the row id and the first {@code width} slots.  Not thread-safe.
 */
final class SpoolFile {
    private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);

    final Path path;
    final int width;

    private final List<SchemaElement> columns = new ArrayList<>();
    private final List<RowGroup> groups = new ArrayList<>();

    SpoolFile(Path path, int width, IntPredicate holdsNumbers) {
        this.path = path;
        this.width = width;
        columns.add(new SchemaElement().setType(Type.INT64));
        for (int slot = 0; slot < width; slot++) {
            columns.add(
                    holdsNumbers.test(slot)
                            ? new SchemaElement().setType(Type.INT64)
                            : new SchemaElement().setType(Type.BYTE_ARRAY).setConverted_type(ConvertedType.UTF8));
        }
        columns.forEach(column -> column.setRepetition_type(FieldRepetitionType.OPTIONAL));
    }

    /** Appends the buffer's rows as one row group. */
    void append(RowGroupBuffer group) {
        int rows = group.rows();
        try (FileOutputStream file = new FileOutputStream(path.toFile(), true);
                OutputStream out = new BufferedOutputStream(file, 1 << 16)) {
            if (groups.isEmpty()) {
                file.write(MAGIC);
            }
            List<ColumnChunk> chunks = new ArrayList<>();
            long first = file.getChannel().size();
            long end = first;
            for (SchemaElement column : columns) {
                ColumnMetaData written = write(
                        column,
                        chunks.isEmpty() ? group.ids : group.page(chunks.size() - 1),
                        rows,
                        out,
                        file.getChannel());
                chunks.add(new ColumnChunk(end).setMeta_data(written));
                end += written.getTotal_compressed_size();
            }
            chunks.get(0).getMeta_data().setStatistics(rangeOfIds(group));
            groups.add(new RowGroup(chunks, end - first, rows));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Writes one column of a row group to the end of the file, and describes it. */
    private static ColumnMetaData write(
            SchemaElement column, ParquetPage page, int rows, OutputStream out, FileChannel file) throws IOException {
        long start = file.size();
        ColumnMetaData written = new ColumnMetaData()
                .setType(column.getType())
                .setNum_values(rows)
                .setCodec(CompressionCodec.UNCOMPRESSED);
        PageDictionary dictionary = page.dictionary();
        if (dictionary != null) {
            written.setDictionary_page_offset(start);
            dictionary.write(out);
            out.flush();
        }
        written.setData_page_offset(dictionary == null ? start : file.size());
        written.setEncodings(Stream.of(Encoding.PLAIN, Encoding.RLE, page.write(out, rows, column.getType()))
                .distinct()
                .toList());
        out.flush();
        long size = file.size() - start;
        return written.setTotal_compressed_size(size).setTotal_uncompressed_size(size);
    }

    /** Returns the minimum and maximum id, which let a look-up of a few rows skip the other row groups. */
    private static Statistics rangeOfIds(RowGroupBuffer group) {
        return new Statistics()
                .setNull_count(0)
                .setMin_value(bytes(Long.BYTES).putLong(group.leastId).array())
                .setMax_value(bytes(Long.BYTES).putLong(group.greatestId).array());
    }

    /** Writes the footer, with these names for the slots. No rows can be added afterwards. */
    void finish(IntFunction<String> names) {
        for (int i = 0; i < columns.size(); i++) {
            String name = i == 0 ? Table.ID : names.apply(i - 1);
            columns.get(i).setName(name);
            for (RowGroup group : groups) {
                group.getColumns().get(i).getMeta_data().setPath_in_schema(List.of(name));
            }
        }
        List<SchemaElement> schema = new ArrayList<>(columns);
        schema.add(0, new SchemaElement("spool").setNum_children(columns.size()));
        long rows = groups.stream().mapToLong(RowGroup::getNum_rows).sum();
        try (OutputStream out = new FileOutputStream(path.toFile(), true)) {
            ByteArrayOutputStream footer = new ByteArrayOutputStream();
            Util.writeFileMetaData(new FileMetaData(1, schema, rows, groups), footer);
            footer.writeBytes(bytes(Integer.BYTES).putInt(footer.size()).array());
            footer.writeBytes(MAGIC);
            footer.writeTo(out);
        } catch (IOException e) {
            throw failure(e);
        }
        groups.clear();
    }

    private static ByteBuffer bytes(int count) {
        return ByteBuffer.allocate(count).order(ByteOrder.LITTLE_ENDIAN);
    }

    private RunException failure(IOException cause) {
        return RunException.of("write the temporary file " + path + " (TMPDIR names another folder)", cause);
    }
}
