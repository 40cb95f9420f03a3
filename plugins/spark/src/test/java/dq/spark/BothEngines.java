package dq.spark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dq.Workspace;
import dq.cli.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs a command on both engines, and requires the same of them. */
final class BothEngines {
    private BothEngines() {}

    /**
     * Compares exit codes, messages, results and bad records, and returns the embedded engine's run.
     *
     * @param command may name ENGINE, which becomes each engine's name
     */
    static Shell.Ran agree(Shell shell, String command) throws IOException {
        String line = command + " --format json --at 2026-03-01T00:00:00Z --bad-records bad/ENGINE --engine ENGINE";
        Shell.Ran embedded = shell.dq(line.replace("ENGINE", "embedded"));
        Shell.Ran spark = shell.dq(line.replace("ENGINE", "spark"));
        assertThat(spark.err().lines())
                .containsExactlyInAnyOrderElementsOf(embedded.err().lines().toList());
        assertSameResults(spark.out(), embedded.out());
        assertThat(spark.exit()).isEqualTo(embedded.exit());
        assertThat(files(shell.folder.resolve("bad/spark"))).isEqualTo(files(shell.folder.resolve("bad/embedded")));
        return embedded;
    }

    static void assertSameResults(String spark, String embedded) throws IOException {
        Map<String, JsonNode> actual = leaves(spark);
        Map<String, JsonNode> expected = leaves(embedded);
        List<String> differences = Stream.concat(expected.keySet().stream(), actual.keySet().stream())
                .distinct()
                .filter(path -> !alike(path, actual.get(path), expected.get(path)))
                .map(path -> path + ": Spark " + actual.get(path) + ", embedded " + expected.get(path))
                .toList();
        assertThat(differences).isEmpty();
    }

    /** Counts and texts are equal. A fraction's last digits depend on the order of a sum. */
    private static boolean alike(String path, JsonNode one, JsonNode other) {
        if (one == null
                || other == null
                || !one.isNumber()
                || !other.isNumber()
                || (one.isIntegralNumber()
                        && other.isIntegralNumber()
                        && !path.matches(".*/(stddev|variance|mean|p\\d+)"))) {
            return Objects.equals(one, other);
        }
        return Math.abs(one.doubleValue() - other.doubleValue()) <= 1e-10 * Math.abs(other.doubleValue());
    }

    private static Map<String, JsonNode> leaves(String results) throws IOException {
        Map<String, JsonNode> leaves = new LinkedHashMap<>();
        collect(
                "",
                Workspace.JSON.readTree("[" + String.join(",", results.lines().toList()) + "]"),
                leaves);
        return leaves;
    }

    private static void collect(String path, JsonNode node, Map<String, JsonNode> leaves) {
        if (node.isEmpty()) {
            leaves.put(path, node);
        } else if (node.isObject()) {
            node.properties().forEach(member -> collect(path + "/" + member.getKey(), member.getValue(), leaves));
        } else {
            IntStream.range(0, node.size()).forEach(i -> collect(path + "/" + i, node.get(i), leaves));
        }
    }

    /** The lines of each file under a folder. */
    static Map<Path, List<String>> files(Path folder) throws IOException {
        Map<Path, List<String>> files = new TreeMap<>();
        try (Stream<Path> all = Files.exists(folder) ? Files.walk(folder) : Stream.empty()) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                files.put(folder.relativize(file), Files.readAllLines(file));
            }
        }
        return files;
    }
}
