package dq.griffin;

import static org.assertj.core.api.Assertions.assertThat;

import dq.InWorkspace;
import java.io.IOException;
import java.nio.file.Files;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Griffin's connectors, reading what they name. */
class GriffinConnectorsTest extends InWorkspace {
    private String profile(String connector, String rule) throws IOException {
        return new GriffinFiles(work.folder())
                .value("{name: s, connector: " + connector + "}", "{dq.type: profiling, rule: '" + rule + "'}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            in              | sum(id) AS n, max(day) AS last | {'n':7,'last':'2'}
            in/day=1/part-* | sum(id) AS n                   | {'n':3}
            """)
    void aFileConnectorReadsFoldersAndPatterns(String path, String rule, String value) throws IOException {
        work.file("in/day=1/part-0", "id\n1\n")
                .file("in/day=1/part-1", "id\n2\n")
                .file("in/day=2/part-0", "id\n4\n")
                .file("in/_SUCCESS", "");

        assertThat(profile(
                        "{type: file, config: {format: csv, paths: ['" + path + "'], options: {header: true}}}", rule))
                .isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {type: avro, config: {file.path: in/, file.name: users.avro}}
            {type: avro, config: {file.path: in}}
            {type: file, config: {format: avro, paths: [in]}}
            """)
    void avroIsReadByFileOrFolder(String connector) throws IOException {
        Schema schema = SchemaBuilder.record("user").fields().optionalLong("id").endRecord();
        try (DataFileWriter<GenericRecord> out = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
            out.create(
                    schema,
                    Files.createDirectory(work.folder().resolve("in"))
                            .resolve("users.avro")
                            .toFile());
            for (Long id : new Long[] {9L, 10L, null}) {
                out.append(new GenericRecordBuilder(schema).set("id", id).build());
            }
        }

        assertThat(profile(connector, "count(*) AS n, max(id) AS top")).isEqualTo("{'n':3,'top':10}");
    }
}
