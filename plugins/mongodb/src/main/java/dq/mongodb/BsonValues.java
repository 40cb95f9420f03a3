package dq.mongodb;

import dq.result.Metric;
import dq.result.Metrics;
import dq.value.Decimals;
import dq.value.JsonText;
import dq.value.StoredType;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.bson.BsonArray;
import org.bson.BsonBinarySubType;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonDouble;
import org.bson.BsonInt64;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** Converts between BSON and the values of dq's rows and results. */
final class BsonValues {
    /** The most fields whose types are followed in one object, since a document may use ids as names. */
    private static final int MAX_TYPED = 1000;

    private BsonValues() {}

    static Map<String, @Nullable Object> members(BsonDocument document) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        document.forEach((name, value) -> members.put(name, plain(value)));
        return members;
    }

    /** Gives each value the form that it has in a change topic of the same collection. */
    private static @Nullable Object plain(BsonValue value) {
        return switch (value.getBsonType()) {
            case NULL, UNDEFINED -> null;
            case DOCUMENT -> members(value.asDocument());
            case ARRAY ->
                value.asArray().stream()
                        .<@Nullable Object>map(BsonValues::plain)
                        .toList();
            case STRING -> value.asString().getValue();
            case SYMBOL -> value.asSymbol().getSymbol();
            case BOOLEAN -> value.asBoolean().getValue();
            case INT32, INT64 -> value.asNumber().longValue();
            case DOUBLE -> value.asDouble().getValue();
            case DECIMAL128 -> {
                String text = value.asDecimal128().getValue().toString();
                yield Decimals.parse(text).<Object>map(number -> number).orElse(text);
            }
            case OBJECT_ID -> value.asObjectId().getValue().toHexString();
            case DATE_TIME -> Instant.ofEpochMilli(value.asDateTime().getValue());
            case BINARY ->
                isUuid(value) ? value.asBinary().asUuid() : value.asBinary().getData();
            default -> {
                String wrapped = new BsonDocument("v", value).toJson();
                yield new JsonText(wrapped.substring(wrapped.indexOf(':') + 1, wrapped.length() - 1)
                        .strip());
            }
        };
    }

    private static boolean isUuid(BsonValue value) {
        return value.asBinary().getType() == BsonBinarySubType.UUID_STANDARD.getValue()
                && value.asBinary().getData().length == 16;
    }

    /** Notes the types of a document's fields. A field that has had two types has none. */
    static void addTypes(BsonDocument document, Map<String, StoredType> types) {
        document.forEach((name, value) -> {
            if (!value.isNull() && (types.size() < MAX_TYPED || types.containsKey(name))) {
                types.put(name, merged(types.get(name), value));
            }
        });
    }

    private static StoredType merged(@Nullable StoredType known, BsonValue value) {
        if (value.isDocument() && (known == null || known instanceof StoredType.ObjectOf)) {
            Map<String, StoredType> members =
                    new HashMap<>(known instanceof StoredType.ObjectOf object ? object.members() : Map.of());
            addTypes(value.asDocument(), members);
            return StoredType.struct(members);
        }
        if (value.isArray() && (known == null || known instanceof StoredType.ListOf)) {
            StoredType element = known == null ? null : known.element();
            for (BsonValue each : value.asArray()) {
                element = each.isNull() ? element : merged(element, each);
            }
            return new StoredType.ListOf(Objects.requireNonNullElse(element, StoredType.Scalar.UNKNOWN));
        }
        StoredType own = switch (value.getBsonType()) {
            case STRING, OBJECT_ID -> StoredType.Scalar.TEXT;
            case BOOLEAN -> StoredType.Scalar.BOOLEAN;
            case INT32, INT64, DECIMAL128 -> StoredType.Scalar.NUMBER;
            case DOUBLE -> StoredType.Scalar.DOUBLE;
            case DATE_TIME -> StoredType.Scalar.TIMESTAMP;
            case BINARY -> isUuid(value) ? StoredType.Scalar.UNKNOWN : StoredType.Scalar.BINARY;
            default -> StoredType.Scalar.UNKNOWN;
        };
        return known == null || known.equals(own) ? own : StoredType.Scalar.UNKNOWN;
    }

    /** Builds a document directly. Parsing its JSON would read a column called {@code $date} as extended JSON. */
    static BsonDocument document(Metrics members) {
        BsonDocument document = new BsonDocument();
        members.entries().forEach((name, member) -> document.put(name.replace('\0', ' '), bson(member)));
        return document;
    }

    private static BsonValue bson(Metric value) {
        if (value instanceof Metrics members) {
            return document(members);
        } else if (value instanceof Metric.Series series) {
            return new BsonArray(series.items().stream().map(BsonValues::bson).toList());
        } else if (value instanceof Metric.Flag flag) {
            return BsonBoolean.valueOf(flag.value());
        } else if (value instanceof Metric.Amount amount) {
            BigDecimal number = amount.value();
            return number.scale() <= 0 && number.toBigInteger().bitLength() < Long.SIZE
                    ? new BsonInt64(number.longValue())
                    : new BsonDouble(number.doubleValue());
        }
        return value instanceof Metric.Text text ? new BsonString(text.value()) : BsonNull.VALUE;
    }
}
