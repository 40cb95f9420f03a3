package dq.format.avro;

import com.fasterxml.jackson.core.JsonProcessingException;
import dq.RunException;
import dq.UsageException;
import dq.spi.ValueDecoder;
import dq.value.MalformedRecordException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Decodes Kafka values that are plain Avro, using the schema in a file. */
public final class AvroValueDecoder implements ValueDecoder {
    private final Schema schema;

    public AvroValueDecoder(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            schema = new Schema.Parser().setValidateDefaults(false).parse(in);
        } catch (AvroRuntimeException | JsonProcessingException e) {
            throw new UsageException(file + " is no Avro schema: "
                    + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        } catch (IOException e) {
            throw RunException.of("read the schema " + file, e);
        }
    }

    @Override
    public @Nullable Object decode(byte[] value, Headers headers) throws MalformedRecordException {
        try {
            return AvroValues.whole(schema, value);
        } catch (MalformedRecordException e) {
            boolean framed = value.length > 1 + Integer.BYTES && value[0] == 0 && value[1] == 0;
            throw framed
                    ? new MalformedRecordException(
                            e.getMessage() + "; if it is framed, give the registry key in place of schema")
                    : e;
        }
    }
}
