package dq.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class SqlCasesTest extends InShell {
    @TestFactory
    Stream<DynamicTest> theEmbeddedEngineAnswersAsSparkDoes() throws IOException {
        List<SqlCases.Case> cases = SqlCases.all();
        SqlCases.write(shell, cases);
        Shell.Ran ran = shell.dq(SqlCases.RUN);
        assertThat(ran.out()).as(ran.err()).isNotEmpty();
        JsonNode measures = SqlCases.JSON.readTree(ran.out()).get("measures");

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
    void everyFunctionInTheManualHasACase() throws IOException {
        String sql = SqlCases.all().stream().map(SqlCases.Case::sql).collect(joining("\n"));
        String listed = Files.readString(Bash.CHECKOUT.resolve("docs/reference/sql.md"))
                .replaceFirst("(?s).*?\n## Functions\n.*?\n(\\|.*?)\n\n.*", "$1");

        assertThat(Pattern.compile("`(\\w+)`").matcher(listed).results().map(name -> name.group(1)))
                .hasSizeGreaterThan(150)
                .allSatisfy(name -> assertThat(Pattern.compile("(?i)\\b" + name + "\\b[( ]")
                                .matcher(sql)
                                .find())
                        .as(name)
                        .isTrue());
    }
}
