package dq.griffin.dsl;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A token of SQL or of Griffin's rule language.
 *
 * @param text the token as written, except that a quoted name loses its quotes
 * @param clause the keyword of the clause that contains the token, or "" inside an expression's parentheses
 */
public record Token(Kind kind, String text, int start, String clause) {
    public enum Kind {
        WORD,
        QUOTED,
        STRING,
        NUMBER,
        SIGN,
        END
    }

    private static final Pattern NEXT = Pattern.compile("""
            (?:\\s+|--[^\\n]*|/\\*.*?\\*/)
            |(?<WORD>[\\p{L}_][\\p{L}\\p{N}_]*)
            |`(?<QUOTED>(?:[^`]++|``)*+)`
            |(?<STRING>'(?:[^'\\\\]++|\\\\.)*+'|"(?:[^"\\\\]++|\\\\.)*+")
            |(?<NUMBER>(?:\\d+(?:\\.\\d*)?|\\.\\d+)(?:[eE][+-]?\\d+)?\\w*)
            |(?<SIGN><=|>=|<>|!=|&&|\\|\\||.)""", Pattern.COMMENTS | Pattern.DOTALL);

    private static final Set<String> CLAUSES =
            Set.of("select", "from", "where", "group", "having", "order", "sort", "limit");

    /** Splits text into tokens, ending with {@link Kind#END}. It never fails: any unknown character is a sign. */
    public static List<Token> all(String text) {
        List<Token> tokens = new ArrayList<>();
        Deque<String> outer = new ArrayDeque<>();
        String clause = "";
        for (Matcher next = NEXT.matcher(text); next.find(); ) {
            for (Kind kind : Kind.values()) {
                String found = kind == Kind.END ? null : next.group(kind.name());
                if (found == null) {
                    continue;
                }
                Token token =
                        new Token(kind, kind == Kind.QUOTED ? found.replace("``", "`") : found, next.start(), clause);
                Token before = tokens.isEmpty() ? token : tokens.get(tokens.size() - 1);
                if (token.is("(")) {
                    outer.push(clause);
                    clause = clause.equals("from") && before.is("from", "join", ",", "(") ? clause : "";
                } else if (token.is(")") && !outer.isEmpty()) {
                    clause = outer.pop();
                } else if (kind == Kind.WORD && CLAUSES.contains(token.folded()) && !before.is(".")) {
                    clause = token.folded();
                }
                tokens.add(token);
            }
        }
        tokens.add(new Token(Kind.END, "", text.length(), ""));
        return tokens;
    }

    /** Returns the lower-case names that appear in a query where a table is expected. */
    public static Set<String> tables(String query) {
        List<Token> tokens = all(query);
        Set<String> tables = new LinkedHashSet<>();
        for (int i = 1; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.isName()
                    && token.clause.equals("from")
                    && tokens.get(i - 1).is("from", "join", ",", "(")) {
                tables.add(token.folded());
            }
        }
        return tables;
    }

    /** Returns the parenthesis that closes the one at the given index, or the end token if there is none. */
    static Token closing(List<Token> tokens, int opening) {
        int open = 0;
        for (Token token : tokens.subList(opening, tokens.size())) {
            open += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (open == 0) {
                return token;
            }
        }
        return tokens.get(tokens.size() - 1);
    }

    /** Splits text at the commas that are outside all brackets and quotes. */
    public static List<String> split(String text) {
        List<String> parts = new ArrayList<>();
        int from = 0;
        int open = 0;
        for (Token token : all(text)) {
            open += token.is("(", "[") ? 1 : token.is(")", "]") ? -1 : 0;
            if (token.kind() == Kind.END || (open == 0 && token.is(","))) {
                parts.add(text.substring(from, token.start()).strip());
                from = token.start() + 1;
            }
        }
        return parts;
    }

    public boolean is(String... wordsOrSigns) {
        return (kind == Kind.WORD || kind == Kind.SIGN) && List.of(wordsOrSigns).contains(folded());
    }

    public boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED;
    }

    public String folded() {
        return text.toLowerCase(Locale.ROOT);
    }
}
