package dq.measure.cause;

import static java.util.Objects.requireNonNull;

import dq.Words;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A text that has lost or gained something at one end.
 *
 * @param text what came or went, or "" if that varies
 * @param length for {@link Edit#CUT}, the number of characters that are left
 */
record Affix(Edit edit, String text, int length) implements Change {
    enum Edit {
        CUT,
        SUFFIX_LOST,
        PREFIX_LOST,
        SUFFIX_GAINED,
        PREFIX_GAINED
    }

    /** The edits with any text, for the values that no one text explains. */
    static final List<Change> VARYING = Stream.of(Edit.values())
            .skip(1)
            .<Change>map(edit -> new Affix(edit, "", 0))
            .toList();

    /** Returns the changes that would explain the pair. */
    static Stream<Change> candidates(ValuePair pair) {
        return Stream.of(Edit.values())
                .flatMap(edit -> difference(edit, pair).stream()
                        .map(text -> edit == Edit.CUT
                                ? new Affix(edit, "", characters(requireNonNull(pair.target())))
                                : new Affix(edit, text, 0)));
    }

    private static Optional<String> difference(Edit edit, ValuePair pair) {
        if (!pair.isText()) {
            return Optional.empty();
        }
        boolean gained = edit == Edit.SUFFIX_GAINED || edit == Edit.PREFIX_GAINED;
        String longer = requireNonNull(gained ? pair.target() : pair.source());
        String shorter = requireNonNull(gained ? pair.source() : pair.target());
        boolean front = edit == Edit.PREFIX_LOST || edit == Edit.PREFIX_GAINED;
        if (shorter.isEmpty() || !(front ? longer.endsWith(shorter) : longer.startsWith(shorter))) {
            return Optional.empty();
        }
        return Optional.of(
                front ? longer.substring(0, longer.length() - shorter.length()) : longer.substring(shorter.length()));
    }

    private static int characters(String text) {
        return text.codePointCount(0, text.length());
    }

    @Override
    public boolean narrowlyMisses(ValuePair pair) {
        return !fits(pair) && difference(edit, pair).isPresent();
    }

    @Override
    public boolean fits(ValuePair pair) {
        String source = pair.source();
        if (edit == Edit.CUT) {
            // What is left may have been trimmed too.
            return pair.isText()
                    && source != null
                    && characters(source) > length
                    && requireNonNull(pair.target())
                            .stripTrailing()
                            .equals(source.substring(0, source.offsetByCodePoints(0, length))
                                    .stripTrailing());
        }
        return difference(edit, pair)
                .filter(found -> text.isEmpty() || text.equals(found))
                .isPresent();
    }

    @Override
    public boolean isTelling() {
        return edit != Edit.CUT || length > 2;
    }

    @Override
    public boolean couldStrike(@Nullable String value) {
        return value != null
                && switch (edit) {
                    case CUT -> characters(value) > length;
                    case SUFFIX_LOST -> value.endsWith(text);
                    case PREFIX_LOST -> value.startsWith(text);
                    case SUFFIX_GAINED, PREFIX_GAINED -> true;
                };
    }

    @Override
    public String kind() {
        return edit == Edit.CUT ? "truncated" : "affixed";
    }

    @Override
    public String detail() {
        Function<String, String> part = noun -> text.isEmpty() ? "a " + noun : "the " + noun + " " + Words.quoted(text);
        return switch (edit) {
            case CUT -> "cut at " + Words.count(length, "character");
            case SUFFIX_LOST -> "without " + part.apply("suffix");
            case PREFIX_LOST -> "without " + part.apply("prefix");
            case SUFFIX_GAINED -> "longer by " + part.apply("suffix");
            case PREFIX_GAINED -> "longer by " + part.apply("prefix");
        };
    }
}
