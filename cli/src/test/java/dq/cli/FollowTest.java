package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("servers")
class FollowTest extends InShell {
    private static final String FOLLOW = "transform copy --from app.log --follow";

    private Instant clock = Instant.parse("2020-01-01T00:00:00Z");

    private Path path(String name) {
        return shell.folder.resolve(name);
    }

    /** Each write is a minute after the last, so that no test rests on the grain of the file system's clock. */
    private void append(String name, String text) throws IOException {
        Files.writeString(path(name), text, CREATE, APPEND);
        clock = clock.plusSeconds(60);
        Files.setLastModifiedTime(path(name), FileTime.from(clock));
    }

    private void rotate(String how, String name) throws IOException {
        if (how.equals("copy")) {
            append(name, shell.read("app.log"));
            shell.file("app.log", "");
        } else if (how.equals("rename")) {
            Files.move(path("app.log"), path(name));
        } else {
            try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(path(name)))) {
                Files.copy(path("app.log"), out);
            }
            Files.setLastModifiedTime(path(name), Files.getLastModifiedTime(path("app.log")));
            Files.delete(path("app.log"));
        }
    }

    private String once() {
        Shell.Ran ran = shell.dq(FOLLOW + " --once");
        assertThat(ran.exit()).as(ran.err()).isZero();
        return ran.out();
    }

    private static void await(Shell.Running follow, String end) throws Exception {
        Shell.eventually(
                () -> follow.soFar().out().endsWith(end) || follow.exit().isDone());
    }

    @Test
    void holdsBackAHalfWrittenLineEvenAcrossRuns() throws IOException {
        append("app.log", "one\r\n\ntw");
        assertThat(once()).isEqualTo("one\n");
        assertThat(once()).isEmpty();
        append("app.log", "o\nthr");
        assertThat(once()).isEqualTo("two\n");
        rotate("rename", "app.log.1");
        append("app.log.1", "ee");
        assertThat(once()).isEmpty();
        append("app.log", "fo");
        assertThat(once()).isEqualTo("three\n");
        append("app.log", "ur\n");
        assertThat(once()).isEqualTo("four\n");
    }

    @Test
    void goesOnThroughEitherRotationWhileItRuns() throws Exception {
        try (Shell.Running follow = shell.start(FOLLOW)) {
            Shell.eventually(() -> follow.soFar().err().contains("waiting for it"));
            append("app.log", "1\n");
            await(follow, "1\n");
            rotate("rename", "app.log-20200101");
            append("app.log", "");
            append("app.log-20200101", "2\n");
            await(follow, "2\n");
            append("app.log", "3\n");
            await(follow, "3\n");
            append("app.log", "4\n");
            rotate("copy", "app.log-20200102");
            append("app.log", "5 is longer than all before it\n");
            await(follow, "it\n");
            Shell.Ran ran = follow.stop();
            assertThat(ran.out()).isEqualTo("1\n2\n3\n4\n5 is longer than all before it\n");
            assertThat(ran.exit()).isZero();
            assertThat(ran.err()).doesNotContain("lost");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "rename, app.log.3, app.log.2, app.log.1",
        "copy, app.log.3, app.log.2, app.log.1",
        "pack, app.log.3.gz, app.log.2.gz, app.log.1.gz",
        "rename, app-2020-01-01.log, app-2020-01-02.log, app-2020-01-03.log"
    })
    void catchesUpWithRotationsThatItSleptThrough(String how, String older, String first, String second)
            throws IOException {
        append("app.log", "from before the first run\n");
        rotate(how, older);
        append("app.log", "1\n");
        assertThat(once()).isEqualTo("1\n");
        append("app.log", "2\n");
        rotate(how, first);
        append("app.log.bak", "no part of the log\n");
        append("app-2.log", "another log\n");
        append("app.log", "3\n");
        rotate(how, second);
        append("app.log", "4\n5\n");
        assertThat(once()).isEqualTo("2\n3\n4\n5\n");
        assertThat(once()).isEmpty();
    }

    @Test
    void findsWhatWasWrittenAndRotatedAfterARunThatSawNothing() throws IOException {
        append("app.log", "");
        assertThat(once()).isEmpty();
        append("app.log", "1\n");
        rotate("copy", "app.log.1");
        append("app.log", "2\n");
        assertThat(once()).isEqualTo("1\n2\n");
    }

    @Test
    void tellsANewFileFromTheOldOneThatBeginsAlike() throws IOException {
        append("app.log", "started\n");
        once();
        rotate("rename", "app.log.1");
        append("app.log", "started\nready\n");
        assertThat(once()).isEqualTo("started\nready\n");
    }

    @Test
    void repeatsNothingOfACopyThatEndsBeforeWhatItRead() throws IOException {
        append("app.log", "1\n2\n");
        once();
        append("app.log.1", "1\n");
        shell.file("app.log", "3\n");
        assertThat(once()).isEqualTo("3\n");
    }

    @Test
    void warnsOfATruncationWithNoCopyAndSkipsTheHoleThatItLeaves() throws IOException {
        append("app.log", "1\n");
        once();
        Files.write(path("app.log"), "\0\0002\n".getBytes(UTF_8));
        Shell.Ran ran = shell.dq(FOLLOW + " --once");
        assertThat(ran.out()).isEqualTo("2\n");
        assertThat(ran.err()).contains("truncated or replaced", "up to byte 2");
    }

    @Test
    void appendsToItsFileAndKeepsAPositionForEachRoute() throws IOException {
        append("app.log", "1\n");
        shell.dq(FOLLOW + " --once --to out.txt");
        append("app.log", "2\n");
        shell.dq(FOLLOW + " --once --to out.txt");
        assertThat(shell.read("out.txt")).isEqualTo("1\n2\n");
        assertThat(once()).isEqualTo("1\n2\n");
    }

    @Test
    void readsAStoredPositionOfItsOwnFormatOnly() throws IOException {
        append("app.log", "123456789\nnext\n");
        Files.createDirectory(path("kept"));
        String line = FOLLOW + " --once --checkpoint kept";
        shell.file("kept/position.json", """
                {"version":1,"inode":"","offset":10,"first-line":3808858755,"checksum":2453011508,"modified":0}""");
        assertThat(shell.dq(line).out()).isEqualTo("next\n");
        Shell.Ran newer = shell.file("kept/position.json", "{\"version\":2}").dq(line);
        assertThat(newer.exit()).isEqualTo(3);
        assertThat(newer.err()).contains("has format 2");
        assertThat(shell.file("kept/position.json", "{\"vers").dq(line).err()).contains("is damaged; remove it");
    }

    @Test
    void refusesASecondFollowerAndWhatCannotBeFollowed() throws Exception {
        assertThat(shell.dq(FOLLOW + " --once").exit()).isEqualTo(3);
        append("app.log", "1\n");
        try (Shell.Running first = shell.start(FOLLOW)) {
            await(first, "1\n");
            assertThat(shell.dq(FOLLOW).err()).contains("Another transform is following");
        }
        for (String from : new String[] {"-", "kafka:t", "app.log.gz", "."}) {
            assertThat(shell.dq("transform copy --follow --from " + from).exit())
                    .as(from)
                    .isEqualTo(2);
        }
    }

    @Test
    void aFirstRunThatCommittedNothingStillFixesTheStart() throws Exception {
        append("app.log", "a\n");
        try (Shell.Running first = shell.start(FOLLOW + " --delay 1h --checkpoint kept")) {
            Shell.eventually(() -> Files.exists(path("kept/position.json")));
            assertThat(first.stop().out()).isEmpty();
        }
        rotate("rename", "app.log.1");
        append("app.log", "b\n");
        assertThat(shell.dq(FOLLOW + " --once --checkpoint kept").out()).isEqualTo("a\nb\n");
    }
}
