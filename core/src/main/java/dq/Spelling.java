package dq;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Finds the word that a user probably meant. */
public final class Spelling {
    private static final int MAX_LISTED = 25;

    private Spelling() {}

    /** Trims and lower-cases a name, so that names which differ only in case and outer spaces become equal. */
    public static String fold(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }

    public static Optional<String> nearest(String word, Collection<String> known) {
        String folded = fold(word);
        int reach = Math.max(folded.length() > 3 ? 2 : 1, folded.length() / 3);
        return known.stream()
                .filter(candidate -> Math.abs(candidate.length() - word.length()) <= reach)
                .filter(candidate -> distance(folded, fold(candidate)) <= reach)
                .min(Comparator.comparingInt(candidate -> distance(folded, fold(candidate))));
    }

    /** Returns the end of a message about an unknown word: the nearest known word, or else a list of them. */
    public static String hint(String word, Collection<String> known) {
        return suggestion(word, known).orElse(known.isEmpty() ? "" : "; use one of " + list(known));
    }

    /** Returns "; did you mean …?" if a known word is close. Look-alike characters are shown as escapes. */
    public static Optional<String> suggestion(String word, Collection<String> known) {
        return known.stream()
                .flatMap(name -> ConfusableTexts.of(word, name).stream())
                .findFirst()
                .map(both -> "; did you mean \"%s\"? It looks the same as \"%s\" (%s)."
                        .formatted(both.second(), both.first(), both.cause()))
                .or(() -> nearest(word, known).map(near -> "; did you mean \"" + near + "\"?"));
    }

    /**
     * Returns the enum constant that a word names. Users write constants in lower case with hyphens.
     *
     * @throws IllegalArgumentException with a message for the user, about an unknown {@code what}
     */
    public static <E extends Enum<E>> E choice(String what, String word, Class<E> type) {
        return choice(what, word, EnumSet.allOf(type), Spelling::word);
    }

    /** Returns the word that users write for a constant, such as {@code one-to-one}. */
    public static String word(Enum<?> constant) {
        return fold(constant.name()).replace('_', '-');
    }

    /** Returns the item with the given name, or throws {@link IllegalArgumentException} with a hint. */
    public static <T> T choice(String what, String word, Collection<T> all, Function<T, String> name) {
        Map<String, T> choices = new LinkedHashMap<>();
        all.forEach(choice -> choices.put(name.apply(choice), choice));
        return Optional.ofNullable(choices.get(fold(word)))
                .orElseThrow(() -> new IllegalArgumentException(
                        "unknown " + what + " " + Words.quoted(word) + hint(word, choices.keySet())));
    }

    public static String list(Collection<String> words) {
        String listed = words.stream().limit(MAX_LISTED).collect(joining(", "));
        return words.size() > MAX_LISTED ? listed + " and " + (words.size() - MAX_LISTED) + " more" : listed;
    }

    /** Returns the edit distance between two words. Swapping two adjacent characters counts as one edit. */
    private static int distance(String a, String b) {
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
