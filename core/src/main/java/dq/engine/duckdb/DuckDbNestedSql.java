package dq.engine.duckdb;

import dq.engine.NestedSql;
import java.util.List;
import java.util.function.UnaryOperator;

/** DuckDB's list and JSON functions. The JSON functions fail on text that is not JSON, so each call is guarded. */
public final class DuckDbNestedSql implements NestedSql {
    public static final NestedSql SQL = new DuckDbNestedSql();

    private DuckDbNestedSql() {}

    @Override
    public String list(List<String> items) {
        return "[" + String.join(", ", items) + "]::VARCHAR[]";
    }

    @Override
    public String map(String list, UnaryOperator<String> mapping) {
        return "list_transform(%s, lambda item: %s)".formatted(list, mapping.apply("item"));
    }

    @Override
    public String withoutNulls(String list) {
        return "list_filter(%s, lambda item: item IS NOT NULL)".formatted(list);
    }

    @Override
    public String element(String list, long place) {
        return "(%s)[%s]".formatted(list, place + 1);
    }

    @Override
    public String rows(String list) {
        return "unnest(" + list + ")";
    }

    @Override
    public String numberedRows(List<String> items, String index, String item) {
        return "unnest(range(%s)) AS %s, unnest(%s) AS %s".formatted(items.size(), index, list(items), item);
    }

    @Override
    public String isJson(String text, char opening) {
        return "(CASE WHEN starts_with(%1$s, '%2$s') THEN json_valid(%1$s) ELSE false END)".formatted(text, opening);
    }

    @Override
    public String member(String text, String key) {
        String pointer = DuckDbDialect.quoted("/" + key.replace("~", "~0").replace("/", "~1"));
        return "CASE WHEN %s THEN json_extract_string(%s, %s) END".formatted(isJson(text, '{'), text, pointer);
    }

    @Override
    public String keys(String text) {
        return "CASE WHEN %s THEN json_keys(%s) END".formatted(isJson(text, '{'), text);
    }

    @Override
    public String elements(String text) {
        return "CASE WHEN %s THEN json_extract_string(%s, '$[*]') END".formatted(isJson(text, '['), text);
    }

    @Override
    public String quoted(String text) {
        return "to_json(" + text + ")::VARCHAR";
    }
}
