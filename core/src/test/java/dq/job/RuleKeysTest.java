package dq.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.UsageException;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Problems;
import dq.config.Variables;
import dq.measure.MeasureTypes;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the keys that each part declares to those that its reader asks for. */
class RuleKeysTest {
    private static final String UNKNOWN = "unknown";

    /** Returns a rule file for each kind of mapping, with an unknown key in the mapping at the path before the bar. */
    private static Stream<String> probes() {
        Stream<String> fixed = """
                | ?
                stream | stream: {wait-for: g, ?}
                schedule | schedule: {wait-for-files: f, ?}
                schedule.slice | schedule: {slice: {?}}
                history | history: {?}
                for-each | for-each: {t: {?}}
                sources | sources: {s: {from: folder/, ?}}
                sources | sources: {s: {from: 'kafka:s', format: avro, ?}}
                sources | sources: {s: {from: 'kafka:s', format: protobuf, ?}}
                sources | sources: {s: {from: 'jdbc:postgresql://localhost/d', ?}}
                sources | sources: {s: {from: 'elasticsearch+https://localhost:1/i', ?}}
                sources.time | sources: {s: {from: 'kafka:s', time: {?}}}
                sources.registry | sources: {s: {from: 'kafka:s', registry: {url: 'https://localhost', ?}}}
                sources.types | sources: {s: {from: s.csv, types: {a: {?}}}}
                measures.schema.columns | measures: {type: schema, columns: {a: {?}}}
                sinks | sinks: {to: out/, ?}
                sinks | sinks: {to: 'kafka:r', ?}
                sinks | sinks: {to: 'elasticsearch+https://localhost:1/i', ?}
                alerts | alerts: {to: 'https://localhost', format: dingtalk, ?}
                alerts | alerts: {to: 'mailto:a@example.com', ?}
                """.lines();
        return Stream.concat(
                fixed,
                MeasureTypes.shape().types().keySet().stream()
                        .map("measures.%1$s | measures: {type: %1$s, ?}"::formatted));
    }

    private static Set<String> askedFor(String rules) {
        Problems problems = new Problems();
        ConfigValue file = ConfigValue.ofFlag(
                "dq.yaml", rules.replace("?", UNKNOWN + ": 1"), new Variables(Map.of(), Map.of()), problems);
        assertThatThrownBy(() -> {
                    file.node()
                            .at("for-each")
                            .ifPresent(node -> ForEach.read(new ConfigValue("for-each", node, problems)));
                    JobReader.of(file, Path.of(""), Map.of());
                })
                .isInstanceOf(UsageException.class);
        return problems.validKeysFor(UNKNOWN);
    }

    private static void collect(Key.Shape shape, String path, Map<String, Set<String>> declared) {
        if (shape instanceof Key.Mapping mapping) {
            for (Key key : mapping.keys()) {
                declared.computeIfAbsent(path, first -> new TreeSet<>()).add(key.name());
                collect(key.shape(), path.isEmpty() ? key.name() : path + "." + key.name(), declared);
            }
        } else if (shape instanceof Key.ByType byType) {
            byType.types()
                    .forEach((type, keys) -> collect(
                            new Key.Mapping(Key.join(keys, Key.text("type", "")), null), path + "." + type, declared));
        } else if (shape instanceof Key.MapOf map) {
            collect(map.values(), path, declared);
        } else if (shape instanceof Key.ListOf list) {
            collect(list.items(), path, declared);
        }
    }

    @Test
    void everyKeyThatIsReadIsDeclaredAndNoOther() {
        Map<String, Set<String>> asked = new TreeMap<>();
        probes().map(probe -> probe.split("\\|", -1))
                .forEach(parts -> asked.computeIfAbsent(parts[0].strip(), first -> new TreeSet<>())
                        .addAll(askedFor(parts[1].strip())));
        Map<String, Set<String>> declared = new TreeMap<>();
        collect(new Key.Mapping(RuleSchema.keys(), null), "", declared);
        assertThat(declared).containsExactlyInAnyOrderEntriesOf(asked);
    }
}
