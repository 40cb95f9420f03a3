package dq.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.UsageException;
import dq.config.ConfigValue;
import dq.config.Problems;
import dq.config.Variables;
import dq.io.Address;
import dq.result.Window;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
    private static Schedule schedule(String keys) {
        Problems problems = new Problems();
        ConfigValue value =
                ConfigValue.ofFlag("schedule", "{" + keys + "}", new Variables(Map.of(), Map.of()), problems);
        Optional<Schedule> schedule = Schedule.read(value, Path.of(""), new Address.File(Path.of("")));
        problems.throwIfAny();
        return schedule.orElseThrow();
    }

    private static Stream<Instant> firings(Schedule schedule, String after) {
        return Stream.iterate(Instant.parse(after), last -> schedule.next(last).orElseThrow())
                .skip(1);
    }

    /** Berlin skips 02:00 to 03:00 at 01:00Z on 29 March 2026, and repeats it at 01:00Z on 25 October. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            30 2 * * *    | 2026-03-28T00:00:00Z | 28T01:30 29T01:00 30T00:30
            30 2 * * *    | 2026-10-24T00:00:00Z | 24T00:30 25T00:30 26T01:30
            30 2 * * *    | 2026-10-25T01:10:00Z | 26T01:30 27T01:30 28T01:30
            30 * * * *    | 2026-10-25T00:00:00Z | 25T00:30 25T01:30 25T02:30
            0 0 * * * ?   | 2026-03-28T23:59:59Z | 29T00:00 29T01:00 29T02:00
            0 * * * 1     | 2026-10-22T00:00:00Z | 25T23:00 26T00:00 26T01:00
            0 0 6 ? * 2   | 2026-01-01T00:00:00Z | 05T05:00 12T05:00 19T05:00
            0 6 * * 1     | 2026-01-01T00:00:00Z | 05T05:00 12T05:00 19T05:00
            0 6 2 * 1     | 2026-01-01T00:00:00Z | 02T05:00 05T05:00 12T05:00
            0 0 6 L * ?   | 2026-01-01T00:00:00Z | 31T05:00 28T05:00 31T04:00
            @weekly       | 2026-01-01T00:00:00Z | 03T23:00 10T23:00 17T23:00
            @midnight     | 2026-01-01T00:00:00Z | 01T23:00 02T23:00 03T23:00
            */60 * * * *  | 2026-01-01T00:00:00Z | 01T01:00 01T02:00 01T03:00
            0 0 22-2 * * ? | 2026-01-01T22:30:00Z | 01T23:00 02T00:00 02T01:00
            0 0 22-2/2 * * ? | 2026-01-01T12:00:00Z | 01T21:00 01T23:00 02T01:00
            0 0 6 25-5 * ? | 2026-02-27T00:00:00Z | 27T05:00 28T05:00 01T05:00
            0 0 6 1 NOV-FEB ? | 2026-01-15T00:00:00Z | 01T05:00 01T05:00 01T05:00
            0 0 6 ? * FRI-MON | 2026-01-03T12:00:00Z | 04T05:00 05T05:00 09T05:00
            0 6 * * SUN-THU | 2026-01-01T00:00:00Z | 01T05:00 04T05:00 05T05:00
            0 6 * * 6-7   | 2026-01-01T00:00:00Z | 03T05:00 04T05:00 10T05:00
            0 6 */2 * 1   | 2026-01-01T00:00:00Z | 05T05:00 19T05:00 09T05:00
            0 6 1-31/2 * 1 | 2026-01-08T00:00:00Z | 09T05:00 11T05:00 12T05:00
            """)
    void firesOnceWhateverTheClockDoes(String cron, String after, String expected) {
        assertThat(firings(schedule("zone: Europe/Berlin, cron: '" + cron + "'"), after)
                        .limit(3)
                        .map(time -> time.toString().substring(8, 16)))
                .containsExactly(expected.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource({
        "'0 6 * * *', 1d",
        "'30 2 * * *', 1d",
        "'0 0 * * *', 1d",
        "'5 * * * *', 1h",
        "'0 */2 * * *', 2h",
        "'10 */6 * * *', 6h",
        "'*/30 * * * *', 30m",
        "'0 2 * * *', 24h"
    })
    void slicesMeetAcrossEveryChangeOfTheClock(String cron, String length) {
        for (String zone : List.of("Europe/Berlin", "America/Santiago", "America/New_York", "Asia/Kolkata")) {
            Schedule schedule = schedule("cron: '%s', zone: %s, slice: {length: %s}".formatted(cron, zone, length));
            for (String day : List.of("03-06", "03-27", "04-03", "09-04", "10-23", "10-30")) {
                Instant end = Instant.parse("2026-" + day + "T00:00:00Z").plus(Duration.ofDays(5));
                Window previous = null;
                for (Instant firing : firings(schedule, "2026-" + day + "T00:00:00Z")
                        .takeWhile(end::isAfter)
                        .toList()) {
                    Window slice = schedule.slice(firing).orElseThrow();
                    assertThat(slice.endExclusive())
                            .as(zone + " " + firing)
                            .isGreaterThan(slice.start())
                            .isLessThanOrEqualTo(firing.toEpochMilli());
                    assertThat(slice.start())
                            .as(zone + " " + firing)
                            .isEqualTo(previous == null ? slice.start() : previous.endExclusive());
                    previous = slice;
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'begin: -1d, length: 1d', 2026-03-30T04:00:00Z, 2026-03-28T23:00:00Z to 2026-03-29T22:00:00Z",
        "'begin: -1d, length: 1d', 2026-10-26T05:00:00Z, 2026-10-24T22:00:00Z to 2026-10-25T23:00:00Z",
        "'begin: -2h, length: 1h', 2026-01-31T05:59:59Z, 2026-01-31T03:00:00Z to 2026-01-31T04:00:00Z",
        "'length: 1h', 2026-03-29T01:00:00Z, 2026-03-29T00:00:00Z to 2026-03-29T01:00:00Z",
        "'length: 1w', 2026-01-31T05:00:00Z, 2026-01-18T23:00:00Z to 2026-01-25T23:00:00Z",
        "'length: 1mo', 2026-03-31T04:00:00Z, 2026-01-31T23:00:00Z to 2026-02-28T23:00:00Z",
        "'begin: 0, length: 1d', 2026-01-31T05:00:00Z, 2026-01-30T23:00:00Z to 2026-01-31T23:00:00Z"
    })
    void aSliceStartsFromTheFiringRoundedDown(String slice, Instant firing, String expected) {
        assertThat(schedule("cron: 0 6 * * *, zone: Europe/Berlin, slice: {" + slice + "}")
                        .slice(firing)
                        .orElseThrow())
                .hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cron: 0 6 * *                        | is no cron expression; write minute
            cron: 0 25 * * *                     | is no cron expression (Value 25 not in range [0, 23])
            cron: 0 0 30 2 *                     | never fires
            cron: 0 6 * * *, zone: Europe/Berln  | did you mean "Europe/Berlin"
            cron: 0 6 * * *, slice: {length: 1y} | is no length of time
            cron: 0 6 * * *, slice: {length: 0d} | must be above 0
            cron: 0 6 * * *, max-wait: 1h        | goes with wait-for-files
            """)
    void explainsMistakes(String keys, String message) {
        assertThatThrownBy(() -> schedule(keys))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(message);
    }

    @Test
    void findsTheLatestFiringAmongVeryMany() {
        Instant due = Instant.parse("2020-01-01T09:00:00Z");
        Schedule mornings = schedule("cron: '* * 9 * * ?'");
        assertThat(mornings.latest(due, Instant.parse("2026-01-31T08:00:00Z"))).isEqualTo("2026-01-30T09:59:59Z");
        assertThat(mornings.latest(due, due.plusMillis(999))).isEqualTo(due);
        assertThat(mornings.latest(due, due.plusSeconds(1))).isEqualTo(due.plusSeconds(1));
    }

    /** Vixie cron's own rule, applied to each day in turn. */
    @Test
    void firesOnTheDaysThatVixieCronWould() {
        Map<String, IntPredicate> days = Map.of(
                "*",
                day -> true,
                "*/10",
                day -> day % 10 == 1,
                "29-2",
                day -> day >= 29 || day <= 2,
                "31",
                day -> day == 31);
        Map<String, IntPredicate> weekdays = Map.of(
                "*",
                day -> true,
                "*/3",
                day -> day % 3 == 0,
                "sat-mon",
                day -> day == 6 || day <= 1,
                "7",
                day -> day == 0);
        days.forEach((day, isDay) -> weekdays.forEach((weekday, isWeekday) -> {
            boolean both = day.startsWith("*") || weekday.startsWith("*");
            List<Instant> expected = LocalDate.of(2026, 1, 1)
                    .datesUntil(LocalDate.of(2029, 1, 1))
                    .filter(date -> date.getMonthValue() >= 11 || date.getMonthValue() <= 4)
                    .filter(date -> {
                        boolean byDay = isDay.test(date.getDayOfMonth());
                        boolean byWeekday = isWeekday.test(date.getDayOfWeek().getValue() % 7);
                        return both ? byDay && byWeekday : byDay || byWeekday;
                    })
                    .map(date -> date.atTime(6, 0).toInstant(ZoneOffset.UTC))
                    .toList();
            String cron = "0 6 " + day + " NOV-APR " + weekday;
            assertThat(firings(schedule("cron: '" + cron + "'"), "2026-01-01T00:00:00Z")
                            .limit(expected.size()))
                    .as(cron)
                    .containsExactlyElementsOf(expected);
        }));
    }
}
