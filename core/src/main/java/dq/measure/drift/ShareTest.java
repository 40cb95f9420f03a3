package dq.measure.drift;

import dq.Words;
import dq.stats.Forecast;
import dq.stats.Timeline;
import java.util.Optional;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.commons.math3.stat.inference.GTest;

/**
 * Decides whether a share, such as that of a column's nulls, has moved. The move must be large enough to matter, larger
 * than sampling explains, and larger than the moves that this share has made by itself before.
 *
 * <p>Shares are compared as 2·arcsin(√share). On that scale, the variance of sampling is 1/n whatever the share.
 */
final class ShareTest {
    /** A share, and how many values it is a share of. */
    record Share(double value, long of) {
        static Share of(long part, long whole) {
            return new Share(part / (double) Math.max(1, whole), whole);
        }
    }

    /** A move that passed the test. Its size is on the scale above. */
    record Move(double usual, double now, double size) {
        /** Describes the move, as in "30% are null, usually 2%". */
        String describe(String what, String usually) {
            return percent(now) + " " + what + ", " + usually + " " + percent(usual);
        }
    }

    private final double effect;
    private final double chance;
    private final double deviations;

    /** Creates a test that a steady share fails with the given probability. */
    ShareTest(double effect, double chance) {
        this.effect = effect;
        this.chance = chance;
        deviations = -new NormalDistribution(null, 0, 1).inverseCumulativeProbability(chance / 2);
    }

    /**
     * Tests a share against its earlier values.
     *
     * @param slack how far the shares may be from the true ones
     */
    Optional<Move> moved(Share now, Timeline<Share> past, double slack) {
        return test(now, past, slack, effect);
    }

    /** Tests whether a share has risen. If it has always been 0, any rise matters. */
    Optional<Move> appeared(Share now, Timeline<Share> past) {
        return test(now, past, 0, past.values().stream().allMatch(share -> share.value == 0) ? 0 : effect)
                .filter(move -> move.now > move.usual);
    }

    private Optional<Move> test(Share now, Timeline<Share> all, double slack, double least) {
        Timeline<Share> past = all.map(share -> Optional.of(share).filter(some -> some.of > 0));
        // Most shares are where they always are, and need no forecast.
        if (now.of == 0
                || past.values().stream()
                        .allMatch(share -> Math.abs(angle(share.value) - angle(now.value))
                                <= Math.max(least, deviations / Math.sqrt((double) now.of)))) {
            return Optional.empty();
        }
        Forecast forecast = Forecast.of(past.map(share -> Optional.of(angle(share.value))));
        double nearest = Math.max(forecast.low(), Math.min(forecast.high(), angle(now.value)));
        double usual = Math.pow(Math.sin(Math.max(0, Math.min(Math.PI, nearest)) / 2), 2);
        double nearer = now.value + Math.max(-slack, Math.min(slack, usual - now.value));
        double size = Math.abs(angle(nearer) - angle(usual));
        double sampling = past.values().stream()
                .mapToDouble(share -> 1.0 / share.of)
                .average()
                .orElseThrow();
        double own = Math.sqrt(Math.max(0, forecast.spread() * forecast.spread() - 1.2 * sampling));
        // The forecast is a median of up to seven samples, and so has an error of its own.
        double error = Math.sqrt(1.0 / now.of + sampling * (past.size() == 1 ? 1 : 1.5 / Math.min(7, past.size())));
        long seen = past.values().stream().mapToLong(Share::of).sum();
        // The scale is only approximate for a handful of rows, so the G-test must agree.
        return size > least
                        && size > Math.hypot(deviations * error, forecast.spreads(chance) * own)
                        && new GTest().gDataSetsComparison(counts(nearer, now.of), counts(usual, seen))
                                > deviations * deviations
                ? Optional.of(new Move(usual, now.value, size))
                : Optional.empty();
    }

    /** Returns how many have and how many lack something. Adding one to each keeps the test defined. */
    private static long[] counts(double share, long of) {
        long having = Math.round(share * of);
        return new long[] {having + (having == 0 ? 1 : 0), of - having + (having == of ? 1 : 0)};
    }

    private static double angle(double share) {
        return 2 * Math.asin(Math.sqrt(Math.max(0, Math.min(1, share))));
    }

    /** Formats a share. One that has been through the arcsine and back may miss 0 or 1 by a rounding error. */
    static String percent(double share) {
        return Words.share(share < 1e-7 ? 0 : share > 1 - 1e-7 ? 1 : share);
    }
}
