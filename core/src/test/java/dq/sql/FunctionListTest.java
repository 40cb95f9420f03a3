package dq.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dq.sql.function.Aggregates;
import dq.sql.function.Functions;
import dq.sql.parse.Select;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FunctionListTest {
    /** The entries of the table that are written as operators. */
    private static final Set<String> KEYWORDS = Set.of("and", "or", "not", "in", "case", "div", "try_cast");

    @Test
    void theManualListsTheTable() throws IOException {
        String table = Files.readString(Path.of("../docs/reference/sql.md"))
                .replaceFirst("(?s).*?\n## Functions\n.*?\n(\\|.*?)\n\n.*", "$1");
        List<String> listed = Pattern.compile("`(\\w+)`")
                .matcher(table)
                .results()
                .map(name -> name.group(1))
                .toList();

        assertThat(listed.stream().filter(name -> !Select.Exploded.isGenerator(name)))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(Functions.names().stream(), Aggregates.names().stream())
                                .filter(name -> name.matches("\\w+") && !KEYWORDS.contains(name))
                                .toList());
    }
}
