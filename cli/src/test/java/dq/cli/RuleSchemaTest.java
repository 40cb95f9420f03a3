package dq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.InputFormat;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.ValidationMessage;
import dq.griffin.GriffinFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tries the JSON Schema that {@code dq schema} prints on rule files, as an editor would. */
class RuleSchemaTest extends InShell {
    private JsonSchema schema;

    @BeforeEach
    void readTheSchema() throws IOException {
        JsonNode tree = new ObjectMapper().readTree(shell.dq("schema").out());
        schema = JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7).getSchema(tree);
    }

    private List<String> complaints(String rules) {
        return schema.validate(rules, InputFormat.YAML).stream()
                .map(ValidationMessage::getMessage)
                .toList();
    }

    @Test
    void acceptsTheManualTheExamplesAndWhatDqWrites() throws IOException {
        List<String> files = new ArrayList<>();
        try (Stream<Path> docs = Files.walk(Bash.CHECKOUT.resolve("docs"));
                Stream<Path> examples = Files.walk(Bash.CHECKOUT.resolve("examples"))) {
            for (Path file : Stream.concat(docs, examples).toList()) {
                if (file.toString().endsWith(".yaml")) {
                    files.add(Files.readString(file));
                } else if (file.toString().endsWith(".md")) {
                    Pattern.compile("(?ms)^```yaml\n(.*?)^```")
                            .matcher(Files.readString(file))
                            .results()
                            .forEach(block -> files.add(block.group(1)));
                }
            }
        }
        files.removeIf(rules -> !rules.contains("measures:"));
        new GriffinFiles(shell.folder).copyExamples(Bash.CHECKOUT);
        files.add(shell.dq("convert --config accuracy.json --env env.json").out());
        files.add(shell.file("s.csv", "id,day\n1,2026-01-01\n2,2026-01-02\n")
                .dq("init s.csv --target s.csv")
                .out());
        assertThat(files)
                .hasSizeGreaterThan(8)
                .allSatisfy(rules -> assertThat(complaints(rules)).as(rules).isEmpty());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {type: completness}                    | measures[0].type
            {type: completeness, key: [id]}        | 'key'
            {type: reference, target: s}           | 'key'
            {type: freshness, within: 3 days}      | measures[0].within
            {type: schema, columns: {a: {mn: 1}}}  | 'mn'
            {type: profiling, exact: maybe}        | measures[0].exact
            """)
    void refusesWhatTheParserRefuses(String measure, String complaint) throws IOException {
        String rules = "{sources: {s: s.csv}, measures: [" + measure + "]}";
        assertThat(shell.file("dq.yaml", rules).dq("validate").exit()).isEqualTo(2);
        assertThat(String.join("\n", complaints(rules))).contains(complaint);
    }
}
