package dq.measure.drift;

import dq.measure.profile.NestedFields;
import dq.stats.Timeline;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.commons.math3.distribution.BinomialDistribution;
import org.apache.commons.math3.random.Well19937c;

/**
 * A healthy daily feed, as the snapshots that the engine would give. Weekends have half the rows, the count varies by
 * 3%, and prices and shares each wander by 1% from day to day.
 */
final class SimulatedFeed {
    private static final long MONDAY = Instant.parse("2026-01-05T06:00:00Z").toEpochMilli();
    private static final long DAY = Duration.ofDays(1).toMillis();
    private static final String[] WORDS = "Oslo,São Paulo,New York,Lyon,Stoke-on-Trent,St. Gallen,Graz".split(",", -1);

    /** What a day is like: a factor on its rows and on its prices, the share of nulls, and that of the commonest country. */
    record Day(double rows, double price, double nulls, double commonest) {
        static final Day USUAL = new Day(1, 1, 0.02, 0.3);
    }

    private final Random random;
    private final long rows;
    private final int columns;
    private final List<Timeline.Entry<Snapshot>> runs = new ArrayList<>();

    SimulatedFeed(long seed, long rows, int columns) {
        random = new Random(seed);
        this.rows = rows;
        this.columns = columns;
    }

    Timeline<Snapshot> history() {
        return new Timeline<>(MONDAY + runs.size() * DAY, ZoneOffset.UTC, List.copyOf(runs)).latest(Timeline.LENGTH);
    }

    List<Finding> findings(Snapshot today) {
        return runs.size() < Timeline.MIN_LENGTH
                ? List.of()
                : new TableDrift(Sensitivity.NORMAL, 1).sinceEarlierRuns(today, history());
    }

    /** Delivers a day, and returns its findings. */
    List<Finding> deliver(Day day) {
        Snapshot today = draw(day, columns);
        List<Finding> findings = findings(today);
        runs.add(0, new Timeline.Entry<>(history().now(), today, false));
        return findings;
    }

    /** Draws today's snapshot. Only the first columns are drawn afresh, and the rest are yesterday's. */
    Snapshot draw(Day day, int fresh) {
        long count = Math.round(rows * day.rows * (runs.size() % 7 > 4 ? 0.5 : 1) * (1 + 0.03 * random.nextGaussian()));
        Map<String, ColumnSummary> all = new LinkedHashMap<>(
                runs.isEmpty() ? Map.of() : runs.get(0).value().columns());
        for (int column = 0; column < fresh; column++) {
            double wander = 1 + 0.01 * random.nextGaussian();
            long nulls = new BinomialDistribution(new Well19937c(random.nextLong()), (int) count, day.nulls * wander)
                    .sample();
            Map<String, Long> sample = new HashMap<>();
            for (long i = 0; i < Math.min(count, 10_000) * (count - nulls) / count; i++) {
                sample.merge(value(column % 5, day, wander), 1L, Long::sum);
            }
            all.put("c" + column, ColumnSummary.of(NestedFields.Shape.SCALAR, true, count, nulls, sample));
        }
        return new Snapshot(count, String.valueOf(random.nextLong()), all);
    }

    private String value(int kind, Day day, double wander) {
        return switch (kind) {
            case 0 ->
                BigDecimal.valueOf(Math.round(200 * day.price * wander * Math.exp(0.6 * random.nextGaussian())), 1)
                        .toString();
            case 1 ->
                random.nextDouble() < day.commonest * wander
                        ? "US"
                        : "C" + (char) ('A' + (int) Math.min(25, 2 * random.nextExponential()));
            case 2 -> String.valueOf(1 + (int) (1.5 * random.nextExponential()));
            case 3 -> WORDS[random.nextInt(WORDS.length)] + " " + random.nextInt(100);
            default -> String.valueOf(random.nextInt(20) == 0);
        };
    }
}
