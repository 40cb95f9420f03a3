package dq.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.Words;
import dq.config.Key;
import dq.config.Section;
import java.nio.charset.Charset;

/** Reads a source's {@code encoding} key. */
public final class Encodings {
    public static final Key KEY = Key.text("encoding", "The character set of text. Default: UTF-8.");

    private Encodings() {}

    public static Charset read(Section keys) {
        return keys.get("encoding").flatMap(value -> value.as(Encodings::named)).orElse(UTF_8);
    }

    private static Charset named(String name) {
        try {
            return Charset.forName(name.replaceFirst("(?i)^latin-1$", "latin1"));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "unknown encoding " + Words.quoted(name) + "; use a name such as windows-1252, UTF-16 or GBK", e);
        }
    }
}
