package dq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LauncherIT extends InShell {
    @Test
    @Tag("servers")
    void threeAtOnceBuildACheckoutOnceAndAgainWhenItChanges() throws Exception {
        Shell.Ran ran = Bash.run(shell, """
                set -eo pipefail
                mkdir 'a copy'
                (cd "$CHECKOUT" && tar cf - bin libexec examples .mvn pom.xml */pom.xml */src/main) | tar xf - -C 'a copy'
                ln -s 'a copy/bin/dq' link
                ./link gen | ./link transform | ./link transform copy | wc -l | tr -d ' '
                sed -i.old 's/Apple/Quince/' 'a copy/core/src/main/java/dq/pipeline/generate/FruitGenerator.java'
                ./link gen --count 1 | grep -o Quince
                ls 'a copy/.build' | wc -l | tr -d ' '
                """);
        assertThat(ran.out()).as(ran.err()).isEqualTo("10\nQuince\n1\n");
        assertThat(ran.err().lines().filter(line -> line.contains("building"))).hasSize(2);
    }

    @Test
    void aClosedPipeEndsQuietlyAndAFullDiskDoesNot() throws Exception {

        Shell.Ran closed = Bash.run(shell, "set -o pipefail; dq gen --count 9000000000 | dq transform | head -1");
        assertThat(closed.err()).isEmpty();
        assertThat(closed.exit()).isZero();
        Assumptions.assumeTrue(Files.exists(Path.of("/dev/full")));
        assertThat(Bash.run(shell, "dq gen > /dev/full").exit()).isEqualTo(3);
    }

    @Test
    void theClassArchiveHoldsTheEngineAndKafkasClients() throws Exception {
        Shell.Ran ran = Bash.run(shell, """
                DQ_JAVA_OPTS=-XX:+PrintSharedArchiveAndExit dq --version > classes
                grep -ow -e dq.engine.duckdb.DuckDb -e org.apache.kafka.clients.admin.KafkaAdminClient classes | sort -u
                """);
        assertThat(ran.out())
                .as(ran.err())
                .isEqualTo("dq.engine.duckdb.DuckDb\norg.apache.kafka.clients.admin.KafkaAdminClient\n");
    }

    /** The JVM ignores a name that matches nothing, so a renamed class would only be slower. */
    @Test
    void theClassesThatAreOptimizedEarlyExist() throws Exception {
        Shell.Ran ran = Bash.run(shell, """
            DQ_JAVA_OPTS=-XX:+PrintCommandLineFlags dq --version | grep -o 'CompileThresholdScaling,[^:]*' | cut -d, -f2
            """);
        assertThat(ran.out().lines()).as(ran.err()).isNotEmpty().allSatisfy(Class::forName);
    }

    @ParameterizedTest
    @CsvSource({"INT, 130", "TERM, 143"})
    void aSignalReachesJavaAndTemporaryFilesGo(String signal, int exit) throws Exception {
        // A build that a script put in the background ignores SIGINT, and so does all that it starts.
        Assumptions.assumeTrue(Bash.run(shell, "trap -p " + signal).out().isEmpty());
        Shell.Ran ran = Bash.run(shell, """
                set -m
                mkfifo feed
                dq measure feed --check '{type: profiling}' & pid=$!
                exec 3> feed
                dq gen --count 200000 >&3
                ls "$TMPDIR" | grep -c '^dq-'
                kill -%s $pid; wait $pid; echo $?
                ls "$TMPDIR"
                """.formatted(signal));
        assertThat(ran.out()).as(ran.err()).isEqualTo("1\n" + exit + "\n");
    }

    @Test
    void theNextRunRemovesWhatAKilledOneLeft() throws Exception {
        Shell.Ran ran = Bash.run(shell, """
                mkfifo feed
                dq measure feed --check '{type: profiling}' & pid=$!
                exec 3> feed
                dq gen | dq measure - --check '{type: profiling}' > /dev/null
                kill -KILL $pid; wait $pid
                ls "$TMPDIR" | grep -c '^dq-'
                dq gen | dq measure - --check '{type: profiling}' > /dev/null
                ls "$TMPDIR" | grep -c .
                """);
        assertThat(ran.out()).as(ran.err()).isEqualTo("1\n0\n");
    }

    /** A kill can come before the lock file is made, and a folder that only has a similar name is not dq's. */
    @Test
    void andAlsoAFolderThatWasKilledBeforeItHadALock() throws Exception {
        Shell.Ran ran = Bash.run(shell, """
            mkdir "$TMPDIR"/dq-{1234567890123456789,2026,9234567890123456789}
            touch "$TMPDIR"/dq-9234567890123456789/mine
            dq gen | dq measure - --check '{type: profiling}' > /dev/null
            ls "$TMPDIR"
            """);
        assertThat(ran.out()).as(ran.err()).isEqualTo("dq-2026\ndq-9234567890123456789\n");
    }

    /** Root ignores permissions until it gives up its capabilities. */
    @Test
    void aHistoryIsReadFromAReadOnlyFolder() throws Exception {
        shell.file("a.csv", "id\n1\n")
                .file("dq.yaml", "{sources: {a: a.csv}, measures: [{type: duplication}], history: kept/h.db}");
        Shell.Ran ran = Bash.run(shell, """
            dq measure > /dev/null
            chmod -R a-w kept
            [ "$(id -u)" = 0 ] && restricted='setpriv --bounding-set=-dac_override'
            $restricted touch kept/probe 2> /dev/null
            $restricted dq history --format json
            chmod -R u+w kept
            """);
        assertThat(ran.each("status")).as(ran.err()).containsExactly("pass");
        assertThat(shell.folder.resolve("kept").toFile().list()).containsExactly("h.db");
    }
}
