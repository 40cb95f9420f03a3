package dq.value;

import com.fasterxml.jackson.core.JsonToken;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads an array as PostgreSQL exports it, such as {@code {1,NULL,"a b"}}. Every element is a string or null. */
final class ArrayLiteral {
    private static final Pattern TOKEN = Pattern.compile("(?s)\\G(?:[{},]|\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^{},\"]++))");

    /** PostgreSQL's own limit on dimensions. */
    private static final int MAX_DEPTH = 6;

    private ArrayLiteral() {}

    static Optional<JsonValue> parse(String text) {
        if (!text.startsWith("{")) {
            return Optional.empty();
        }
        Deque<List<JsonValue>> open = new ArrayDeque<>();
        Matcher token = TOKEN.matcher(text);
        boolean afterElement = false;
        while (token.find() && open.size() <= MAX_DEPTH) {
            char first = text.charAt(token.start());
            boolean closesEmpty = first == '}' && open.element().isEmpty();
            if (afterElement != (first == ',' || first == '}') && !closesEmpty) {
                break;
            }
            if (first == '{') {
                open.push(new ArrayList<>());
            } else if (first == '}') {
                JsonValue closed = new JsonValue.Elements(open.pop());
                if (open.isEmpty()) {
                    return Optional.of(closed).filter(whole -> token.end() == text.length());
                }
                open.element().add(closed);
            } else if (first != ',') {
                open.element().add(element(token));
            }
            afterElement = first != '{' && first != ',';
        }
        return Optional.empty();
    }

    private static JsonValue element(Matcher token) {
        if (token.group(1) != null) {
            return new JsonValue.Scalar(token.group(1).replaceAll("(?s)\\\\(.)", "$1"), JsonToken.VALUE_STRING);
        }
        return token.group(2).equals("NULL")
                ? new JsonValue.Scalar(null, JsonToken.VALUE_NULL)
                : new JsonValue.Scalar(token.group(2), JsonToken.VALUE_STRING);
    }
}
