package dq.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dq.cli.Bash;
import dq.cli.Installed;
import dq.cli.OnKafka;
import dq.cli.Shell;
import dq.griffin.GriffinFiles;
import dq.io.hdfs.MiniHdfs;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Real processes: an installed dq, spark-submit, and a standalone cluster. */
@Tag("servers")
@Timeout(900)
class SparkSubmitIT extends OnKafka {
    private static final String QUICK =
            " --conf spark.ui.enabled=false --conf spark.driver.extraJavaOptions=-XX:TieredStopAtLevel=1";

    @RegisterExtension
    final MiniHdfs hdfs = new MiniHdfs();

    @BeforeEach
    void findSpark() {
        shell.environment.putAll(SparkCluster.ENVIRONMENT);
    }

    @Test
    void twoWorkersCompareHdfsWithKafkaAndWriteTheBadRecords(@TempDir Path work) throws Exception {
        create(target, 4);
        hdfs.write(
                "in/fruit.jsonl",
                (shell.dq("gen --count 20000 --seed 1 --start-time 2020-01-01").out() + "junk\n").getBytes(UTF_8));
        shell.pipe(hdfs.read("in/fruit.jsonl"), "transform --seed 2 --drop 0.01 --duplicate 0.01 --to kafka:" + target);
        shell.file("dq.yaml", """
                name: fruit
                sources: {s: '%1$s/in', t: '${T}'}
                measures:
                  - {type: accuracy, source: s, target: t, key: [id]}
                  - {type: completeness, source: t, require: 'instr(name, "_") = 0'}
                sinks: ['%1$s/${out}']
                """.formatted(hdfs.address()));
        String run = "measure --format json --at 2026-03-01T00:00:00Z --var out=";
        Shell.Ran embedded = shell.dq(run + "embedded");

        try (SparkCluster cluster = new SparkCluster(work)) {
            Shell.Ran spark = Bash.run(
                    shell,
                    Installed.dq(shell, "spark") + " " + run + "spark --engine spark --master " + cluster.master + QUICK
                            + " --conf spark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1 --conf spark.sql.files.maxPartitionBytes=256k"
                            + " --conf spark.sql.shuffle.partitions=3 --conf spark.sql.adaptive.coalescePartitions.enabled=false"
                            + " --conf spark.cores.max=2 --conf spark.scheduler.minRegisteredResourcesRatio=1");

            assertThat(spark.exit()).as(spark.err()).isEqualTo(1);
            assertThat(spark.each("sources.s.rows sources.s.malformed")).containsExactly("20000 1");
            BothEngines.assertSameResults(spark.out(), embedded.out());
            for (String file : List.of("result.json", "accuracy.jsonl", "completeness.jsonl", "s.malformed.jsonl")) {
                assertThat(hdfs.read("spark/fruit/1772323200000/" + file))
                        .isNotEmpty()
                        .isEqualTo(hdfs.read("embedded/fruit/1772323200000/" + file));
            }
            // Joined from the executors' three parts, and nothing else is left.
            FileSystem files = FileSystem.get(URI.create(hdfs.address()), new Configuration());
            assertThat(files.getFileBlockLocations(
                            new org.apache.hadoop.fs.Path(hdfs.path() + "/spark/fruit/1772323200000/accuracy.jsonl"),
                            0,
                            Long.MAX_VALUE))
                    .hasSize(3);
            assertThat(files.listStatus(new org.apache.hadoop.fs.Path(hdfs.path() + "/spark")))
                    .hasSize(1);
            assertThat(List.of(cluster.executorLogs("one"), cluster.executorLogs("two")))
                    .allMatch(log -> log.contains("Finished task"));
        }
    }

    @Test
    void executorsShareTheFilesOfAnIcebergTable() throws Exception {
        String dq = Installed.dq(shell, "spark", "iceberg");
        String measure = dq
                + " measure iceberg:lake --check '{type: duplication, columns: [name]}' --format json --at 2026-03-01T00:00:00Z";
        Shell.Ran embedded = Bash.run(
                shell,
                "for count in 25 15; do %s gen --count $count --to iceberg:lake; done; %s --bad-records embedded"
                        .formatted(dq, measure));

        Shell.Ran spark = Bash.run(
                shell,
                measure
                        + " --bad-records spark --engine spark --conf spark.serializer=org.apache.spark.serializer.KryoSerializer"
                        + QUICK);

        assertThat(spark.each("m.total m.distinct")).as(spark.err()).containsExactly("40 10");
        BothEngines.assertSameResults(spark.out(), embedded.out());
        assertThat(BothEngines.files(shell.folder.resolve("spark")))
                .isNotEmpty()
                .isEqualTo(BothEngines.files(shell.folder.resolve("embedded")));
    }

    @Test
    void theJarTakesGriffinsTwoArguments() throws Exception {
        GriffinFiles griffin = new GriffinFiles(shell.folder);
        griffin.copyExamples(Bash.CHECKOUT);
        Shell.Ran embedded = shell.dq("measure --env env.json --config accuracy.json");

        Shell.Ran spark = Bash.run(
                shell,
                "\"$SPARK_HOME/bin/spark-submit\"" + QUICK
                        + " \"$CHECKOUT/plugins/spark/target/plugin/dq-spark.jar\" env.json accuracy.json");

        assertThat(spark.exit()).as(spark.err()).isEqualTo(embedded.exit());
        List<String> values = new ArrayList<>();
        for (Path run : griffin.folders(griffin.folders("results").get(0).toString())) {
            values.add(Shell.pick(Files.readString(run.resolve("_METRICS")), "value"));
        }
        assertThat(values).hasSize(2).containsOnly(values.get(0));
        assertThat(values.get(0)).contains("miss");
    }

    @Test
    void aLiveStreamEndsOnSigterm() throws Exception {
        create(source, 1);
        send(source, 0, 1_600_000_020_000L, "{\"n\":1}");
        shell.file("dq.yaml", "{sources: {s: '${S}'}, measures: [{type: completeness}], stream: {window: 1m}}");
        Process dq = Bash.start(
                shell, "exec " + Installed.dq(shell, "spark") + " measure --format json --engine spark" + QUICK);
        try {
            Shell.eventually(() -> shell.read(".out").contains("\"total\":1") || !dq.isAlive());
            // The driver's own child is a shell of spark-class that has ended, and that init reaps when it likes.
            List<ProcessHandle> driver = dq.children().toList();
            dq.destroy();
            assertThat(dq.waitFor()).as(shell.read(".err")).isZero();
            assertThat(driver).isNotEmpty().noneMatch(ProcessHandle::isAlive);
        } finally {
            dq.descendants().forEach(ProcessHandle::destroyForcibly);
            dq.destroyForcibly();
        }
        assertThat(shell.dq("measure --once --format json").out()).doesNotContain("\"total\":1");
    }

    @Test
    void aSubmissionThatFailsIsNoVerdictOnTheData() throws Exception {
        shell.file("s.csv", "id\n1\n");
        Shell.Ran ran = Bash.run(
                shell,
                Installed.dq(shell, "spark")
                        + " measure s.csv --check '{type: completeness}' --engine spark --master nowhere");
        assertThat(ran.err()).contains("spark-submit ended with exit code 1 before the job did");
        assertThat(ran.exit()).isEqualTo(3);
    }
}
