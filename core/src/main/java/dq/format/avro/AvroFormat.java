package dq.format.avro;

import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Section;
import dq.format.registry.SchemaRegistry;
import dq.spi.FileFormat;
import dq.spi.ValueDecoder;
import dq.spi.ValueFormat;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Avro, in container files and in Kafka values. */
public final class AvroFormat implements FileFormat, ValueFormat {
    @Override
    public String name() {
        return "avro";
    }

    @Override
    public List<String> extensions() {
        return List.of("avro");
    }

    @Override
    public boolean isBinary() {
        return true;
    }

    @Override
    public ReaderFactory configure(Section keys) {
        return (request, rows) -> file -> AvroFile.read(file.path(), rows);
    }

    @Override
    public List<Key> valueKeys() {
        return List.of(SchemaRegistry.KEY, SCHEMA);
    }

    @Override
    public Supplier<ValueDecoder> configure(Section keys, Path base, String topic) {
        keys.refuse("does not apply to avro", "encoding");
        Optional<ConfigValue> schema = keys.get(SCHEMA.name());
        if (schema.isPresent() == keys.get(SchemaRegistry.KEY.name()).isPresent()) {
            keys.problem(
                    "Avro in a topic needs either schema: FILE.avsc, for plain values, or registry: URL, for framed ones");
        }
        Optional<Path> file = schema.flatMap(value -> value.as(base::resolve));
        return SchemaRegistry.configure(keys, base, topic, name())
                .orElse(() -> new AvroValueDecoder(file.orElseThrow()));
    }
}
