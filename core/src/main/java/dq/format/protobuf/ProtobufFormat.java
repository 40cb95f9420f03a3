package dq.format.protobuf;

import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Section;
import dq.format.registry.SchemaRegistry;
import dq.spi.ValueDecoder;
import dq.spi.ValueFormat;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Kafka values that are Protobuf messages. The Protobuf libraries are loaded only when a decoder is made. */
public final class ProtobufFormat implements ValueFormat {
    @Override
    public String name() {
        return "protobuf";
    }

    @Override
    public List<Key> valueKeys() {
        return List.of(
                SchemaRegistry.KEY,
                SCHEMA,
                Key.text("message", "The message type of a topic's plain Protobuf values, such as shop.Order."));
    }

    @Override
    public Supplier<ValueDecoder> configure(Section keys, Path base, String topic) {
        keys.refuse("does not apply to protobuf", "encoding");
        Optional<ConfigValue> schema = keys.get(SCHEMA.name());
        boolean framed = keys.has(SchemaRegistry.KEY.name());
        if (schema.isPresent() == framed) {
            keys.problem(
                    "Protobuf needs either schema: FILE.proto, for plain values, or registry: URL, for framed ones");
        } else if (framed) {
            keys.refuse("does not go with registry, since each framed value names its message type", "message");
        }
        Optional<Path> file = schema.flatMap(value -> value.as(base::resolve));
        Optional<String> message = keys.get("message").flatMap(ConfigValue::text);
        return SchemaRegistry.configure(keys, base, topic, name())
                .orElse(() -> new ProtobufValueDecoder(file.orElseThrow(), message.orElse(null)));
    }
}
