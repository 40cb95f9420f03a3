package dq;

import java.util.Collection;
import java.util.regex.Pattern;

/** Keeps passwords and tokens out of what dq prints. A server's answer or a library's message may well repeat them. */
public final class Secrets {
    private Secrets() {}

    /** Returns the text with stars wherever it has one of the secrets. */
    public static String mask(Collection<String> secrets, String text) {
        return replace(secrets, text, "%s");
    }

    /** Masks only whole words. This is for a database's long messages, where a short password may be in any word. */
    public static String maskWords(Collection<String> secrets, String text) {
        return replace(secrets, text, "(?<!\\w)%s(?!\\w)");
    }

    private static String replace(Collection<String> secrets, String text, String pattern) {
        String shown = text;
        for (String secret : secrets) {
            shown = secret.isEmpty() ? shown : shown.replaceAll(pattern.formatted(Pattern.quote(secret)), "***");
        }
        return shown;
    }
}
