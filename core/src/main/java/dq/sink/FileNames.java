package dq.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.HexFormat;

/** Converts names that users choose into safe file names, and back. */
public final class FileNames {
    private FileNames() {}

    /** Escapes as {@code %XX} each character that could leave the folder, hide the file or confuse a terminal. */
    public static String of(String name) {
        StringBuilder safe = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (c < ' ' || c == 0x7F || "/\\%:".indexOf(c) >= 0 || (c == '.' && i == 0)) {
                safe.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) c));
            } else {
                safe.append(c);
            }
        }
        return safe.toString();
    }

    static String original(String fileName) {
        return URLDecoder.decode(fileName.replace("+", "%2B"), UTF_8);
    }
}
