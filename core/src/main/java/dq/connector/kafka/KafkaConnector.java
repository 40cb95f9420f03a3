package dq.connector.kafka;

import static java.util.stream.Collectors.joining;

import dq.Spelling;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Section;
import dq.format.Encodings;
import dq.format.avro.AvroFormat;
import dq.format.debezium.Envelope;
import dq.format.json.JsonValueFormat;
import dq.format.protobuf.ProtobufFormat;
import dq.format.registry.SchemaRegistry;
import dq.format.text.TextValueFormat;
import dq.io.Address;
import dq.spi.Connector;
import dq.spi.DataSource;
import dq.spi.ValueDecoder;
import dq.spi.ValueFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads Kafka topics. */
public final class KafkaConnector implements Connector {
    /** The formats of values. The first is the default. */
    private static final List<ValueFormat> FORMATS =
            List.of(new JsonValueFormat(), new AvroFormat(), new ProtobufFormat(), new TextValueFormat());

    @Override
    public String name() {
        return "kafka";
    }

    @Override
    public List<Key> keys() {
        return Key.join(
                Stream.concat(
                                FORMATS.stream().flatMap(format -> format.valueKeys().stream()),
                                TopicOptions.KEYS.stream())
                        .toList(),
                Key.of("format", Key.Choice.of(FORMATS, ValueFormat::name), ""),
                Encodings.KEY,
                Envelope.KEY,
                TimeField.KEY,
                Key.PROPERTIES);
    }

    @Override
    public DataSource configure(Address address, Section keys, Options options) {
        String name = Optional.ofNullable(options.format())
                .or(() -> keys.get("format").flatMap(ConfigValue::text))
                .orElse("json");
        keys.get("format");
        ValueFormat format = FORMATS.stream()
                .filter(known -> known.name().equals(Spelling.fold(name)))
                .findFirst()
                .orElseGet(() -> {
                    keys.problem("a topic's format is "
                            + FORMATS.stream()
                                    .map(ValueFormat::name)
                                    .collect(joining(", "))
                                    .replaceFirst(", (?=\\w+$)", " or "));
                    keys.ignoreRemainingKeys();
                    return FORMATS.get(0);
                });
        boolean text = format instanceof TextValueFormat;
        Supplier<ValueDecoder> decoders = format.configure(keys, options.base(), ((Address.Topic) address).name());
        Envelope envelope = text ? null : Envelope.read(keys);
        if (keys.has(SchemaRegistry.KEY.name()) || envelope != null) {
            keys.refuse("does not go with registry or envelope, which are for UTF-8", "encoding");
        }
        return new KafkaSource(
                (Address.Topic) address,
                decoders,
                text,
                Encodings.read(keys),
                envelope,
                TopicOptions.read(keys),
                keys.get("time")
                        .flatMap(value -> TimeField.read(value, options.types()))
                        .orElse(null),
                keys.texts("properties"));
    }

    @Override
    public Map<String, String> misplacedKeys() {
        return Map.of(
                "schema",
                "goes with a topic with format: avro or protobuf",
                "message",
                "goes with a topic with format: protobuf",
                "registry",
                "goes with a topic with format: json, avro or protobuf",
                "latest-per-key",
                "goes with a topic",
                "since",
                "goes with a topic",
                "until",
                "goes with a topic",
                "time",
                "goes with a topic; a file has no windows");
    }
}
