package dq.sql.parse;

import dq.Spelling;
import dq.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rewrites Spark SQL for JSqlParser, whose lexer differs. Strings and quoted names are read by Spark's rules and
 * replaced with numbered placeholders. The few forms that JSqlParser lacks are rewritten as forms that it has.
 */
final class SqlPreprocessor {
    /** The function that an interval literal becomes. */
    static final String INTERVAL = "dq_interval";

    private static final String UNIT = "(?:year|month|week|day|hour|minute|second|millisecond|microsecond)s?\\b";
    private static final Pattern TOKEN = Pattern.compile(
            "(?<comment>--[^\\n]*+|/\\*.*?\\*/)"
                    + "|(?<raw>r'[^']*+'|r\"[^\"]*+\")"
                    + "|(?<string>'(?:[^'\\\\]++|\\\\.|'')*+'|\"(?:[^\"\\\\]++|\\\\.|\"\")*+\")"
                    + "|(?<quoted>`(?:[^`]++|``)*+`)"
                    + "|interval\\s+(?<interval>(?:'?\\s*[+-]?[0-9]+'?\\s+" + UNIT + "'?\\s*)++)"
                    + "|(?<join>(?:left\\s+)?(?:anti|semi)\\s+join\\b)"
                    + "|(?<number>(?:[0-9]+\\.?[0-9]*|\\.[0-9]+)(?:e[+-]?[0-9]+)?)(?<suffix>bd|[ldfsy])?(?![\\w])"
                    + "|(?<word>\\w+)|==|.",
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    private static final Pattern ESCAPE =
            Pattern.compile("\\\\(?:u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|([01][0-7]{2})|(.))|''|\"\"", Pattern.DOTALL);
    /** Matches the end of SQL that an operand must follow. A {@code like} there is the function, and not the operator. */
    private static final Pattern BEFORE_OPERAND =
            Pattern.compile("(?i)(^|[(,=<>]|\\b(select|where|and|or|when|then|else|on|having))\\s*(not\\s+)*$");

    private static final Pattern NUMBERED = Pattern.compile("'([0-9]+)'|`q([0-9]+)`");

    /** Words that are ordinary names in Spark, but that JSqlParser reserves for other dialects. */
    private static final Set<String> NOT_RESERVED = Set.of("""
            absent check connect connect_by_root constraint csv distinctrow errors excludes extend fbv final force
            foreign global high import includes inverse low nocycle only optimize output preferring prewhere prior
            procedure public returning returns sample script settings skip sql_cache sql_calc_found_rows sql_no_cache
            start statement straight_join top unique use verify xmlserialize xor""".split("\\s+", -1));

    private final List<String> texts = new ArrayList<>();
    private final StringBuilder out = new StringBuilder();
    private boolean afterString;

    SqlPreprocessor(String sql) {
        Matcher token = TOKEN.matcher(sql.strip().replaceFirst(";$", ""));
        while (token.find()) {
            add(token);
        }
    }

    private void add(Matcher token) {
        String text = token.group();
        if (token.group("comment") != null || text.isBlank()) {
            out.append(' ');
            return;
        }
        if (token.group("raw") != null || token.group("string") != null) {
            addString(token.group("raw") != null ? text.substring(2, text.length() - 1) : unescaped(text));
            return;
        }
        afterString = false;
        if (token.group("quoted") != null) {
            out.append("`q" + keep(text.substring(1, text.length() - 1).replace("``", "`")) + "`");
        } else if (token.group("interval") != null) {
            out.append(INTERVAL + "('" + keep(token.group("interval").replace("'", "")) + "') ");
        } else if (token.group("join") != null) {
            // JSqlParser has no anti join, so GLOBAL marks one. A GLOBAL in the rule is quoted as a name.
            out.append(Spelling.fold(text).contains("anti") ? "GLOBAL LEFT SEMI JOIN" : "LEFT SEMI JOIN");
        } else if (token.group("suffix") != null) {
            out.append(suffixed(token.group("number"), token.group("suffix")));
        } else if (NOT_RESERVED.contains(Spelling.fold(text))
                || (text.matches("(?i)i?like") && BEFORE_OPERAND.matcher(out).find())) {
            out.append("`q" + keep(text) + "`");
        } else if ("'\"`".contains(text)) {
            throw new InvalidSqlException("the SQL has a " + text + " that is never closed");
        } else if (text.equals(";")) {
            throw new InvalidSqlException("the SQL must be one query or expression, without ; inside");
        } else if (token.group("word") == null
                && token.group("number") == null
                && !text.matches("[-+*/%=<>!|&^~(),.:\\[\\]]+")) {
            throw new InvalidSqlException(
                    "the SQL has " + Words.quoted(text) + " outside quotes; put such a name in `backticks`");
        } else {
            // Put spaces around a slash, because JSqlParser reads // as the start of a comment.
            out.append(text.equals("==") ? "=" : text.equals("/") ? " / " : text);
        }
    }

    /** Adds a string literal. Adjacent literals are concatenated. */
    private void addString(String value) {
        if (afterString) {
            texts.set(texts.size() - 1, texts.get(texts.size() - 1) + value);
        } else {
            out.append("'" + keep(value) + "'");
        }
        afterString = true;
    }

    private static String suffixed(String number, String suffix) {
        return switch (Spelling.fold(suffix)) {
            case "l" -> "CAST(" + number + " AS bigint)";
            case "d" -> "CAST(" + number + " AS double)";
            default -> throw InvalidSqlException.unsupported("the literal " + number + suffix);
        };
    }

    private static String unescaped(String literal) {
        return ESCAPE.matcher(literal.substring(1, literal.length() - 1)).replaceAll(escape -> {
            String hex = escape.group(1) != null ? escape.group(1) : escape.group(2);
            String text = escape.group();
            if (hex != null) {
                text = Character.toString(Integer.parseInt(hex, 16));
            } else if (escape.group(3) != null) {
                text = Character.toString(Integer.parseInt(escape.group(3), 8));
            } else if (escape.group(4) != null) {
                int known = "0bnrtZ".indexOf(escape.group(4));
                text = known >= 0
                        ? "\0\b\n\r\t\032".substring(known, known + 1)
                        : "%_".contains(escape.group(4)) ? text : escape.group(4);
            } else if (text.charAt(0) == literal.charAt(0)) {
                text = text.substring(1);
            }
            return Matcher.quoteReplacement(text);
        });
    }

    private int keep(String text) {
        texts.add(text);
        return texts.size() - 1;
    }

    String sql() {
        return out.toString();
    }

    /** Returns the original string for a placeholder's number. */
    String string(String number) {
        return texts.get(Integer.parseInt(number));
    }

    String name(String written) {
        return written.startsWith("`") ? string(written.substring(2, written.length() - 1)) : written;
    }

    /** Returns a part of the parsed SQL for use in a message, with the placeholders restored. */
    String shown(Object node) {
        return Words.shortened(NUMBERED.matcher(node.toString().strip())
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group(1) != null ? "'" + string(found.group(1)) + "'" : string(found.group(2)))));
    }
}
