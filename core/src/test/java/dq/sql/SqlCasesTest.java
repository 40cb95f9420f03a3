package dq.sql;

import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import dq.Outcome;
import dq.Workspace;
import dq.config.ConfigValue;
import dq.config.Location;
import dq.config.Node;
import dq.config.Problems;
import dq.sql.parse.Expr;
import dq.sql.parse.Select;
import dq.sql.parse.SqlParser;
import dq.sql.type.SqlType;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlCasesTest extends InWorkspace {
    /** It matches a comment, a string or a whole name. The group is a name that is written as a call. */
    private static final Pattern TOKEN = Pattern.compile(
            "(?s)--[^\\n]*|/\\*.*?\\*/|r'[^']*'|r\"[^\"]*\"|'(?:[^'\\\\]|\\\\.)*'|\"(?:[^\"\\\\]|\\\\.)*\""
                    + "|([\\w.]+|`[^`]*`)\\(|[\\w.]+|`[^`]*`");

    @TestFactory
    Stream<DynamicTest> theEmbeddedEngineAnswersAsSparkDoes() throws IOException {
        List<SqlCases.Case> cases = SqlCases.all();
        Outcome outcome = Outcome.of(work, SqlCases.rules(work.folder(), cases), Instant.now());
        JsonNode measures = Workspace.parse(outcome.json()).get("measures");

        return IntStream.range(0, cases.size())
                .mapToObj(i -> dynamicTest(cases.get(i).sql(), () -> {
                    if (cases.get(i).overflows()) {
                        assertThat(measures.get(i).toString())
                                .as(cases.get(i).sql())
                                .contains("\"status\":\"error\"", "overflows");
                    } else {
                        cases.get(i).check(measures.get(i));
                    }
                }));
    }

    /** Another test holds the page against the translator's table. */
    @Test
    void everyFunctionInTheManualHasACase() throws Exception {
        Set<String> called = new HashSet<>();
        for (SqlCases.Case each : SqlCases.all()) {
            called.addAll(called(each));
        }
        String table = Files.readString(Path.of("../docs/reference/sql.md"))
                .replaceFirst("(?s).*?\n## Functions\n.*?\n(\\|.*?)\n\n.*", "$1");
        List<String> listed = Pattern.compile("`(\\w+)`")
                .matcher(table)
                .results()
                .map(name -> name.group(1))
                .toList();

        assertThat(listed).hasSizeGreaterThan(150);
        assertThat(listed.stream().filter(name -> !called.contains(name)))
                .as("functions that no case calls")
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '#', textBlock = """
            ABS(i) + length(lower(x))                        ; [1]   ; false ; abs length lower
            SELECT max(abs(i)) FROM (SELECT i FROM t) AS u   ; [1]   ; false ; abs max
            -i /* negative(i) */                             ; [1]   ; false ; ##
            x || 'concat(x)'                                 ; [1]   ; false ; ##
            char_length(x)                                   ; [1]   ; false ; char_length
            x LIKE ('a') OR day IS NULL                      ; [1]   ; false ; ##
            SELECT count(*) FILTER(WHERE i > 1) FROM t       ; [1]   ; false ; count
            WITH last(n) AS (SELECT 1) SELECT n FROM last    ; [1]   ; false ; ##
            abs(i)                                           ; error ; false ; ##
            abs(i)                                           ; []    ; false ; ##
            abs(i)                                           ; [1]   ; true  ; ##
            """)
    void onlyACallThatIsAnsweredCounts(String sql, String answer, boolean overflows, String names) throws Exception {
        assertThat(String.join(" ", called(new SqlCases.Case(sql, answer, overflows))))
                .isEqualTo(names);
    }

    /** The tree alone would take an operator for its function, and the text alone would take a keyword for one. */
    private static Set<String> called(SqlCases.Case each) throws ReflectiveOperationException {
        if (!each.hasRows()) {
            return Set.of();
        }
        String sql = each.query();
        ConfigValue value =
                new ConfigValue("a case", new Node.Scalar(sql, new Location("cases.txt", 1)), new Problems());
        Set<String> parsed = new HashSet<>();
        addCalls(SqlParser.parse(sql, value, Set.of("t"), SqlParser::query).tree(), parsed);
        return TOKEN.matcher(sql.toLowerCase(Locale.ROOT))
                .results()
                .map(token -> token.group(1))
                .filter(Objects::nonNull)
                .map(name -> name.replace("`", ""))
                .filter(parsed::contains)
                .collect(toCollection(TreeSet::new));
    }

    private static void addCalls(Object node, Set<String> names) throws ReflectiveOperationException {
        if (node instanceof Expr.Call call) {
            names.add(call.name());
        } else if (node instanceof Select.Exploded view) {
            names.add((view.columns().size() == 2 ? "posexplode" : "explode") + (view.outer() ? "_outer" : ""));
        }
        if (node instanceof List<?> items) {
            for (Object item : items) {
                addCalls(item, names);
            }
        } else if (node instanceof Record && !(node instanceof Expr.Literal) && !(node instanceof SqlType)) {
            for (RecordComponent part : node.getClass().getRecordComponents()) {
                addCalls(part.getAccessor().invoke(node), names);
            }
        }
    }
}
