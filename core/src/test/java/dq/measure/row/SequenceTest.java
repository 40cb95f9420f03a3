package dq.measure.row;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import dq.Workspace;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SequenceTest extends InWorkspace {
    @Property(seed = "3", tries = 12)
    void agreesWithCountingByHand(@ForAll long seed) {
        Random random = new Random(seed);
        Map<Integer, TreeSet<Integer>> seen = new HashMap<>();
        StringBuilder csv = new StringBuilder("device,n\n");
        int behind = 0;
        for (int row = 0; row < 60; row++) {
            int device = random.nextInt(3);
            int number = row / 3 + random.nextInt(6) - 4;
            TreeSet<Integer> numbers = seen.computeIfAbsent(device, first -> new TreeSet<>());
            behind += !numbers.isEmpty() && number < numbers.last() ? 1 : 0;
            numbers.add(number);
            csv.append(device == 0 ? "" : "d" + device)
                    .append(',')
                    .append(number)
                    .append('\n');
        }
        long gaps = 0;
        long skipped = 0;
        for (TreeSet<Integer> numbers : seen.values()) {
            gaps += numbers.stream()
                            .filter(number -> !numbers.contains(number - 1))
                            .count()
                    - 1;
            skipped += numbers.last() - numbers.first() + 1 - numbers.size();
        }
        try (Workspace own = new Workspace()) {
            JsonNode measure =
                    own.file("a.csv", csv.toString()).measure("a.csv", "type: sequence, column: n, per: [device]");
            assertThat(Workspace.metrics(measure, "gaps skipped outOfOrder"))
                    .isEqualTo(gaps + " " + skipped + " " + behind);
            assertThat(own.badRecords("m")).hasSize((int) gaps);
        }
    }

    @Test
    void aGapBelongsToTheRowAfterIt() {
        work.file("a.csv", "shop,n\nx,1\ny,2\nx,5.0\ny,6\n");
        JsonNode measure = work.measure("a.csv", "type: sequence, column: n, by: [shop]");
        assertThat(Workspace.pick(measure, "status groups.0.metrics.skipped groups.1.metrics.skipped"))
                .isEqualTo("fail 2 0");
        assertThat(work.badRecords("m"))
                .extracting(bad -> Workspace.pick(bad, "reason record.n"))
                .containsExactly("gap 5.0");
    }

    @Test
    void warnsOfRowsWithoutANumberAndCountsAGapOfAnySize() {
        work.file("a.csv", "n,v\n1,a\n,b\nx,c\n2,d\n").file("b.csv", "n\n-9223372036854775808\n9223372036854775807\n");
        assertThat(Workspace.pick(work.measure("a.csv", "type: sequence, column: n"), "status metrics.invalid"))
                .isEqualTo("warn 2");
        assertThat(Workspace.pick(work.measure("b.csv", "type: sequence, column: n"), "status metrics.skipped"))
                .isEqualTo("fail 18446744073709551614");
    }
}
