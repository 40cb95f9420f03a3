package dq.measure.cause;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the few changes that explain a sample of a column's differences. A pair often fits several: 10 → 1000 is 990
 * more, and 100 times as much. So the change that explains the most rows is taken first, and only if chance could not
 * have produced it.
 */
final class ChangeLearner {
    /** A pair of values, and how many rows have it. */
    record Seen(ValuePair pair, long rows) {}

    /** How many of the unexplained rows, and of their different pairs, a change explains. */
    private record Support(Change change, long rows, long pairs) {}

    private static final int CANDIDATES_PER_KIND = 8;
    private static final int MAX_CODES = 500;
    private static final List<Enum<?>> PREFERRED = Stream.<Enum<?>>concat(
                    Stream.of(Arithmetic.Operation.values()), Stream.of(Affix.Edit.values()))
            .toList();

    private final List<Seen> unexplained;
    private final List<Change> learned = new ArrayList<>();

    private ChangeLearner(List<Seen> sample) {
        unexplained = new ArrayList<>(sample);
    }

    /** Returns the changes in the order in which they must be tried. No pair of the sample is a {@link Respelling}. */
    static List<Change> learn(List<Seen> sample) {
        ChangeLearner learner = new ChangeLearner(sample);
        learner.takeWhile(found -> found.pairs() >= 3);
        // One or two pairs may as well be a part of a recoding, unless they are all that is left.
        learner.takeWhile(found -> found.rows() == learner.rows()
                && (found.rows() >= 3 || found.change().isTelling()));
        learner.overwriting().or(learner::recoding).ifPresent(learner::take);
        learner.takeWhile(found -> found.change().isTelling());
        return learner.learned;
    }

    private long rows() {
        return unexplained.stream().mapToLong(Seen::rows).sum();
    }

    private void take(Change change) {
        learned.add(change);
        unexplained.removeIf(seen -> change.fits(seen.pair()));
    }

    private void takeWhile(Predicate<Support> enough) {
        for (Optional<Support> best = best(enough); best.isPresent(); best = best(enough)) {
            take(best.get().change());
        }
    }

    private Optional<Support> best(Predicate<Support> enough) {
        Map<Change, Long> proposed = new LinkedHashMap<>();
        for (Seen seen : unexplained) {
            Stream.concat(Arithmetic.candidates(seen.pair()), Affix.candidates(seen.pair()))
                    .forEach(change -> proposed.merge(change, seen.rows(), Long::sum));
        }
        Map<Enum<?>, List<Support>> byKind = new HashMap<>();
        proposed.entrySet().stream()
                .sorted(Map.Entry.<Change, Long>comparingByValue().reversed())
                .forEach(entry -> {
                    List<Support> rivals =
                            byKind.computeIfAbsent(operation(entry.getKey()), first -> new ArrayList<>());
                    if (rivals.size() < CANDIDATES_PER_KIND) {
                        rivals.add(support(entry.getKey()));
                    }
                });
        return byKind.values().stream()
                .flatMap(rivals -> rivals.stream().filter(found -> enough.test(found) && standsOut(found, rivals)))
                .min(Comparator.comparingLong((Support found) -> -found.rows()).thenComparingInt(ChangeLearner::rank));
    }

    private static Enum<?> operation(Change change) {
        return change instanceof Affix affix ? affix.edit() : ((Arithmetic) change).operation();
    }

    /** Breaks a tie. If different values all lost the same text, that says more than their length does. */
    private static int rank(Support found) {
        Enum<?> operation = operation(found.change());
        return operation == Affix.Edit.CUT && found.pairs() > 1 ? PREFERRED.size() : PREFERRED.indexOf(operation);
    }

    private Support support(Change change) {
        LongSummaryStatistics fitting = unexplained.stream()
                .filter(seen -> change.fits(seen.pair()))
                .mapToLong(Seen::rows)
                .summaryStatistics();
        return new Support(change, fitting.getSum(), fitting.getCount());
    }

    /** Returns whether a change is more than one of the many that noise would give. */
    private boolean standsOut(Support found, List<Support> rivals) {
        long missed = unexplained.stream()
                .filter(seen -> found.change().narrowlyMisses(seen.pair()))
                .mapToLong(Seen::rows)
                .sum();
        if (found.rows() < 4 * missed) {
            return false;
        }
        return 5 * found.rows() >= rows()
                || (found.pairs() >= 10
                        && rivals.stream().allMatch(rival -> rival.equals(found) || 5 * rival.rows() <= found.rows()));
    }

    /** Finds a value that many different values have become, such as a default. */
    private Optional<Change> overwriting() {
        return unexplained.stream()
                .collect(groupingBy(seen -> requireNonNull(seen.pair().target()), TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .filter(value ->
                        value.getValue().size() >= 10 && 2 * value.getValue().size() > unexplained.size())
                .<Change>map(value -> new Change.Other(value.getKey()))
                .findAny();
    }

    /** Finds a mapping. Nearly all rows of each value must agree on it, and most values must occur more than once. */
    private Optional<Change> recoding() {
        Map<String, String> codes = new LinkedHashMap<>();
        long repeated = 0;
        for (List<Seen> same : unexplained.stream()
                .collect(groupingBy(
                        seen -> requireNonNull(seen.pair().source()), LinkedHashMap::new, Collectors.toList()))
                .values()) {
            Seen usual = Collections.max(same, Comparator.comparingLong(Seen::rows));
            if (10 * usual.rows() >= 9 * same.stream().mapToLong(Seen::rows).sum()
                    && (usual.rows() > 1 || unexplained.size() * 4L <= rows())) {
                codes.put(
                        requireNonNull(usual.pair().source()),
                        requireNonNull(usual.pair().target()));
                repeated += usual.rows() > 1 ? usual.rows() : 0;
            }
        }
        return repeated >= 2 && 2 * repeated > rows() && codes.size() <= MAX_CODES
                ? Optional.of(new Change.Recoding(codes))
                : Optional.empty();
    }
}
