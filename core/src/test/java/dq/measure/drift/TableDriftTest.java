package dq.measure.drift;

import static org.assertj.core.api.Assertions.assertThat;

import dq.measure.profile.NestedFields;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableDriftTest {
    private static List<Integer> alarms(SimulatedFeed feed, int days, IntFunction<SimulatedFeed.Day> day) {
        return IntStream.range(0, days)
                .filter(i -> !feed.deliver(day.apply(i)).isEmpty())
                .boxed()
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"100, 50", "3000, 5", "1000000, 5"})
    void aHealthyFeedHardlyEverRaisesAFinding(long rows, int columns) {
        SimulatedFeed feed = new SimulatedFeed(1, rows, columns);
        assertThat(IntStream.range(0, 40)
                        .boxed()
                        .flatMap(day -> feed.deliver(SimulatedFeed.Day.USUAL).stream())
                        .map(Finding::line))
                .hasSizeLessThan(2);
    }

    @Test
    void aShareThatLiesOnAPercentileDoesNotFlicker() {
        Function<Integer, Snapshot> costs = zeros -> new Snapshot(
                10_000,
                "" + zeros,
                Map.of(
                        "cost",
                        ColumnSummary.of(
                                NestedFields.Shape.SCALAR,
                                true,
                                10_000,
                                0,
                                Map.of("0", (long) zeros, "500", 10_000L - zeros))));
        assertThat(new TableDrift(Sensitivity.HIGH, 1).fromBaseline(costs.apply(9895), costs.apply(9905)))
                .isEmpty();
        assertThat(new TableDrift(Sensitivity.HIGH, 1).fromBaseline(costs.apply(9000), costs.apply(9905)))
                .hasSize(1);
    }

    @Test
    void aLargeTableDoesNotAlarmOnATrivialShift() {
        assertThat(alarms(
                        new SimulatedFeed(1, 1_000_000, 2),
                        20,
                        day -> day == 19 ? new SimulatedFeed.Day(1, 1.02, 0.025, 0.32) : SimulatedFeed.Day.USUAL))
                .isEmpty();
    }

    @Test
    void oneBadDaySpoilsNothingAndALastingChangeBecomesNormal() {
        SimulatedFeed.Day bad = new SimulatedFeed.Day(1, 100, 0.3, 0.6);
        assertThat(alarms(
                        new SimulatedFeed(1, 3000, 2),
                        55,
                        day -> day == 16 || day == 18 || day >= 36 ? bad : SimulatedFeed.Day.USUAL))
                .startsWith(16, 18, 36, 37)
                .allMatch(day -> day <= 40);
    }

    @Test
    void whatChangesEveryWeekendOrRisesSteadilyIsUsual() {
        assertThat(alarms(
                        new SimulatedFeed(1, 5000, 2),
                        50,
                        day -> new SimulatedFeed.Day(
                                1, Math.pow(1.02, day), day % 7 > 4 ? 0.2 : 0.02, day % 7 > 4 ? 0.6 : 0.3)))
                .isEmpty();
    }
}
