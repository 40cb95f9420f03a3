package dq.sql.function;

import dq.Words;
import dq.sql.parse.InvalidSqlException;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Evaluates regular expressions with Java's engine, as Spark does. */
final class Regexes {
    private static final TextCache<Pattern> PATTERNS = new TextCache<>(Pattern::compile);

    /** Patterns that mean the same in RE2 and Java on printable ASCII: no flags, lookaround or nested classes. */
    private static final Pattern PORTABLE = Pattern.compile("(?:\\^|\\$|\\||\\((?:\\?:)?(?![?*+{])"
            + "|(?:[ -~&&[^\\\\\\[\\]{}()*+?^$|]]|\\\\[dDwWsS\\p{Punct}]|\\)"
            + "|\\[\\^?-?(?:\\p{Alnum}-\\p{Alnum}|\\\\[dws\\p{Punct}]|[ -~&&[^-\\\\\\[\\]&^:]])++-?\\])"
            + "(?:[*+?]|\\{[0-9]{1,2}(?:,[0-9]{0,2})?\\}(?!.*\\)\\{))?)*+");

    private Regexes() {}

    static Pattern of(String pattern) {
        try {
            return PATTERNS.of(pattern);
        } catch (PatternSyntaxException e) {
            throw new InvalidSqlException(Words.quoted(pattern) + " is no regular expression: " + e.getDescription());
        }
    }

    static boolean isPortable(String pattern) {
        return PORTABLE.matcher(pattern).matches();
    }

    static Stream<String> groups(String text, String pattern, int group) {
        return of(pattern).matcher(text).results().map(match -> Objects.requireNonNullElse(match.group(group), ""));
    }

    static String[] split(String text, String pattern, int limit) {
        if (pattern.isEmpty() && !text.isEmpty()) {
            int characters = text.codePointCount(0, text.length());
            return of("(?s)(?<=.)(?![\\udc00-\\udfff])")
                    .split(text, limit <= 0 ? characters : Math.min(limit, characters));
        }
        return of(pattern).split(text, limit == 0 ? -1 : limit);
    }
}
