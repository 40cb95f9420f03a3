package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dq.io.hdfs.MiniHdfs;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HdfsSourceTest extends OnKafka {
    @RegisterExtension
    final MiniHdfs hdfs = new MiniHdfs();

    private Shell.Ran profile(String path) {
        return shell.dq("measure '" + hdfs.address() + path + "' --check '{type: profiling}' --format json");
    }

    @Test
    void readsFoldersGlobsAndPartitions() throws Exception {
        shell.dq("gen --count 3 --to part.jsonl.gz");
        hdfs.write("d/p=1/0.jsonl.gz", Files.readAllBytes(shell.folder.resolve("part.jsonl.gz")));
        hdfs.write("d/p=2/0.jsonl", "{\"id\":10}".getBytes(UTF_8));
        hdfs.write("d/_SUCCESS", new byte[0]);
        assertThat(profile("/d").each("m.columns.id.sum m.columns.p.sum")).containsExactly("16 5");
        assertThat(profile("/d/*/*.gz").each("m.columns.id.sum")).containsExactly("6");

        Shell.Ran missing = profile("/none");
        assertThat(missing.exit()).isEqualTo(3);
        assertThat(missing.err()).contains(hdfs.address() + "/none");
    }

    @Test
    void aStreamResumesFromACheckpointThere() throws Exception {
        shell.file(
                "dq.yaml",
                "{sources: {s: '${S}'}, measures: [{type: completeness}], stream: {window: 1m, checkpoint: '"
                        + hdfs.address() + "'}}");
        create(source, 1);
        send(source, 0, 1_600_000_020_000L, "{\"n\":1}");
        assertThat(shell.dq("measure --once --format json").each("m.total")).containsExactly("1");
        send(source, 0, 1_600_000_200_000L, "{\"n\":2}", "{\"n\":3}");
        assertThat(shell.dq("measure --once --format json").each("m.total")).containsExactly("2");
    }
}
