package dq.griffin.dsl;

import java.util.List;
import java.util.Map;

/** Rewrites calls of the three functions that Griffin adds to Spark SQL, using Spark's built-in functions. */
public final class UdfRewriter {
    private static final int MAX_DEPTH = 100;

    /** A function's number of arguments, and its replacement as a {@link String#format} template. */
    private record Form(int arguments, String sql) {}

    private static final Map<String, Form> FORMS = Map.of(
            "index_of", new Form(2, "(array_position(%s, %s) - 1)"),
            "matches", new Form(2, "((%s) RLIKE concat('\\\\A(?:', %s, ')\\\\z'))"),
            "reg_replace", new Form(3, "regexp_replace(%s, %s, %s)"));

    private UdfRewriter() {}

    /** Replaces the calls in the SQL. A call with the wrong argument count is left for the translator to reject. */
    public static String expand(String sql) {
        return expand(sql, 0);
    }

    private static String expand(String sql, int depth) {
        List<Token> tokens = Token.all(sql);
        StringBuilder expanded = new StringBuilder();
        int copied = 0;
        for (int i = 0; i < tokens.size() && depth < MAX_DEPTH; i++) {
            Token name = tokens.get(i);
            Form form = name.isName() && name.start() >= copied ? FORMS.get(name.folded()) : null;
            if (form == null || !tokens.get(i + 1).is("(")) {
                continue;
            }
            int open = tokens.get(i + 1).start();
            int close = Token.closing(tokens, i + 1).start();
            List<String> arguments = Token.split(sql.substring(open + 1, close));
            if (arguments.size() == form.arguments() && close < sql.length()) {
                expanded.append(sql, copied, name.start())
                        .append(form.sql()
                                .formatted(arguments.stream()
                                        .map(text -> expand(text, depth + 1))
                                        .toArray()));
                copied = close + 1;
            }
        }
        return expanded.append(sql, copied, sql.length()).toString();
    }
}
