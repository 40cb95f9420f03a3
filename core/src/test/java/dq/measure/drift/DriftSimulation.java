package dq.measure.drift;

import dq.stats.Timeline;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;

/** Prints the table of false alarms and smallest changes in the manual. {@code bench/drift} runs it. */
public final class DriftSimulation {
    private static final int RUNS = 200;
    private static final int TRIALS = 20;

    private DriftSimulation() {}

    public static void main(String[] arguments) {
        for (long rows : List.of(100L, 10_000L, 1_000_000L)) {
            for (int columns : List.of(10, 200)) {
                SimulatedFeed feed = new SimulatedFeed(rows + columns, rows, columns);
                long alarms = IntStream.range(0, Timeline.MIN_LENGTH + RUNS)
                        .filter(day -> !feed.deliver(SimulatedFeed.Day.USUAL).isEmpty())
                        .count();
                // The changes are tried on a Tuesday.
                IntStream.range(0, 4).forEach(day -> feed.deliver(SimulatedFeed.Day.USUAL));
                System.out.printf(
                        Locale.ROOT,
                        "| %,d | %d | %d | %d%% fewer | %d%% | %d%% | %d%% higher |%n",
                        rows,
                        columns,
                        alarms,
                        smallest(feed, 2, "volume null", size -> new SimulatedFeed.Day(1 - size, 1, 0.02, 0.3)),
                        smallest(feed, 3, "nulls c0", size -> new SimulatedFeed.Day(1, 1, size, 0.3)),
                        smallest(feed, 31, "distribution c1", size -> new SimulatedFeed.Day(1, 1, 0.02, size)),
                        smallest(feed, 2, "distribution c0", size -> new SimulatedFeed.Day(1, 1 + size, 0.02, 0.3)));
            }
        }
    }

    /** Returns the first percentage at which nine in ten trials have the finding. */
    private static int smallest(
            SimulatedFeed feed, int from, String finding, DoubleFunction<SimulatedFeed.Day> change) {
        return IntStream.iterate(from, percent -> percent + 1 + percent / 50 * 4)
                .filter(percent -> IntStream.range(0, TRIALS)
                                .filter(trial -> feed.findings(feed.draw(change.apply(percent / 100.0), 2)).stream()
                                        .noneMatch(found ->
                                                finding.equals(found.kind().label() + " " + found.column())))
                                .limit(TRIALS / 10 + 1)
                                .count()
                        <= TRIALS / 10)
                .findFirst()
                .orElseThrow();
    }
}
