package dq.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.RunException;
import dq.ScratchFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DuckDbTest {
    @AutoClose
    private final ScratchFolder scratch = ScratchFolder.create();

    @AutoClose
    private final DuckDb database = new DuckDb(scratch, OptionalLong.empty());

    @ParameterizedTest
    @ValueSource(strings = {"a*", "a?", "a[1]", "a\\1", "a' %s $1"})
    void aPathNamesOneFileWhateverItsCharacters(String name, @TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("a1"), "another file");
        Path file = Files.writeString(folder.resolve(name), "this file");
        assertThat(database.count("(FROM read_text(%s) WHERE content = 'this file')".formatted(database.file(file))))
                .isEqualTo(1);
        assertThat(database.count("read_text(%s)".formatted(database.file(file))))
                .isEqualTo(1);
    }

    /** A stream must stop when it loads such a spool. If only its measures failed, it would use up its windows. */
    @Test
    void aPathThatDuckDbWouldSplitAtABackslashIsRefused() {
        assertThatThrownBy(() -> database.file(Path.of("/data/a\\b[1]")))
                .isInstanceOf(RunException.class)
                .hasMessageContaining("/data/a\\b[1]: DuckDB cannot open a path that has both a backslash");
    }
}
