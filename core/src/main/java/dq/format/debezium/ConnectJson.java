package dq.format.debezium;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dq.Json;
import dq.value.MalformedRecordException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what Kafka Connect's JSON converter writes: a bare value, or {@code {schema, payload}}. */
public final class ConnectJson {
    private static final ObjectReader READER = JsonMapper.builder(Json.FACTORY.copy())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build()
            .reader();
    private static final String DECIMAL = "org.apache.kafka.connect.data.Decimal";
    private static final Pattern WITH_SCHEMA = Pattern.compile("\\{\\s*\"schema\"");
    private static final int MAX_EXPONENT = 1000;

    private ConnectJson() {}

    /** Parses the bytes from {@code start} on into the plain values that {@link dq.value.JsonRowEncoder} writes. */
    public static @Nullable Object read(byte[] bytes, int start) throws MalformedRecordException {
        JsonNode root = tree(bytes, start);
        boolean wrapped = root.size() == 2 && root.has("schema") && root.has("payload");
        return wrapped ? value(root.get("payload"), root.get("schema")) : value(root, MissingNode.getInstance());
    }

    /** Parses JSON that has no schema, even if its members are called schema and payload. */
    static @Nullable Object readBare(byte[] bytes) throws MalformedRecordException {
        return value(tree(bytes, 0), MissingNode.getInstance());
    }

    /** Returns whether the JSON starts as the converter's does when {@code schemas.enable} is on. */
    public static boolean hasSchema(byte[] json) {
        return WITH_SCHEMA
                .matcher(new String(json, 0, Math.min(json.length, 64), ISO_8859_1))
                .lookingAt();
    }

    static JsonNode tree(byte[] bytes, int start) throws MalformedRecordException {
        JsonNode root;
        try {
            root = READER.readTree(UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(bytes, start, bytes.length - start))
                    .toString());
        } catch (CharacterCodingException e) {
            throw new MalformedRecordException("not UTF-8");
        } catch (JsonProcessingException e) {
            throw new MalformedRecordException("not JSON: " + Json.errorMessage(e));
        }
        if (root.isMissingNode()) {
            throw new MalformedRecordException("the value is empty");
        }
        return root;
    }

    private static @Nullable Object value(JsonNode node, JsonNode schema) {
        String type = schema.path("name").asText();
        if (type.equals(DECIMAL)
                && node.isNumber()
                && Math.abs(node.decimalValue().scale()) < MAX_EXPONENT) {
            // The converter writes decimals as JSON numbers when its decimal.format is NUMERIC.
            return node.decimalValue();
        }
        Object stored = stored(node, schema);
        return stored == null || type.isEmpty()
                ? stored
                : LogicalTypes.decode(
                        type, schema.path("parameters").path("scale").asInt(), stored);
    }

    private static @Nullable Object stored(JsonNode node, JsonNode schema) {
        if (node.isObject()) {
            Map<String, JsonNode> types = new HashMap<>();
            schema.path("fields").forEach(field -> types.put(field.path("field").asText(), field));
            Map<String, @Nullable Object> members = new LinkedHashMap<>();
            for (Map.Entry<String, JsonNode> member : node.properties()) {
                members.put(
                        member.getKey(),
                        value(member.getValue(), types.getOrDefault(member.getKey(), schema.path("values"))));
            }
            return members;
        }
        if (node.isArray()) {
            List<@Nullable Object> elements = new ArrayList<>();
            node.forEach(element -> elements.add(value(element, schema.path("items"))));
            return elements;
        }
        if (node.isTextual()) {
            return schema.path("type").asText().equals("bytes") ? base64(node.textValue()) : node.textValue();
        }
        if (node.isNumber()) {
            return node.isIntegralNumber() ? node.numberValue() : fraction(node.decimalValue());
        }
        return node.isBoolean() ? Boolean.valueOf(node.booleanValue()) : null;
    }

    /** Returns a double if the number is how Java prints one, and otherwise keeps every digit. */
    private static Number fraction(BigDecimal number) {
        double nearest = number.doubleValue();
        if (Math.abs(number.scale()) >= MAX_EXPONENT) {
            return nearest;
        }
        // Java 19 changed how many digits are printed, and the writer may be older or newer.
        boolean isDouble = Double.isFinite(nearest)
                && Stream.of(true, false)
                        .anyMatch(
                                newer -> new BigDecimal(NumberOutput.toString(nearest, newer)).compareTo(number) == 0);
        return isDouble ? Double.valueOf(nearest) : number;
    }

    private static Object base64(String text) {
        try {
            return Base64.getDecoder().decode(text);
        } catch (IllegalArgumentException mismatch) {
            return text;
        }
    }
}
