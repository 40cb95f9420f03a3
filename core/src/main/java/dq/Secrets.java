package dq;

import java.util.Collection;
import java.util.regex.Pattern;

/** Keeps passwords and tokens out of what dq prints. A server's answer or a library's message may well repeat them. */
public final class Secrets {
    /** The length from which a secret is masked anywhere. A shorter one may be part of a word ("end" in "send"). */
    public static final int UNMISTAKABLE_LENGTH = 8;

    private Secrets() {}

    /** Returns the text with stars in place of each secret. A short secret is masked only where it is a whole word. */
    public static String mask(Collection<String> secrets, String text) {
        String shown = text;
        for (String secret : secrets) {
            if (secret.length() >= UNMISTAKABLE_LENGTH) {
                shown = shown.replace(secret, "***");
            } else if (!secret.isEmpty()) {
                shown = shown.replaceAll("(?<!\\w)" + Pattern.quote(secret) + "(?!\\w)", "***");
            }
        }
        return shown;
    }
}
