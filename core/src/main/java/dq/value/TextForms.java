package dq.value;

import java.text.Normalizer;
import java.util.Locale;

/** The forms of a text that {@code normalize} compares. They are the same on every engine. */
public final class TextForms {
    private TextForms() {}

    /** Removes white space from both ends, including no-break spaces. */
    public static String trimmed(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isSpace(text.charAt(start))) {
            start++;
        }
        while (start < end && isSpace(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    private static boolean isSpace(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c);
    }

    /** Returns a form that is the same in any case. Going through capitals makes "ß" equal "SS". */
    public static String caseless(String text) {
        return text.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    }

    /** Returns Unicode's composed form, NFC, in which a letter and its accent are one character where they can be. */
    public static String composed(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFC);
    }
}
