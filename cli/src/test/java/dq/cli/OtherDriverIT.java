package dq.cli;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dq.Servers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Reads a database whose driver does not come with dq. */
@Tag("servers")
class OtherDriverIT extends InShell {
    @Test
    void aDriverInLibIsFound() throws Exception {
        String jar = requireNonNull(System.getenv("EXTRA_JARS"), "source .ci/install first") + "/h2-2.3.232.jar";
        int port = Servers.freePort();
        String address = "jdbc:h2:tcp://127.0.0.1:" + port + "/./shop";
        String java = System.getProperty("java.home") + "/bin/java";
        ProcessBuilder command = new ProcessBuilder(
                java,
                "-Dh2.bindAddress=127.0.0.1",
                "-cp",
                jar,
                "org.h2.tools.Server",
                "-tcp",
                "-ifNotExists",
                "-tcpPort",
                "" + port);
        try (ServerProcess server = new ServerProcess(shell.folder, command, port)) {
            shell.file(
                            "t.sql",
                            "create table t (id int primary key, price decimal(22,2), born date); insert into t values (1, 1, null), (2, 12345678901234567890.10, '2026-01-31'), (3, null, '2026-02-01');")
                    .file(
                            "dq.yaml",
                            "{sources: {s: {from: '%s', table: t, where: id > 1, push-down: true, properties: {user: sa}}}, measures: [{type: profiling}, {type: completeness, columns: [price]}]}"
                                    .formatted(address));
            String measure = Installed.dq(shell) + " measure --format json --bad-records bad";
            assertThat(Bash.run(shell, measure).err()).contains("put the driver's jar into");
            Shell.Ran ran = Bash.run(
                    shell,
                    "'%s' -cp '%s' org.h2.tools.RunScript -url %s -user sa -script t.sql; cd home*; mkdir lib; cp '%2$s' lib; cd ..; %s"
                            .formatted(java, jar, address, measure));
            assertThat(ran.each("sources.s.rows m.columns.BORN.min"))
                    .as(ran.err())
                    .containsExactly("2 2026-01-31");
            assertThat(Shell.pick(shell.read("bad/completeness.jsonl"), "record.BORN"))
                    .as("%s", server)
                    .isEqualTo("2026-02-01");
        }
    }
}
