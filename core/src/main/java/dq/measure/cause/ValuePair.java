package dq.measure.cause;

import dq.value.Decimals;
import dq.value.TimeFormat;
import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A value in the source, and the different value that the target has for it.
 *
 * @param before the source's value as a number, or as nanoseconds if it is a time; null unless both values are such
 * @param after the same for the target's value
 */
record ValuePair(
        @Nullable String source,
        @Nullable String target,
        @Nullable BigDecimal before,
        @Nullable BigDecimal after,
        boolean times) {
    static final TimeFormat ISO = TimeFormat.of(TimeFormat.Shape.EITHER);

    static ValuePair of(
            @Nullable String source, @Nullable String target, TimeFormat sourceFormat, TimeFormat targetFormat) {
        BigDecimal before = nanos(source, sourceFormat);
        BigDecimal after = before == null ? null : nanos(target, targetFormat);
        if (after != null) {
            return new ValuePair(source, target, before, after, true);
        }
        before = number(source);
        after = before == null ? null : number(target);
        return new ValuePair(source, target, after == null ? null : before, after, false);
    }

    static @Nullable BigDecimal number(@Nullable String text) {
        return text == null || text.isEmpty() || text.charAt(0) > '9' || text.length() > 60
                ? null
                : Decimals.parse(text).orElse(null);
    }

    /** Reads a time. Without a declared format, it also takes the likes of {@code 2026/01/31_08:00}. */
    static @Nullable BigDecimal nanos(@Nullable String text, TimeFormat format) {
        if (text == null || (format.isIso() && (text.length() < 10 || text.charAt(0) > '9'))) {
            return null;
        }
        Instant time = format.read(format.isIso() ? text.replace('/', '-').replace('_', 'T') : text);
        return time == null ? null : new BigDecimal(TimeFormat.nanos(time));
    }

    /** Returns whether the values may be taken as texts. Short numbers would share their digits by chance. */
    boolean isText() {
        return source != null
                && target != null
                && (before == null
                        || (!times && Math.min(source.length(), target.length()) > 4 && !source.contains(".")));
    }
}
