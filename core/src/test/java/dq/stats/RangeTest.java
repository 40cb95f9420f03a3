package dq.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RangeTest {
    private static final long MONDAY = Instant.parse("2026-01-05T00:00:00Z").toEpochMilli();

    /** Returns the numbers of the runs that are out of range, in a series with 2% of noise. */
    private static List<Integer> alarms(int runs, Duration step, IntToDoubleFunction level, int accepted) {
        Random random = new Random(1);
        List<Timeline.Entry<BigDecimal>> past = new ArrayList<>();
        List<Integer> alarms = new ArrayList<>();
        for (int run = 0; run < runs; run++) {
            long epoch = MONDAY + run * step.toMillis();
            BigDecimal value =
                    BigDecimal.valueOf(Math.round(level.applyAsDouble(run) * (1 + 0.02 * random.nextGaussian())));
            if (run >= 8
                    && !Range.expected(new Timeline<>(epoch, ZoneOffset.UTC, past), true, 0.0005)
                            .contains(value)) {
                alarms.add(run);
            }
            past.add(0, new Timeline.Entry<>(epoch, value, run == accepted));
        }
        return alarms;
    }

    private static List<Integer> daily(int days, IntToDoubleFunction level) {
        return alarms(days, Duration.ofDays(1), level, -1);
    }

    private static double week(int day) {
        return new double[] {15_000, 10_000, 10_000, 10_000, 9000, 4500, 3000}[day % 7];
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6})
    void learnsTheWeekAndGrowthFromAnyFirstDay(int first) {
        // In the second week, the spread is known from only a handful of days.
        assertThat(daily(120, day -> week(day + first) * Math.pow(1.01, day)))
                .hasSizeLessThan(2)
                .allMatch(day -> day < 14);
    }

    @Test
    void findsAWeekdayAsQuietAsASundayAndTheReverse() {
        assertThat(daily(70, day -> day == 30 ? 3000 : day == 48 ? 10_000 : week(day)))
                .containsExactly(30, 48);
    }

    @Test
    void aHolidayOrAnOutageDoesNotSpoilTheWeeksAfterIt() {
        assertThat(daily(
                        80,
                        day -> week(day)
                                * (day == 24 || day == 25 ? 0.4 : day == 40 ? 0 : day == 31 || day == 47 ? 0.5 : 1)))
                .containsExactly(24, 25, 31, 40, 47);
    }

    @Test
    void aChangeThatLastsBecomesNormalAndItsEndIsNoAlarm() {
        assertThat(daily(80, day -> week(day) * (day >= 42 ? 2 : 1)))
                .startsWith(42)
                .allMatch(day -> day <= 46);
        assertThat(daily(80, day -> week(day) * (day >= 42 && day < 52 ? 0.5 : 1)))
                .startsWith(42)
                .allMatch(day -> day <= 46);
    }

    @Test
    void anAcceptedValueIsNormalAtOnceAndTheOldOneNoLonger() {
        assertThat(alarms(50, Duration.ofDays(1), day -> week(day) * (day >= 42 && day < 49 ? 2 : 1), 42))
                .containsExactly(42, 49);
    }

    @Test
    void anHourIsComparedWithThatHourOfEarlierDays() {
        IntToDoubleFunction hours = hour -> week(hour / 24) * (hour % 24 >= 9 && hour % 24 < 17 ? 1 : 0.1);
        int noon = 24 * 23 + 12;
        assertThat(
                        alarms(
                                        24 * 25,
                                        Duration.ofHours(1),
                                        hour -> hours.applyAsDouble(hour == noon ? hour - 10 : hour),
                                        -1)
                                .stream()
                                .filter(hour -> hour >= 24 * 7))
                .containsExactly(noon);
    }
}
