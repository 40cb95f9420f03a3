package dq.sql.parse;

import dq.Spelling;
import dq.config.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the names that SQL may refer to without parsing it, for SQL that only Spark can read. It may find too many. */
public final class ReferenceScanner {
    private static final String NAME = "(?:`(?:[^`]++|``)*+`|[\\p{L}\\p{N}_]++)";
    private static final Pattern PART = Pattern.compile(NAME);
    private static final Pattern TOKEN = Pattern.compile(
            "(?<comment>--[^\\n]*+|/\\*.*?\\*/)|r'[^']*+'|r\"[^\"]*+\"|'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\""
                    + "|(?<name>%1$s(?:\\s*\\.\\s*%1$s)*+)|\\S".formatted(NAME),
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    /** Keywords with which a query can use columns that it does not name. */
    private static final Set<String> TAKE_ALL = Set.of("natural", "table", "pivot", "unpivot", "identifier");

    private static final Set<String> BEFORE_STAR = Set.of("select", "distinct", "all", ",", ".", "(");
    private static final Set<String> BEFORE_TABLE = Set.of("from", "join", "table", ",", "(");

    private ReferenceScanner() {}

    static References of(String sql, Location location, Set<String> sources) {
        References references = new References(location, sources);
        String last = "";
        String beforeLast = "";
        for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
            if (token.group("comment") != null) {
                continue;
            }
            String word = Spelling.fold(token.group());
            if (token.group("name") != null) {
                List<String> parts = parts(token.group());
                references.add(parts);
                if (parts.size() == 1 && BEFORE_TABLE.contains(last)) {
                    references.addTable(parts.get(0));
                }
            }
            boolean counted = last.equals("(") && beforeLast.equals("count");
            if (TAKE_ALL.contains(word)
                    || (word.equals("from") && (last.isEmpty() || last.equals("(")))
                    || (word.equals("*") && BEFORE_STAR.contains(last) && !counted)) {
                references.addStar();
            }
            beforeLast = last;
            last = word;
        }
        return references;
    }

    /** Returns the first part of each dotted name in the SQL, in lower case. */
    public static Set<String> qualifiers(String sql) {
        return names(sql)
                .filter(parts -> parts.size() > 1)
                .map(parts -> Spelling.fold(parts.get(0)))
                .collect(Collectors.toSet());
    }

    /** Returns every name in the SQL in lower case, including the names of fields. */
    public static Set<String> words(String sql) {
        return names(sql).flatMap(List::stream).map(Spelling::fold).collect(Collectors.toSet());
    }

    private static Stream<List<String>> names(String sql) {
        List<List<String>> names = new ArrayList<>();
        for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
            if (token.group("name") != null) {
                names.add(parts(token.group()));
            }
        }
        return names.stream();
    }

    /** Splits a dotted name into its parts, and removes their backticks. */
    public static List<String> parts(String name) {
        return PART.matcher(name)
                .results()
                .map(MatchResult::group)
                .map(part -> part.startsWith("`")
                        ? part.substring(1, part.length() - 1).replace("``", "`")
                        : part)
                .toList();
    }
}
