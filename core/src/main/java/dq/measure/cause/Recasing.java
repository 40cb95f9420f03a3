package dq.measure.cause;

import dq.value.Leaves;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The usual ways to change a text's case. Knowing which one it was tells which values it would have left alone. */
enum Recasing {
    UPPER,
    LOWER,
    TITLE,
    FIRST;

    private static final Pattern INITIAL = Pattern.compile("(?<!\\p{L})\\p{L}");

    /** Returns the way that explains all the pairs, if there is one. */
    static Optional<Recasing> of(List<Leaves.Difference> pairs) {
        return Stream.of(values())
                .filter(way -> pairs.stream()
                        .allMatch(pair -> pair.source() != null
                                && way.apply(pair.source()).equals(pair.target())))
                .findFirst();
    }

    boolean alters(@Nullable String value) {
        return value != null && !apply(value).equals(value);
    }

    private String apply(String text) {
        Matcher initials = INITIAL.matcher(text.toLowerCase(Locale.ROOT));
        Function<MatchResult, String> capital = letter -> letter.group().toUpperCase(Locale.ROOT);
        return switch (this) {
            case UPPER -> text.toUpperCase(Locale.ROOT);
            case LOWER -> text.toLowerCase(Locale.ROOT);
            case TITLE -> initials.replaceAll(capital);
            case FIRST -> initials.replaceFirst(capital);
        };
    }
}
