package dq.config;

import dq.Spelling;
import dq.Words;
import dq.stats.Range;
import dq.stats.Timeline;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A condition that compares a metric with its earlier values, such as {@code total falls > 20%}. */
public sealed interface Trend {

    String metric();

    Location location();

    /** Returns how many earlier values the trend uses, if the history has that many. */
    default int valuesNeeded() {
        return Timeline.LENGTH;
    }

    /** Returns the direction, which decides which ends of the {@link #expected} range apply. */
    default Direction direction() {
        return Direction.CHANGES;
    }

    /** Returns the condition without its metric, such as "changes > 20%". */
    String words();

    /**
     * Returns a message that says why the condition holds, or empty if it does not hold.
     */
    Optional<String> check(BigDecimal value, Timeline<BigDecimal> earlier);

    /** Returns the values that pass, if they form one range. One end may be open: see {@link #direction}. */
    Optional<Range> expected(BigDecimal value, Timeline<BigDecimal> earlier);

    /**
     * Reads {@code METRIC is anomalous}, or {@code METRIC changes OP VALUE} and the same with {@code falls} or
     * {@code rises}. Returns empty if the text has none of these forms.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    static Optional<Trend> parse(String text, Location location) {
        Matcher form = Pattern.compile("(.*\\S)\\s+(?:is\\s+anomalous|(changes|falls|rises)\\s*([<>!=].*))")
                .matcher(text.strip());
        if (!form.matches()) {
            return Optional.empty();
        }
        return Optional.of(
                form.group(2) == null
                        ? new Anomaly(form.group(1), location)
                        : new Change(
                                Spelling.choice("word", form.group(2), Direction.class),
                                Threshold.parse(form.group(1) + " " + form.group(3), location)));
    }

    /** The direction in which a change counts. */
    enum Direction {
        CHANGES("change"),
        FALLS("fall"),
        RISES("rise");

        private final String noun;

        Direction(String noun) {
            this.noun = noun;
        }

        /** Returns the size of a change in this direction. A change in the opposite direction has size 0. */
        BigDecimal distance(BigDecimal move) {
            return this == CHANGES ? move.abs() : BigDecimal.ZERO.max(this == RISES ? move : move.negate());
        }
    }

    /** A limit on the change from the previous value. A percentage is relative to the previous value. */
    record Change(Direction direction, Threshold limit) implements Trend {
        public Change {
            if (limit.limit().signum() < 0 || !limit.canHoldUpTo(null)) {
                String size = limit.limitText().replaceFirst("^-", "");
                throw new IllegalArgumentException("the size of a change is never below 0; for a drop, write "
                        + limit.metric() + " falls > " + size);
            }
        }

        @Override
        public int valuesNeeded() {
            return 1;
        }

        @Override
        public String metric() {
            return limit.metric();
        }

        @Override
        public Location location() {
            return limit.location();
        }

        @Override
        public String words() {
            return Spelling.fold(direction.name()) + " " + limit.words();
        }

        @Override
        public Optional<String> check(BigDecimal value, Timeline<BigDecimal> earlier) {
            if (earlier.size() == 0) {
                return Optional.empty();
            }
            BigDecimal previous = earlier.values().get(0);
            BigDecimal move = value.subtract(previous);
            BigDecimal distance = direction.distance(move);
            // From 0 to 0 is 0%, and from 0 to anything else is beyond every percentage.
            int comparison = distance.signum() == 0 ? -limit.limit().signum() : distance.compareTo(reach(previous));
            if (!limit.operator().holds(comparison)) {
                return Optional.empty();
            }
            String how = move.signum() == 0
                    ? " stayed at " + Words.amount(value)
                    : (value.compareTo(previous) > 0 ? " rose" : " fell") + size(move.abs(), previous) + " from "
                            + Words.amount(previous) + " to " + Words.amount(value);
            return Optional.of(metric() + how + ", a " + direction.noun + " " + limit.operator().words
                    + limit.limitText()
                    + expected(value, earlier)
                            .map(range -> switch (direction) {
                                case CHANGES -> "; expected " + range.describe(value);
                                case FALLS -> "; expected at least " + Words.amount(range.low());
                                case RISES -> "; expected at most " + Words.amount(range.high());
                            })
                            .orElse(""));
        }

        private String size(BigDecimal distance, BigDecimal previous) {
            return limit.unit() != Threshold.Unit.PERCENT || previous.signum() == 0
                    ? ""
                    : " "
                            + Words.percent(
                                    distance.divide(previous.abs(), MathContext.DECIMAL128),
                                    1,
                                    List.of(limit.limit(), BigDecimal.ZERO));
        }

        private BigDecimal reach(BigDecimal previous) {
            return limit.unit() == Threshold.Unit.PERCENT
                    ? limit.limit().multiply(previous.abs()).movePointLeft(2)
                    : limit.limit();
        }

        @Override
        public Optional<Range> expected(BigDecimal value, Timeline<BigDecimal> earlier) {
            return earlier.values().stream()
                    .findFirst()
                    .filter(previous ->
                            limit.operator().holds(1) && !limit.operator().holds(-1))
                    .map(previous -> new Range(previous.subtract(reach(previous)), previous.add(reach(previous)))
                            .narrowed(isCount(metric(), value, earlier)));
        }
    }

    /** Holds when a value is far from its {@link dq.stats.Forecast}. */
    record Anomaly(String metric, Location location) implements Trend {
        public static final int MIN_VALUES = 8;

        /** How often a healthy value is meant to be called anomalous. */
        private static final double CHANCE = 0.0005;

        @Override
        public String words() {
            return "is anomalous";
        }

        @Override
        public Optional<String> check(BigDecimal value, Timeline<BigDecimal> earlier) {
            return expected(value, earlier)
                    .filter(range -> !range.contains(value))
                    .map(range -> metric + " is " + Words.amount(value) + ", which is anomalous; expected "
                            + range.describe(value)
                            + (earlier.isFrequent() && !earlier.comparable().isFrequent()
                                            ? " from this time on the last %s days"
                                            : " from the last %s results")
                                    .formatted(earlier.comparable().size()));
        }

        @Override
        public Optional<Range> expected(BigDecimal value, Timeline<BigDecimal> earlier) {
            return earlier.size() < MIN_VALUES
                    ? Optional.empty()
                    : Optional.of(Range.expected(earlier, isCount(metric, value, earlier), CHANCE));
        }
    }

    private static boolean isCount(String metric, BigDecimal value, Timeline<BigDecimal> earlier) {
        return !metric.equals(Thresholds.FRACTION)
                && Stream.concat(Stream.of(value), earlier.values().stream())
                        .allMatch(one -> one.stripTrailingZeros().scale() <= 0);
    }
}
