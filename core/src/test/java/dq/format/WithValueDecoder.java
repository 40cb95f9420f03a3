package dq.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.InWorkspace;
import dq.job.Job;
import dq.spi.ValueDecoder;
import dq.value.JsonRowEncoder;
import dq.value.MalformedRecordException;
import dq.value.ValueText;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;

/** Decodes the values of a topic called {@code orders} as a rule file says, without a broker. */
public abstract class WithValueDecoder extends InWorkspace {
    protected ValueDecoder decoder(String keys) {
        Job job = work.job("{sources: {s: {from: 'kafka:orders', %s}}, measures: [{type: profiling}]}".formatted(keys));
        return job.sources().get(0).topic().decoders().get();
    }

    /** Returns the value as JSON without its double quotes, or why it is malformed. Headers are NAME=HEX. */
    protected static String value(ValueDecoder decoder, String hex, String... headers) {
        try {
            byte[] json = decoder.asJson(bytes(hex), headers(headers));
            return json == null
                    ? text(decoder.decode(bytes(hex), headers(headers)))
                    : new String(json, UTF_8).replace("\"", "");
        } catch (MalformedRecordException e) {
            return "malformed: " + e.getMessage();
        }
    }

    /** Likewise for a key. One that is not decoded is returned in hex. */
    protected static String key(ValueDecoder decoder, String hex, String... headers) {
        try {
            Object key = decoder.decodeKey(bytes(hex), headers(headers));
            return key instanceof byte[] plain ? HexFormat.of().formatHex(plain) : text(key);
        } catch (MalformedRecordException e) {
            return "malformed: " + e.getMessage();
        }
    }

    protected static String hex(String text) {
        return HexFormat.of().formatHex(text.getBytes(UTF_8));
    }

    private static String text(Object decoded) {
        return decoded instanceof Map<?, ?> row
                ? new String(new JsonRowEncoder().object(row), UTF_8).replace("\"", "")
                : ValueText.of(decoded);
    }

    private static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex.replace(" ", ""));
    }

    private static Headers headers(String... pairs) {
        Headers headers = new RecordHeaders();
        Stream.of(pairs).forEach(pair -> headers.add(pair.split("=", 2)[0], bytes(pair.split("=", 2)[1])));
        return headers;
    }
}
