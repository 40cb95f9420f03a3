package dq.format.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import dq.RunException;
import dq.UsageException;
import dq.Words;
import dq.spi.ValueDecoder;
import dq.value.MalformedRecordException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Decodes Kafka values that are plain Protobuf messages of one type, using the schema in a file. */
final class ProtobufValueDecoder implements ValueDecoder {
    private final Descriptor type;

    /** Takes the name of the message type, which may be null if the schema declares only one. */
    ProtobufValueDecoder(Path file, @Nullable String message) {
        ProtobufSchema schema;
        try {
            schema = ProtobufSchema.read(file);
        } catch (IllegalArgumentException e) {
            throw new UsageException(file + " is no usable Protobuf schema: " + e.getMessage());
        } catch (IOException e) {
            throw RunException.of("read the schema " + file, e);
        }
        List<String> names = schema.messageNames();
        String listed = names.isEmpty() ? "; it has none" : "; it has " + String.join(", ", names);
        if (message == null && names.size() != 1) {
            throw new UsageException("The key \"message\" must name one of the messages in " + file + listed);
        }
        String name = message == null ? names.get(0) : message;
        type = schema.message(name)
                .orElseThrow(() -> new UsageException(file + " has no message " + Words.quoted(name) + listed));
    }

    @Override
    public @Nullable Object decode(byte[] value, Headers headers) throws MalformedRecordException {
        // No message starts with a zero, since there is no field 0.
        if (value.length > 0 && value[0] == 0) {
            throw new MalformedRecordException(
                    "not Protobuf; if it is framed, give the registry key in place of schema");
        }
        return ProtobufValues.read(type, ByteBuffer.wrap(value));
    }
}
