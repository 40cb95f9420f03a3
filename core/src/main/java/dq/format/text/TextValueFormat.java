package dq.format.text;

import dq.config.Section;
import dq.spi.ValueDecoder;
import dq.spi.ValueFormat;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.kafka.common.header.Headers;

/** Kafka values that are plain text. {@link dq.connector.kafka.KafkaSource} writes them without decoding. */
public final class TextValueFormat implements ValueFormat, ValueDecoder {
    @Override
    public String name() {
        return "text";
    }

    @Override
    public Supplier<ValueDecoder> configure(Section keys, Path base, String topic) {
        return () -> this;
    }

    @Override
    public Object decode(byte[] value, Headers headers) {
        return value;
    }
}
