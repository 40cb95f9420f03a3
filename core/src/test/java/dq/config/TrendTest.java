package dq.config;

import static org.assertj.core.api.Assertions.assertThat;

import dq.stats.Timeline;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrendTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            total changes > 20%  | 1200 | 1000 5   |
            total changes > 20%  | 1201 | 1000     | total rose 20.1% from 1,000 to 1,201, a change above 20%; expected 800 to 1,200
            total changes>20%    | 300  | 1000     | total fell 70% from 1,000 to 300, a change above 20%; expected 800 to 1,200
            bad changes >= 20%   | 0    | 0        |
            bad changes > 20%    | 1    | 0        | bad rose from 0 to 1, a change above 20%; expected 0
            bad changes > 5      | 9    | 3        | bad rose from 3 to 9, a change above 5; expected 0 to 8
            total changes = 0    | 7    | 7        | total stayed at 7, a change equal to 0
            min changes > 10%    | -12  | -10      | min fell 20% from -10 to -12, a change above 10%; expected -11 to -9
            total changes > 20%  | 5    |          |
            total falls > 30%    | 699  | 1000     | total fell 30.1% from 1,000 to 699, a fall above 30%; expected at least 700
            total falls > 30%    | 5000 | 1000     |
            total rises > 30%    | 1    | 1000     |
            total rises >= 10    | 20   | 10       | total rose from 10 to 20, a rise at or above 10; expected at most 20
            total rises < 1      | 7    | 9        | total fell from 9 to 7, a rise below 1
            total is anomalous   | 0    | 9 9 9 9 9 9 9 |
            total is anomalous   | 9    | 9 9 9 9 9 9 9 9 |
            total is anomalous   | 980  | 1000 1000 1000 1000 1000 1000 1000 1000 |
            total is anomalous   | 900  | 1000 1000 1000 1000 1000 1000 1000 9999 | total is 900, which is anomalous; expected 950 to 1,050 from the last 8 results
            total is anomalous   | 150  | 90 110 90 110 90 110 90 110 |
            total is anomalous   | 160  | 100 103 98 101 97 100 102 99 | total is 160, which is anomalous; expected 85 to 120 from the last 8 results
            matchedFraction is anomalous | 0.97 | 1 1 1 1 1 1 1 1 | matchedFraction is 0.97, which is anomalous; expected 0.999 to 1.001 from the last 8 results
            """)
    void holdsOnlyOutsideTheExpectedRange(String condition, BigDecimal value, String earlier, String reason) {
        List<BigDecimal> values = earlier == null
                ? List.of()
                : Stream.of(earlier.split(" ", -1)).map(BigDecimal::new).toList();
        long day = Duration.ofDays(1).toMillis();
        Timeline<BigDecimal> daily = new Timeline<>(
                0,
                ZoneOffset.UTC,
                IntStream.range(0, values.size())
                        .mapToObj(i -> new Timeline.Entry<>(-(i + 1) * day, values.get(i), false))
                        .toList());
        assertThat(Trend.parse(condition, new Location("f", 1)).orElseThrow().check(value, daily))
                .isEqualTo(Optional.ofNullable(reason));
    }

    @Test
    void aColumnCalledChangesIsNoTrend() {
        assertThat(Trend.parse("changes > 5", new Location("f", 1))).isEmpty();
    }
}
