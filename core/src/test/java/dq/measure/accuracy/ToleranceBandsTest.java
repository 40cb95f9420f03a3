package dq.measure.accuracy;

import static dq.Workspace.metrics;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dq.InWorkspace;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With {@code match: any}, only rows in neighbouring bands are compared. That must find what comparing all pairs finds. */
class ToleranceBandsTest extends InWorkspace {
    private List<BigDecimal> write(String name, Random random, String offset) {
        List<BigDecimal> values = Stream.generate(() ->
                        BigDecimal.valueOf(random.nextInt(-400, 400) * 25L, 2).add(new BigDecimal(offset)))
                .limit(120)
                .toList();
        work.file(
                name,
                values.stream()
                        .map(value -> "1," + value.toPlainString())
                        .collect(joining("\n", "id,v\n1,n/a\n", "\n")));
        return values;
    }

    @ParameterizedTest
    @CsvSource({"0.25,0", "0.5,0", "0.0000001,0", "0.5,1000000000000000000", "1%,0", "25%,0", "100%,0", "0.5%,200"})
    void theMatchesAreThoseOfAllPairs(String tolerance, String offset) {
        Random random = new Random(5);
        List<BigDecimal> sources = write("s.csv", random, offset);
        List<BigDecimal> targets = write("t.csv", random, offset);
        BigDecimal amount = new BigDecimal(tolerance.replace("%", ""));
        BiPredicate<BigDecimal, BigDecimal> near = (source, target) -> source.subtract(target)
                        .abs()
                        .compareTo(
                                tolerance.endsWith("%")
                                        ? source.abs().multiply(amount).movePointLeft(2)
                                        : amount)
                <= 0;
        long matched = sources.stream()
                .filter(source -> targets.stream().anyMatch(target -> near.test(source, target)))
                .count();
        assertThat(metrics(
                        work.compare(
                                "s.csv",
                                "t.csv",
                                "type: accuracy, key: [id], match: any, tolerance: {v: " + tolerance + "}"),
                        "matched"))
                .isEqualTo(Long.toString(matched + 1));
    }
}
