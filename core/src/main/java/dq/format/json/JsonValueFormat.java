package dq.format.json;

import dq.config.Key;
import dq.config.Section;
import dq.format.debezium.ConnectJson;
import dq.format.registry.SchemaRegistry;
import dq.spi.ValueDecoder;
import dq.spi.ValueFormat;
import dq.value.MalformedRecordException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Kafka values that are JSON, plain or framed for a schema registry. */
public final class JsonValueFormat implements ValueFormat, ValueDecoder {
    @Override
    public String name() {
        return "json";
    }

    @Override
    public List<Key> valueKeys() {
        return List.of(SchemaRegistry.KEY);
    }

    @Override
    public Supplier<ValueDecoder> configure(Section keys, Path base, String topic) {
        return SchemaRegistry.configure(keys, base, topic, name()).orElse(() -> this);
    }

    @Override
    public @Nullable Object decode(byte[] value, Headers headers) throws MalformedRecordException {
        return ConnectJson.read(value, 0);
    }

    @Override
    public byte[] asJson(byte[] value, Headers headers) {
        return value;
    }
}
