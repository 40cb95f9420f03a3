package dq.spark;

import dq.engine.NestedSql;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.types.DataTypes;

/** Spark SQL for arrays and JSON. It parses with {@link JsonParts}, because Spark's functions accept invalid JSON. */
record SparkNestedSql(Udfs udfs) implements NestedSql {
    @Override
    public String list(List<String> items) {
        return "CAST(array(" + String.join(", ", items) + ") AS ARRAY<STRING>)";
    }

    @Override
    public String map(String list, UnaryOperator<String> mapping) {
        return "transform(%s, item -> %s)".formatted(list, mapping.apply("item"));
    }

    @Override
    public String withoutNulls(String list) {
        return "array_compact(" + list + ")";
    }

    @Override
    public String element(String list, long place) {
        return "get(%s, %s)".formatted(list, place);
    }

    @Override
    public String rows(String list) {
        return "explode(" + list + ")";
    }

    @Override
    public String numberedRows(List<String> items, String index, String item) {
        return "posexplode(%s) AS (%s, %s)".formatted(list(items), index, item);
    }

    @Override
    public String isJson(String text, char opening) {
        return "(CASE WHEN startswith(%s, '%s') THEN %s ELSE false END)"
                .formatted(
                        text,
                        opening,
                        udfs.ofText(List.of("is_json"), DataTypes.BooleanType, JsonParts::isWhole, text));
    }

    @Override
    public String member(String text, String key) {
        return udfs.ofText(
                List.of("member", key),
                DataTypes.StringType,
                value -> JsonParts.members(value)
                        .map(members -> members.get(key))
                        .orElse(null),
                text);
    }

    @Override
    public String keys(String text) {
        return udfs.ofText(
                List.of("keys"),
                Udfs.TEXTS,
                value -> JsonParts.members(value)
                        .map(members -> List.copyOf(members.keySet()))
                        .orElse(null),
                text);
    }

    @Override
    public String elements(String text) {
        return udfs.ofText(
                List.of("elements"),
                Udfs.TEXTS,
                value -> JsonParts.elements(value).orElse(null),
                text);
    }

    @Override
    public String quoted(String text) {
        return udfs.ofAny(List.of("json"), DataTypes.StringType, SparkValueTexts::json, text);
    }
}
