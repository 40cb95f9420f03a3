package dq.connector.file;

import static dq.Workspace.metrics;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.InWorkspace;
import dq.RunException;
import dq.Workspace;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.storage.common.type.HiveDecimal;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same rows as Avro, ORC and Parquet, each written by its own library, equal those rows as JSON. */
class TypedFilesTest extends InWorkspace {
    private static final int ROWS = 1500;
    private static final String PRICE = "12345678901234567890.10";
    private static final Instant AT = Instant.parse("2026-03-29T01:30:00.123456Z");
    private static final LocalDate DAY = LocalDate.parse("1969-12-31");

    private void write(String format, String name) throws IOException, SQLException {
        Path file = work.path(name);
        switch (format) {
            case "avro" -> writeAvro(file);
            case "orc" -> writeOrc(file);
            default -> writeParquet(name);
        }
    }

    private static void writeAvro(Path file) throws IOException {
        Schema schema = new Schema.Parser().parse("""
                {"type":"record","name":"r","fields":[
                  {"name":"id","type":"long"}, {"name":"name","type":["null","string"]},
                  {"name":"price","type":{"type":"bytes","logicalType":"decimal","precision":22,"scale":2}},
                  {"name":"day","type":{"type":"int","logicalType":"date"}},
                  {"name":"at","type":{"type":"long","logicalType":"timestamp-micros"}},
                  {"name":"share","type":"float"}, {"name":"tags","type":{"type":"array","items":"long"}}]}""");
        try (DataFileWriter<GenericRecord> out = new DataFileWriter<>(new GenericDatumWriter<GenericRecord>(schema))) {
            out.setCodec(CodecFactory.snappyCodec()).setSyncInterval(4000).create(schema, file.toFile());
            for (long id = 0; id < ROWS; id++) {
                out.append(new GenericRecordBuilder(schema)
                        .set("id", id)
                        .set("name", id % 2 == 0 ? null : "Äpfel")
                        .set(
                                "price",
                                ByteBuffer.wrap(
                                        new BigDecimal(PRICE).unscaledValue().toByteArray()))
                        .set("day", (int) DAY.toEpochDay())
                        .set("at", AT.getEpochSecond() * 1_000_000 + AT.getNano() / 1000)
                        .set("share", 0.1f)
                        .set("tags", List.of(id))
                        .build());
            }
        }
    }

    private static void writeOrc(Path file) throws IOException {
        TypeDescription schema = TypeDescription.fromString(
                "struct<id:bigint,name:string,price:decimal(22,2),day:date,at:timestamp with local time zone,share:float,tags:array<bigint>>");
        VectorizedRowBatch batch = schema.createRowBatch(ROWS);
        ListColumnVector tags = (ListColumnVector) batch.cols[6];
        batch.cols[1].noNulls = false;
        ((BytesColumnVector) batch.cols[1]).initBuffer();
        for (int id = 0; id < ROWS; id++) {
            ((LongColumnVector) batch.cols[0]).vector[id] = id;
            ((BytesColumnVector) batch.cols[1]).setVal(id, "Äpfel".getBytes(UTF_8));
            batch.cols[1].isNull[id] = id % 2 == 0;
            ((DecimalColumnVector) batch.cols[2]).set(id, HiveDecimal.create(PRICE));
            ((LongColumnVector) batch.cols[3]).vector[id] = DAY.toEpochDay();
            ((TimestampColumnVector) batch.cols[4]).set(id, Timestamp.from(AT));
            ((DoubleColumnVector) batch.cols[5]).vector[id] = 0.1f;
            tags.offsets[id] = id;
            tags.lengths[id] = 1;
            ((LongColumnVector) tags.child).vector[id] = id;
        }
        batch.size = ROWS;
        tags.childCount = ROWS;
        try (Writer out = OrcFile.createWriter(
                new org.apache.hadoop.fs.Path(file.toUri()),
                OrcFile.writerOptions(new Configuration()).setSchema(schema))) {
            out.addRowBatch(batch);
        }
    }

    private void writeParquet(String name) throws SQLException {
        work.parquet(name, """
                SELECT id, CASE WHEN id %% 2 = 1 THEN 'Äpfel' END AS name, '%s'::DECIMAL(22, 2) AS price,
                       DATE '%s' AS day, TIMESTAMPTZ '%s' AS "at", 0.1::FLOAT AS share, [id] AS tags
                FROM range(%s) t(id)""".formatted(PRICE, DAY, AT, ROWS));
    }

    @ParameterizedTest
    @ValueSource(strings = {"avro", "orc", "parquet"})
    void valuesAreExact(String format) throws Exception {
        write(format, "s." + format);
        work.file(
                "t.jsonl",
                IntStream.range(0, ROWS)
                        .mapToObj(id -> """
                {"id":%d,"name":%s,"price":"%s","day":"%s","at":"2026-03-29T03:30:00.123456+02:00","share":0.1,"tags":[%1$d]}
                """.formatted(
                                        id,
                                        id % 2 == 0 ? "null" : "\"Äpfel\"",
                                        id == 7 ? PRICE.replace(".10", ".11") : PRICE,
                                        DAY))
                        .collect(Collectors.joining()));
        assertThat(metrics(
                        work.compare("s." + format, "t.jsonl", "type: accuracy, key: [id]"),
                        "matched changedColumns.price extra"))
                .isEqualTo("1499 1 0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"avro", "orc", "parquet"})
    void aPartitionedFolderIsOneTable(String format) throws Exception {
        write(format, "d/p=1/0." + format);
        write(format, "d/p=2/0." + format);
        assertThat(metrics(work.measure("d", "type: duplication, columns: [id, p]"), "total duplicate"))
                .isEqualTo("3000 0");
        assertThat(metrics(work.measure("d", "type: duplication, columns: [id]"), "duplicate"))
                .isEqualTo("1500");
        assertThat(Workspace.pick(work.badRecords("m").get(0), "position.file")).endsWith("p=2/0." + format);
    }

    @ParameterizedTest
    @ValueSource(strings = {"avro", "orc", "parquet"})
    void aFileThatIsCutShortStopsTheRun(String format) throws Exception {
        write(format, "whole." + format);
        byte[] whole = Files.readAllBytes(work.path("whole." + format));
        for (int kept : new int[] {2, whole.length / 2, whole.length - 1}) {
            work.file("cut." + format, Arrays.copyOf(whole, kept));
            assertThatThrownBy(() -> work.measure("cut." + format, "type: completeness"))
                    .isInstanceOf(RunException.class)
                    .hasMessageContaining("cut." + format);
        }
    }
}
