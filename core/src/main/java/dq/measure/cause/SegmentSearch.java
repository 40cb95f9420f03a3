package dq.measure.cause;

import dq.result.Segment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks in a sample for one or two terms that tell the rows with a fault from the others.
 *
 * <p>A description's gain is the log-likelihood ratio of "one rate inside and another outside" against "one rate
 * everywhere". Its cost is the logarithm of the number of such descriptions that there are to choose from. By chance
 * alone, the gain exceeds the cost by x with a probability of about e<sup>-x</sup>. So a simpler description wins unless a
 * longer one explains clearly more.
 */
final class SegmentSearch {
    /** How far the gain must exceed the cost. By chance, that happens about once in ten thousand searches. */
    private static final double SIGNIFICANT = 9;

    private static final int MAX_VALUES = 8;

    /** How many of the best single terms are tried with a second one. */
    private static final int FIRST_TERMS = 4;

    /** A term, and the codes of the feature's values that it selects. */
    record Term(Feature feature, Segment.Term term, BitSet codes, double cost) {
        boolean selects(int row) {
            return feature.code(row) != Feature.UNUSABLE && codes.get(feature.code(row));
        }
    }

    private record Found(List<Term> terms, double score) {}

    private final List<Feature> features;
    private final @Nullable Feature faulty;
    private final int[] cases;
    private final int[] controls;

    /** Prepares a search. Of two equal descriptions, the one that does not use the faulty column is taken. */
    SegmentSearch(List<Feature> features, @Nullable Feature faulty, int[] cases, int[] controls) {
        this.features = features;
        this.faulty = faulty;
        this.cases = cases;
        this.controls = controls;
    }

    /** Returns the best description, or no terms if none is significant. */
    List<Term> best() {
        List<Found> singles = refinements(null, features);
        if (singles.isEmpty()) {
            return List.of();
        }
        Found best = singles.get(0);
        for (Found single : singles.subList(0, Math.min(FIRST_TERMS, singles.size()))) {
            Term first = single.terms().get(0);
            Optional<Found> pair =
                    refinements(
                                    first,
                                    features.stream()
                                            .filter(other -> !other.equals(first.feature()))
                                            .toList())
                            .stream()
                            .findFirst();
            // The first term was chosen without the second, so choose it again.
            Optional<Found> again =
                    pair.flatMap(both -> refinements(both.terms().get(1), List.of(first.feature())).stream()
                            .findFirst());
            for (Found both : Stream.concat(pair.stream(), again.stream()).toList()) {
                boolean clearlyBetter = both.score() > singles.get(0).score() + SIGNIFICANT
                        && both.score() > 1.02 * singles.get(0).score();
                best = clearlyBetter && both.score() > best.score() + 1e-6 ? both : best;
            }
        }
        return best.score() >= SIGNIFICANT ? best.terms() : List.of();
    }

    /** Returns each feature's best term among the rows that another term selects, the best first. */
    private List<Found> refinements(@Nullable Term within, List<Feature> among) {
        int[] someCases = within == null
                ? cases
                : IntStream.of(cases).filter(within::selects).toArray();
        int[] someControls = within == null
                ? controls
                : IntStream.of(controls).filter(within::selects).toArray();
        List<Found> found = new ArrayList<>();
        for (Feature feature : among) {
            int[] bad = tally(feature, someCases);
            int[] good = tally(feature, someControls);
            Stream.concat(byValues(feature, bad, good).stream(), byRange(feature, bad, good).stream())
                    .map(term -> scored(within, term, bad, good))
                    .max(Comparator.comparingDouble(Found::score))
                    .ifPresent(found::add);
        }
        found.sort(Comparator.comparingDouble(Found::score).reversed());
        return found;
    }

    private static int[] tally(Feature feature, int[] rows) {
        int[] counts = new int[feature.values.size()];
        for (int row : rows) {
            if (feature.code(row) != Feature.UNUSABLE) {
                counts[feature.code(row)]++;
            }
        }
        return counts;
    }

    private Found scored(@Nullable Term within, Term term, int[] bad, int[] good) {
        int inCases = term.codes().stream().map(code -> bad[code]).sum();
        int inControls = term.codes().stream().map(code -> good[code]).sum();
        List<Term> terms = within == null ? List.of(term) : List.of(within, term);
        return new Found(
                terms,
                gain(inCases, inControls)
                        - terms.stream().mapToDouble(Term::cost).sum());
    }

    private double gain(double bad, double good) {
        return bad * controls.length <= good * cases.length
                ? 0
                : likelihood(bad, good)
                        + likelihood(cases.length - bad, controls.length - good)
                        - likelihood(cases.length, controls.length);
    }

    private static double likelihood(double bad, double good) {
        return bad == 0 || good == 0 ? 0 : bad * Math.log(bad / (bad + good)) + good * Math.log(good / (bad + good));
    }

    private double cost(Feature feature, double choices) {
        return Math.log(features.size()) + choices + (feature.equals(faulty) ? 3 : 0);
    }

    /** Adds the value that gains most, for as long as it pays its cost. */
    private Optional<Term> byValues(Feature feature, int[] bad, int[] good) {
        int[] struck = IntStream.range(0, bad.length)
                .filter(code -> bad[code] > 1 && feature.use != Feature.Use.RANGE)
                .toArray();
        double each = Math.log(bad.length);
        BitSet chosen = new BitSet();
        int inCases = 0;
        int inControls = 0;
        while (chosen.cardinality() < MAX_VALUES) {
            int next = -1;
            double most = chosen.isEmpty() ? 0 : gain(inCases, inControls) + each;
            for (int code : struck) {
                double gain = chosen.get(code) ? 0 : gain(inCases + bad[code], inControls + good[code]);
                next = gain > most ? code : next;
                most = Math.max(most, gain);
            }
            if (next < 0) {
                break;
            }
            chosen.set(next);
            inCases += bad[next];
            inControls += good[next];
        }
        List<@Nullable String> values = chosen.stream()
                .<@Nullable String>mapToObj(feature.values::get)
                .sorted(Comparator.nullsLast(Comparator.naturalOrder()))
                .toList();
        return Optional.of(new Term(
                        feature,
                        new Segment.Term(feature.name, values, false),
                        chosen,
                        cost(feature, values.size() * each)))
                .filter(term -> !values.isEmpty());
    }

    /**
     * Finds the most likely range. For given rates inside and outside, that is the run of values with the greatest sum of
     * log-odds. So this alternates between finding that run and taking the rates from it, from two starting points.
     */
    private Optional<Term> byRange(Feature feature, int[] bad, int[] good) {
        int[] order = feature.order();
        double overall = cases.length / (double) (cases.length + controls.length);
        int[] best = {0, 0, 0, 0};
        for (double start : new double[] {(1 + overall) / 2, Math.min(2 * overall, (3 + overall) / 4)}) {
            double inside = start;
            double outside = overall / 2;
            for (int round = 0; round < 4 && inside > outside; round++) {
                int[] run =
                        bestRun(order, bad, good, Math.log(inside / outside), Math.log((1 - inside) / (1 - outside)));
                best = gain(run[2], run[3]) > gain(best[2], best[3]) ? run : best;
                inside = (run[2] + 0.5) / (run[2] + run[3] + 1);
                outside = (cases.length - run[2] + 0.5) / (cases.length + controls.length - run[2] - run[3] + 1);
            }
        }
        if (best[0] >= best[1]) {
            return Optional.empty();
        }
        BitSet codes = new BitSet();
        IntStream.rangeClosed(best[0], best[1]).forEach(at -> codes.set(order[at]));
        List<@Nullable String> ends =
                Arrays.asList(feature.values.get(order[best[0]]), feature.values.get(order[best[1]]));
        // Ids rise with time, so both may describe the same rows. The time says more.
        double choices = 2 * Math.log(order.length) - (feature.isTime() ? 1 : 0);
        return Optional.of(
                new Term(feature, new Segment.Term(feature.name, ends, true), codes, cost(feature, choices)));
    }

    /** Returns the first and last place of the run with the greatest sum, and its numbers of cases and controls. */
    private static int[] bestRun(int[] order, int[] bad, int[] good, double perCase, double perControl) {
        int[] best = {0, 0, 0, 0};
        int[] run = {0, 0, 0, 0};
        for (int at = 0; at < order.length; at++) {
            if (run[2] * perCase + run[3] * perControl <= 0) {
                run[0] = at;
                run[2] = 0;
                run[3] = 0;
            }
            run[1] = at;
            run[2] += bad[order[at]];
            run[3] += good[order[at]];
            if (run[2] * perCase + run[3] * perControl > best[2] * perCase + best[3] * perControl) {
                System.arraycopy(run, 0, best, 0, run.length);
            }
        }
        return best;
    }
}
