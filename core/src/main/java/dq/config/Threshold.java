package dq.config;

import dq.Words;
import dq.result.Metric;
import dq.value.Decimals;
import dq.value.Durations;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A condition on one metric, such as {@code bad > 1%}. It is compared exactly, never rounded first.
 *
 * @param upper the second comparison of a range. With {@code between} both must hold, and with {@code not between} either
 */
public record Threshold(
        String metric,
        Operator operator,
        BigDecimal limit,
        Unit unit,
        String limitText,
        Location location,
        @Nullable Threshold upper) {
    private static final Pattern RANGE =
            Pattern.compile("(?i)(.*?\\S)\\s+(not\\s+)?(strictly\\s+)?between\\s+([^<>!=]+?)\\s+and\\s+([^<>!=]+)");
    private static final Pattern FORM = Pattern.compile("(.*[^<>!=\\s])\\s*(<=|>=|!=|=|<|>)\\s*([^<>!=\\s][^<>!=]*)");

    /** The comparison between a metric and its limit. */
    public enum Operator {
        BELOW("<", "below "),
        AT_MOST("<=", "at or below "),
        ABOVE(">", "above "),
        AT_LEAST(">=", "at or above "),
        EQUAL("=", "equal to "),
        UNEQUAL("!=", "not ");

        final String symbol;
        final String words;

        Operator(String symbol, String words) {
            this.symbol = symbol;
            this.words = words;
        }

        boolean holds(int comparison) {
            return switch (this) {
                case BELOW -> comparison < 0;
                case AT_MOST -> comparison <= 0;
                case ABOVE -> comparison > 0;
                case AT_LEAST -> comparison >= 0;
                case EQUAL -> comparison == 0;
                case UNEQUAL -> comparison != 0;
            };
        }
    }

    /** The unit in which the limit is written. A duration is held in milliseconds. */
    public enum Unit {
        NUMBER,
        PERCENT,
        DURATION
    }

    /**
     * Reads {@code METRIC OP VALUE} or {@code METRIC [not] [strictly] between LOW and HIGH}.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    public static Threshold parse(String text, Location location) {
        Matcher range = RANGE.matcher(text.strip());
        if (range.matches()) {
            return range(range, location);
        }
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches()) {
            throw new IllegalArgumentException(Words.quoted(text)
                    + " is no threshold; write a metric, one of < <= > >= = != and a value, as in bad > 1%;"
                    + " a range, as in total not between 10 and 20;"
                    + " or, with a history, total changes > 20%, total falls > 20% or total is anomalous");
        }
        Operator operator = Stream.of(Operator.values())
                .filter(candidate -> candidate.symbol.equals(form.group(2)))
                .findAny()
                .orElseThrow();
        String value = form.group(3);
        Unit unit = value.endsWith("%") ? Unit.PERCENT : value.matches("\\d.*[smhdw]") ? Unit.DURATION : Unit.NUMBER;
        BigDecimal limit = unit == Unit.DURATION
                ? BigDecimal.valueOf(Durations.parse(value).toMillis())
                : Decimals.parse(value.replaceFirst("\\s*%$", ""))
                        .orElseThrow(() -> new IllegalArgumentException(Words.quoted(value)
                                + " is no number, percentage or duration; write 1000, 0.5% or 26h"));
        return new Threshold(form.group(1), operator, limit, unit, value, location, null);
    }

    private static Threshold range(Matcher range, Location location) {
        boolean outside = range.group(2) != null;
        String equal = outside == (range.group(3) != null) ? "= " : " ";
        Threshold low = parse(range.group(1) + (outside ? " <" : " >") + equal + range.group(4), location);
        Threshold high = parse(range.group(1) + (outside ? " >" : " <") + equal + range.group(5), location);
        if (low.unit != high.unit || low.limit.compareTo(high.limit) > 0) {
            throw new IllegalArgumentException(
                    "write a range with its lower end first and both ends in one unit, as in between 0% and 5%");
        }
        return new Threshold(low.metric, low.operator, low.limit, low.unit, low.limitText, location, high);
    }

    /** Returns the same condition on another metric. */
    Threshold on(String other) {
        return new Threshold(other, operator, limit, unit, limitText, location, upper == null ? null : upper.on(other));
    }

    /** Returns whether a range's condition holds outside the range, and not inside it. */
    private boolean isOutside() {
        return operator.holds(-1);
    }

    /**
     * Returns a message that says why the condition holds, or empty if it does not hold.
     *
     * @param whole the number that counts as 100%
     */
    Optional<String> check(BigDecimal value, long whole) {
        if (unit == Unit.PERCENT && whole == 0) {
            return Optional.empty();
        }
        boolean holds = operator.holds(value.compareTo(bound(whole)));
        if (upper != null && holds != isOutside()) {
            return upper.check(value, whole)
                    .map(reason -> isOutside() ? reason : metric + " is " + show(value, whole) + ", " + words());
        }
        return holds
                ? Optional.of(metric + " is " + show(value, whole) + ", " + operator.words + limitText)
                : Optional.empty();
    }

    /** Returns whether the condition holds for any value from 0 to a maximum in the limit's unit (null for none). */
    boolean canHoldUpTo(@Nullable BigDecimal greatest) {
        int atGreatest = greatest == null ? 1 : greatest.compareTo(limit);
        boolean can = operator.holds(-limit.signum())
                || operator.holds(atGreatest)
                || (limit.signum() >= 0 && atGreatest >= 0 && operator.holds(0));
        return (upper == null || can == isOutside()) ? can : upper.canHoldUpTo(greatest);
    }

    /** Returns the limit in the metric's own unit, so a percentage becomes an amount. */
    public BigDecimal bound(long whole) {
        return unit == Unit.PERCENT ? limit.multiply(BigDecimal.valueOf(whole)).movePointLeft(2) : limit;
    }

    private String show(BigDecimal value, long whole) {
        return switch (unit) {
            case PERCENT -> Words.percent(value, whole, List.of(limit, BigDecimal.ZERO, BigDecimal.valueOf(100)));
            case DURATION -> Durations.roughly(value.longValue());
            case NUMBER ->
                value.scale() <= 0 && value.abs().compareTo(BigDecimal.valueOf(1e18)) < 0
                        ? Words.number(value.longValue())
                        : new Metric.Amount(value).toString();
        };
    }

    /** Returns the condition without its metric, such as "> 1%". */
    public String words() {
        return upper == null
                ? operator.symbol + " " + limitText
                : (isOutside() ? "not " : "") + (isOutside() == operator.holds(0) ? "strictly " : "") + "between "
                        + limitText + " and " + upper.limitText;
    }

    @Override
    public String toString() {
        return metric + " " + words();
    }
}
