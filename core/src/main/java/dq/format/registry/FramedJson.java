package dq.format.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dq.Json;
import dq.format.debezium.ConnectJson;
import dq.format.debezium.LogicalTypes;
import dq.value.MalformedRecordException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decodes framed JSON. Kafka Connect's JSON Schema converter writes a date as a number and bytes as Base64, and gives
 * the logical type as the schema's {@code title}. Values are not validated against the schema.
 */
final class FramedJson implements SchemaCache.Reader {
    private static final ObjectReader READER = JsonMapper.builder(Json.FACTORY.copy())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build()
            .reader();

    private static final int MAX_EXPONENT = 1000;
    private static final int MAX_REFERENCES = 100;

    /** A part of a schema, with the document in which its own references are looked up. */
    private record Part(JsonNode node, JsonNode document) {
        Part with(JsonNode other) {
            return new Part(other, document);
        }
    }

    private final JsonNode root;
    private final Map<String, JsonNode> references = new HashMap<>();
    private final boolean encoded;

    FramedJson(RegistryApi.Definition schema) {
        root = RegistryClient.json(schema.text());
        schema.references().forEach((name, text) -> references.put(name, RegistryClient.json(text)));
        encoded = Stream.concat(Stream.of(root), references.values().stream())
                .anyMatch(document -> document.findValuesAsText("connect.type").contains("bytes")
                        || document.toString()
                                .matches("(?s).*\"title\":\"(org\\.apache\\.kafka\\.connect|io\\.debezium)\\..*"));
    }

    /** Returns whether the schema has any value that needs decoding. */
    boolean hasEncodedValues() {
        return encoded;
    }

    @Override
    public @Nullable Object read(RegistryApi.Frame frame) throws MalformedRecordException {
        if (!encoded) {
            return ConnectJson.read(frame.remainingPayload(), 0);
        }
        try {
            JsonNode value =
                    READER.readTree(UTF_8.newDecoder().decode(frame.payload()).toString());
            if (value.isMissingNode()) {
                throw new MalformedRecordException("the value is empty");
            }
            return value(value, new Part(root, root));
        } catch (CharacterCodingException e) {
            throw new MalformedRecordException("not UTF-8");
        } catch (JsonProcessingException e) {
            throw new MalformedRecordException("not JSON: " + Json.errorMessage(e));
        }
    }

    private @Nullable Object value(JsonNode node, Part declared) {
        Part schema = resolve(declared);
        boolean bytes = schema.node().path("connect.type").asText().equals("bytes");
        if (bytes && node.isNumber() && Math.abs(node.decimalValue().scale()) < MAX_EXPONENT) {
            // The converter writes decimals as JSON numbers when its decimal.format is NUMERIC.
            return node.decimalValue();
        }
        Object stored = bytes && node.isTextual() ? base64(node.textValue()) : stored(node, schema);
        String title = schema.node().path("title").asText();
        // Any other title is only a description, even if it is a word such as "date".
        return stored != null && (title.startsWith("org.apache.kafka.connect.") || title.startsWith("io.debezium."))
                ? LogicalTypes.decode(
                        title,
                        schema.node().path("connect.parameters").path("scale").asInt(),
                        stored)
                : stored;
    }

    private @Nullable Object stored(JsonNode node, Part schema) {
        if (node.isObject()) {
            Map<String, @Nullable Object> members = new LinkedHashMap<>();
            for (Map.Entry<String, JsonNode> member : node.properties()) {
                JsonNode type = schema.node().path("properties").path(member.getKey());
                members.put(
                        member.getKey(),
                        value(
                                member.getValue(),
                                schema.with(type.isMissingNode() ? schema.node().path("additionalProperties") : type)));
            }
            return members;
        } else if (node.isArray()) {
            List<@Nullable Object> elements = new ArrayList<>();
            node.forEach(element ->
                    elements.add(value(element, schema.with(schema.node().path("items")))));
            return elements;
        } else if (node.isNumber()) {
            return node.isIntegralNumber() ? node.numberValue() : Double.valueOf(node.doubleValue());
        }
        return node.isBoolean() ? Boolean.valueOf(node.booleanValue()) : node.textValue();
    }

    /** Follows {@code $ref}, and a {@code oneOf} of null and one other type, which is how an optional field is written. */
    private Part resolve(Part declared) {
        Part schema = declared;
        for (int step = 0; step < MAX_REFERENCES; step++) {
            JsonNode node = schema.node();
            JsonNode choices = node.path("oneOf");
            if (node.path("$ref").isTextual()) {
                String[] target = (node.path("$ref").asText() + "#").split("#", -1);
                JsonNode document = target[0].isEmpty()
                        ? schema.document()
                        : references.getOrDefault(target[0], MissingNode.getInstance());
                schema = new Part(
                        target[1].matches("(/.*)?") ? document.at(target[1]) : MissingNode.getInstance(), document);
            } else if (choices.size() == 2 && (isNull(choices.path(0)) || isNull(choices.path(1)))) {
                schema = schema.with(choices.path(isNull(choices.path(0)) ? 1 : 0));
            } else {
                break;
            }
        }
        return schema;
    }

    private static boolean isNull(JsonNode schema) {
        return schema.path("type").asText().equals("null");
    }

    private static Object base64(String text) {
        try {
            return Base64.getDecoder().decode(text);
        } catch (IllegalArgumentException mismatch) {
            return text;
        }
    }
}
