package dq.odcs;

import dq.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives the patterns of a schema measure for a contract's text formats and regular expressions. */
final class TextFormats {
    private static final String LABEL = "[\\pL\\pN]([\\pL\\pN-]{0,61}[\\pL\\pN])?";
    private static final String BYTE = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
    private static final String IPV4 = "(" + BYTE + "\\.){3}" + BYTE;
    private static final String GROUP = "[[:xdigit:]]{1,4}";

    private static final Map<String, String> PATTERNS = Map.of(
            "email", "[^@\\s]+@[^@\\s.]+(\\.[^@\\s.]+)*",
            "uuid", "[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}",
            "uri", "[A-Za-z][A-Za-z0-9+.-]*:\\S*",
            "hostname", LABEL + "(\\." + LABEL + ")*\\.?",
            "ipv4", IPV4,
            "ipv6", ipv6(),
            "byte", "([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?");

    private TextFormats() {}

    static Optional<String> named(String format) {
        return Optional.ofNullable(PATTERNS.get(Spelling.fold(format)));
    }

    /** An address has eight groups, of which "::" stands for one or more, and an IPv4 address for the last two. */
    private static String ipv6() {
        List<String> forms =
                new ArrayList<>(List.of("(G:){7}G", "(G:){6}V", "::(G:){0,5}V", "(G:){1,5}:(G:){0,4}V", "(G:){7}:"));
        for (int before = 0; before < 7; before++) {
            forms.add((before == 0 ? ":" : "(G:){" + before + "}") + "(:|(:G){1," + (7 - before) + "})");
        }
        return String.join("|", forms).replace("G", GROUP).replace("V", IPV4);
    }

    /** Rewrites an ECMAScript pattern, which may match anywhere in a value, as one that must match all of it. */
    static String anywhere(String pattern) {
        String re2 = pattern.replaceAll("(?<!\\\\)\\\\u(\\p{XDigit}{4})", "\\\\x{$1}");
        return re2.matches("\\^[^|]*(?<!\\\\)\\$") ? re2 : "(?s:.*)(?:" + re2 + ")(?s:.*)";
    }
}
