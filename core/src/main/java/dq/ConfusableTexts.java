package dq;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Two texts that differ but look the same, each with the characters that differ written as escapes.
 *
 * @param cause the kind of the difference, in a few words
 */
public record ConfusableTexts(String first, String second, String cause) {
    /** Cyrillic and Greek letters and typographic signs. Each looks like the ASCII character at the same index. */
    private static final String FOREIGN = "аеорсухіјѕАВЕКМНОРСТХοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ‐‑‒–—−‘’ʼ“”";

    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cf}\\u034F\\uFE00-\\uFE0F]");
    private static final Pattern SPACE = Pattern.compile("\\p{Zs}");
    private static final String ASCII = "aeopcyxijsABEKMHOPCTXoABEZHIKMNOPTYX------'''\"\"";

    /** Returns both texts with their differences escaped, if they differ but look the same. */
    public static Optional<ConfusableTexts> of(String first, String second) {
        if (first.equals(second) || !appearance(first).equals(appearance(second))) {
            return Optional.empty();
        }
        boolean normalisation = Normalizer.normalize(first, Normalizer.Form.NFC)
                .equals(Normalizer.normalize(second, Normalizer.Form.NFC));
        return Optional.of(new ConfusableTexts(
                spelled(first, second),
                spelled(second, first),
                normalisation ? "Unicode normalisation differs" : "invisible or look-alike Unicode characters"));
    }

    private static String appearance(String text) {
        if (US_ASCII.newEncoder().canEncode(text)) {
            return text;
        }
        String visible = INVISIBLE
                .matcher(Normalizer.normalize(text, Normalizer.Form.NFKC))
                .replaceAll("");
        return SPACE.matcher(visible)
                .replaceAll(" ")
                .replaceAll("\\p{Zs}", " ")
                .codePoints()
                .map(c -> FOREIGN.indexOf(c) < 0 ? c : ASCII.charAt(FOREIGN.indexOf(c)))
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    /** Escapes the non-ASCII characters of the text, except in the prefix and suffix that both texts share. */
    private static String spelled(String text, String other) {
        int[] own = text.codePoints().toArray();
        int[] others = other.codePoints().toArray();
        int from = Arrays.mismatch(own, others);
        int shared = 0;
        while (shared < Math.min(own.length, others.length) - from
                && own[own.length - 1 - shared] == others[others.length - 1 - shared]) {
            shared++;
        }
        StringBuilder spelled = new StringBuilder();
        for (int i = 0; i < own.length; i++) {
            boolean plain = own[i] <= '~' || i < from || i >= own.length - shared;
            spelled.append(plain ? Character.toString(own[i]) : String.format(Locale.ROOT, "\\u%04x", own[i]));
        }
        return spelled.toString();
    }
}
