package dq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.InputFormat;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.ValidationMessage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keeps the JSON Schema in step with the parser, which lists what it takes when it meets a word like none of them. */
class RuleSchemaTest extends InShell {
    private static final String ODD = "zzqqzzqqzz";

    /**
     * A place in the schema, and a rule file's keys that reach it. ? is an odd key or value there. A place's keys
     * depend on the address, so it may have several lines.
     */
    private static final String PROBES = """
            /properties | ?: 1
            /properties/stream/properties | stream: {wait-for: g, ?: 1}
            /properties/schedule/properties | schedule: {wait-for-files: f, ?: 1}
            /properties/schedule/properties/slice/properties | schedule: {slice: {?: 1}}
            /properties/history/properties | history: {?: 1}
            source/properties | sources: {s: {from: s.csv, ?: 1}}
            source/properties | sources: {s: {from: 'kafka:s', format: avro, ?: 1}}
            source/properties | sources: {s: {from: 'kafka:s', ?: 1}}
            source/properties | sources: {s: {from: 'jdbc:postgresql://localhost/d', ?: 1}}
            source/properties | sources: {s: {from: 'elasticsearch+https://localhost:1/i', ?: 1}}
            source/properties | sources: {s: {from: 'iceberg:t', ?: 1}}
            source/properties/time/properties | sources: {s: {from: 'kafka:s', time: {?: 1}}}
            source/properties/registry/properties | sources: {s: {from: 'kafka:s', registry: {url: 'https://localhost', ?: 1}}}
            source/properties/format/anyOf/0/enum | sources: {s: {from: s.csv, format: ?}}
            source/properties/infer/anyOf/0/enum | sources: {s: {from: s.csv, infer: ?}}
            source/properties/ragged/anyOf/0/enum | sources: {s: {from: s.csv, ragged: ?}}
            source/properties/envelope/anyOf/0/enum | sources: {s: {from: 'kafka:s', envelope: ?}}
            columnType/then/properties | sources: {s: {from: s.csv, types: {a: {?: 1}}}}
            typeName/anyOf/0/enum | sources: {s: {from: s.csv, types: {a: ?}}}
            constraints/then/properties | measures: {type: schema, columns: {a: {?: 1}}}
            measure/properties/type/anyOf/0/enum | measures: {type: ?}
            accuracyMeasure/properties/match/anyOf/0/enum | measures: {type: accuracy, match: ?}
            accuracyMeasure/properties/nulls/anyOf/0/enum | measures: {type: accuracy, nulls: ?}
            completenessMeasure/properties/blank/anyOf/0/enum | measures: {type: completeness, blank: ?}
            sqlMeasure/properties/expect/anyOf/0/enum | measures: {type: sql, expect: ?}
            sink/properties | sinks: {to: out/, ?: 1}
            sink/properties | sinks: {to: 'kafka:r', ?: 1}
            sink/properties | sinks: {to: 'elasticsearch+https://localhost:1/i', ?: 1}
            alert/properties | alerts: {to: 'https://localhost', format: dingtalk, ?: 1}
            alert/properties | alerts: {to: 'mailto:a@example.com', ?: 1}
            alert/properties/format/anyOf/0/enum | alerts: {to: 'https://localhost', format: ?}
            status/anyOf/0/enum | alerts: {to: 'https://localhost', when: ?}
            """;

    private JsonNode tree;
    private JsonSchema schema;

    @BeforeEach
    void readTheSchema() throws IOException {
        tree = new ObjectMapper().readTree(shell.dq("schema").out());
        schema = JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7).getSchema(tree);
    }

    private List<String> offered(String probe) throws IOException {
        String errors =
                shell.file("dq.yaml", probe.replace("?", ODD)).dq("validate").err();
        Matcher hint = Pattern.compile(ODD + "\"; use one of (.*)").matcher(errors);
        assertThat(hint.find()).as(probe + "\n" + errors).isTrue();
        // That type takes arguments, so the schema has a pattern for it.
        return List.of(hint.group(1).replace(", decimal(p,s)", "").split(", ", -1));
    }

    /** The words of each list of keys or values in the schema, by its place. */
    private static void collect(JsonNode node, String place, Map<String, Set<String>> words) {
        if (node.has("enum")) {
            node.get("enum")
                    .forEach(value -> words.computeIfAbsent(place + "/enum", first -> new TreeSet<>())
                            .add(value.asText()));
        } else if (!node.path("additionalProperties").asBoolean(true)) {
            words.put(
                    place + "/properties",
                    node.get("properties").properties().stream()
                            .map(Map.Entry::getKey)
                            .collect(Collectors.toCollection(TreeSet::new)));
        }
        node.properties().forEach(member -> collect(member.getValue(), place + "/" + member.getKey(), words));
        for (int i = 0; node.isArray() && i < node.size(); i++) {
            collect(node.get(i), place + "/" + i, words);
        }
    }

    @Test
    void hasTheKeysAndValuesOfTheParserAndNoOthers() throws IOException {
        List<String> probes = new ArrayList<>(PROBES.lines().toList());
        offered("measures: {type: ?}")
                .forEach(type -> probes.add("%1$sMeasure/properties | measures: {type: %1$s, ?: 1}".formatted(type)));
        Map<String, Set<String>> parsed = new TreeMap<>();
        for (String probe : probes) {
            String[] parts = probe.split(" \\| ", -1);
            parsed.computeIfAbsent(
                            parts[0].startsWith("/") ? parts[0] : "/definitions/" + parts[0], first -> new TreeSet<>())
                    .addAll(offered(parts[1]));
        }
        Map<String, Set<String>> described = new TreeMap<>();
        collect(tree, "", described);
        assertThat(described).containsExactlyInAnyOrderEntriesOf(parsed);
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
        new GriffinFiles(shell).copyExamples();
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
