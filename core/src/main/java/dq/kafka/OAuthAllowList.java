package dq.kafka;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Kafka's clients use an OAuth token endpoint or an assertion's file only if a system property lists it. That protects
 * a server whose settings come from its users. Here the settings are the user's own, so what they name is listed.
 */
final class OAuthAllowList {
    private static final String URLS = "org.apache.kafka.sasl.oauthbearer.allowed.urls";
    private static final String FILES = "org.apache.kafka.sasl.oauthbearer.allowed.files";

    /** The lists that were given when Java started. Whoever gave one meant it as a limit, so it stays as it is. */
    private static final List<String> FIXED = Stream.of(URLS, FILES)
            .filter(list -> System.getProperty(list) != null)
            .toList();

    private OAuthAllowList() {}

    /** Allows the endpoint and the files that the client properties name, and nothing else. */
    static void allow(Map<String, String> properties) {
        properties.forEach((name, value) -> {
            if (name.equals("sasl.oauthbearer.token.endpoint.url")) {
                add(URLS, value.trim());
            } else if (name.startsWith("sasl.oauthbearer.assertion.") && name.endsWith(".file")) {
                add(FILES, new File(value.trim()).getAbsolutePath());
            }
        });
    }

    private static synchronized void add(String list, String entry) {
        String listed = System.getProperty(list, "");
        // Kafka splits the list at commas, so an entry with one would allow its parts.
        if (!FIXED.contains(list)
                && !entry.contains(",")
                && !List.of(listed.split(",", -1)).contains(entry)) {
            System.setProperty(list, listed.isEmpty() ? entry : listed + "," + entry);
        }
    }
}
