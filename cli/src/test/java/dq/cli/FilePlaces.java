package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dq.cli.TypeMatrix.Column;
import dq.cli.TypeMatrix.Place;
import dq.cli.TypeMatrix.Shape;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.common.type.HiveDecimal;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DateColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;

/** The file formats of the {@link TypeMatrix}, each written by its own library. */
public record FilePlaces(Path folder) {
    private static final Map<String, String> PARQUET = TypeMatrix.names("""
            bigint; decimal decimal(22,2); double; float; boolean; string text; numeral text; char text; binary blob
            date; timestamp; timestamptz; time; timetz; uuid; json""");
    private static final Map<String, String> ORC = TypeMatrix.names("""
            bigint; decimal decimal(22,2); double; float; boolean; string; numeral string; char char(5); binary
            date; timestamp; timestamptz timestamp with local time zone; uuid string""");
    private static final Map<String, String> AVRO = TypeMatrix.names("""
            bigint "long"; double "double"; float "float"; boolean "boolean"; string "string"; numeral "string"
            char "string"; binary "bytes"; uuid {"type":"string","logicalType":"uuid"}
            decimal {"type":"bytes","logicalType":"decimal","precision":22,"scale":2}
            date {"type":"int","logicalType":"date"}; timestamp {"type":"long","logicalType":"local-timestamp-micros"}
            timestamptz {"type":"long","logicalType":"timestamp-micros"}
            time {"type":"long","logicalType":"time-micros"}; timetz {"type":"long","logicalType":"time-micros"}""");

    public List<Place> all() {
        return List.of(
                new Place("json", false, column -> true, this::json),
                new Place("csv", false, column -> true, this::csv),
                new Place("parquet", true, column -> true, this::parquet),
                new Place("orc", true, column -> ORC.containsKey(column.type()), this::orc),
                new Place("avro", true, column -> AVRO.containsKey(column.type()), this::avro));
    }

    /** A row as a JSON object. */
    public static String object(List<Column> columns, boolean second, int row) {
        return columns.stream()
                .map(column -> "\"%s\": %s"
                        .formatted(
                                column.name(), column.json(column.texts(second).get(row))))
                .collect(joining(", ", "{\"id\": " + (row + 1) + ", ", "}\n"));
    }

    private String json(String table, List<Column> columns, boolean second) throws IOException {
        Files.writeString(folder.resolve(table + ".jsonl"), object(columns, second, 0) + object(columns, second, 1));
        return table + ".jsonl";
    }

    private String csv(String table, List<Column> columns, boolean second) throws IOException {
        List<String> lines =
                new ArrayList<>(List.of(columns.stream().map(Column::name).collect(joining(",", "id,", ""))));
        for (int row : List.of(0, 1)) {
            lines.add(columns.stream()
                    .map(column -> column.shape() == Shape.ALONE
                            ? column.texts(second).get(row)
                            : column.json(column.texts(second).get(row)))
                    .map(cell -> '"' + cell.replace("\"", "\"\"") + '"')
                    .collect(joining(",", row + 1 + ",", "")));
        }
        Files.write(folder.resolve(table + ".csv"), lines);
        return table + ".csv";
    }

    private String parquet(String table, List<Column> columns, boolean second) throws SQLException {
        String rows = Stream.of(0, 1)
                .map(row -> columns.stream()
                        .map(column -> duckDb(column, column.texts(second).get(row)) + " AS " + column.name())
                        .collect(joining(", ", "SELECT " + (row + 1) + " AS id, ", "")))
                .collect(joining(" UNION ALL "));
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("COPY (" + rows + ") TO '" + folder.resolve(table + ".parquet") + "'");
        }
        return table + ".parquet";
    }

    private static String duckDb(Column column, String text) {
        String value = switch (column.type()) {
            case "binary" -> "unhex('" + text.substring(2) + "')";
            // DuckDB's writer would drop the offset.
            case "timetz" -> "'" + column.typed(text) + ":00+00'::timetz";
            default -> "'" + text + "'::" + PARQUET.get(column.type());
        };
        return column.shape() == Shape.ALONE
                ? value
                : column.shape() == Shape.LIST ? "[" + value + ", NULL]" : "{v: " + value + "}";
    }

    private String orc(String table, List<Column> columns, boolean second) throws IOException {
        TypeDescription schema = TypeDescription.fromString(columns.stream()
                .map(column -> column.name() + ":"
                        + column.shape().format(List.of("%s", "array<%s>", "struct<v:%s>"), ORC.get(column.type())))
                .collect(joining(",", "struct<id:int,", ">")));
        VectorizedRowBatch batch = schema.createRowBatch();
        batch.reset();
        for (; batch.size < 2; batch.size++) {
            int row = batch.size;
            ((LongColumnVector) batch.cols[0]).vector[row] = row + 1L;
            for (int i = 0; i < columns.size(); i++) {
                Object value = columns.get(i).typed(columns.get(i).texts(second).get(row));
                ColumnVector vector = batch.cols[i + 1];
                if (vector instanceof ListColumnVector list) {
                    list.offsets[row] = 2L * row;
                    list.lengths[row] = 2;
                    set(list.child, 2 * row, value);
                    list.child.noNulls = false;
                    list.child.isNull[2 * row + 1] = true;
                } else {
                    set(vector instanceof StructColumnVector struct ? struct.fields[0] : vector, row, value);
                }
            }
        }
        Configuration settings = new Configuration(false);
        try (RawLocalFileSystem files = new RawLocalFileSystem()) {
            files.initialize(URI.create("file:///"), settings);
            try (org.apache.orc.Writer out = OrcFile.createWriter(
                    new org.apache.hadoop.fs.Path(folder.resolve(table + ".orc").toUri()),
                    OrcFile.writerOptions(settings)
                            .fileSystem(files)
                            .setSchema(schema)
                            .useUTCTimestamp(true)
                            .setProlepticGregorian(true))) {
                out.addRowBatch(batch);
            }
        }
        return table + ".orc";
    }

    private static void set(ColumnVector vector, int row, Object value) {
        if (vector instanceof LongColumnVector numbers) {
            if (vector instanceof DateColumnVector dates) {
                dates.setUsingProlepticCalendar(true);
            }
            numbers.vector[row] = value instanceof LocalDate day
                    ? day.toEpochDay()
                    : value instanceof Boolean flag ? (flag ? 1 : 0) : (Long) value;
        } else if (vector instanceof DoubleColumnVector numbers) {
            numbers.vector[row] = ((Number) value).doubleValue();
        } else if (vector instanceof DecimalColumnVector decimals) {
            decimals.set(row, HiveDecimal.create((BigDecimal) value));
        } else if (vector instanceof TimestampColumnVector times) {
            times.set(row, Timestamp.from(instant(value)));
        } else {
            ((BytesColumnVector) vector)
                    .setVal(
                            row,
                            value instanceof ByteBuffer bytes
                                    ? org.apache.kafka.common.utils.Utils.toArray(bytes)
                                    : value.toString().getBytes(UTF_8));
        }
    }

    private static Instant instant(Object time) {
        return time instanceof LocalDateTime local
                ? local.toInstant(ZoneOffset.UTC)
                : ((OffsetDateTime) time).toInstant();
    }

    private String avro(String table, List<Column> columns, boolean second) throws IOException {
        List<String> shapes = List.of(
                "%s",
                "{\"type\":\"array\",\"items\":[\"null\",%s]}",
                "{\"type\":\"record\",\"name\":\"%2$s\",\"fields\":[{\"name\":\"v\",\"type\":%1$s}]}");
        Schema schema = new Schema.Parser()
                .parse(columns.stream()
                        .map(column -> "{\"name\":\"%s\",\"type\":%s}"
                                .formatted(
                                        column.name(),
                                        column.shape().format(shapes, AVRO.get(column.type()), column.name())))
                        .collect(joining(
                                ",",
                                "{\"type\":\"record\",\"name\":\"r\",\"fields\":[{\"name\":\"id\",\"type\":\"int\"},",
                                "]}")));
        try (DataFileWriter<GenericRecord> out = new DataFileWriter<>(new GenericDatumWriter<GenericRecord>(schema))) {
            out.create(schema, folder.resolve(table + ".avro").toFile());
            for (int row = 0; row < 2; row++) {
                GenericRecordBuilder record = new GenericRecordBuilder(schema).set("id", row + 1);
                for (Column column : columns) {
                    Object value = datum(column.typed(column.texts(second).get(row)));
                    record.set(
                            column.name(),
                            switch (column.shape()) {
                                case ALONE -> value;
                                case LIST -> Arrays.asList(value, null);
                                case STRUCT ->
                                    new GenericRecordBuilder(schema.getField(column.name())
                                                    .schema())
                                            .set("v", value)
                                            .build();
                            });
                }
                out.append(record.build());
            }
        }
        return table + ".avro";
    }

    private static Object datum(Object value) {
        if (value instanceof BigDecimal decimal) {
            return ByteBuffer.wrap(decimal.unscaledValue().toByteArray());
        } else if (value instanceof LocalDate day) {
            return (int) day.toEpochDay();
        } else if (value instanceof LocalTime time) {
            return time.toNanoOfDay() / 1000;
        } else if (value instanceof LocalDateTime || value instanceof OffsetDateTime) {
            return instant(value).toEpochMilli() * 1000;
        }
        return value instanceof UUID ? value.toString() : value;
    }
}
