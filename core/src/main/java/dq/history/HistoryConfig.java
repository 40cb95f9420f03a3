package dq.history;

import dq.Words;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.io.Address;
import dq.result.Samples;
import dq.value.Durations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The {@code history} section of a rule file.
 *
 * @param to a SQLite file, or a database on a server
 * @param badRecords how many bad records of each kind to keep for each measure
 */
public record HistoryConfig(
        Address to,
        Map<String, String> properties,
        @Nullable Duration retain,
        int badRecords) {
    public static final List<Key> KEYS = List.of(
            Key.text("to", "A SQLite file, jdbc:postgresql://… or jdbc:mariadb://…")
                    .mandatory(),
            Key.duration("retain", "How long to keep results. Default: for ever."),
            Key.count("bad-records", "How many of each kind to keep for each measure. Default: 20."),
            Key.PROPERTIES);

    private static final int MAX_RECORDS = 1000;
    private static final String SQLITE = "jdbc:sqlite:";

    /** Returns a history at the address, with the defaults for all other keys. */
    public static HistoryConfig at(Address to) {
        return new HistoryConfig(to, Map.of(), null, Samples.KEPT);
    }

    /** Returns the history that {@code dq serve} uses when a rule file in the given folder configures none. */
    public static HistoryConfig byDefault(Path base) {
        return new HistoryConfig(
                new Address.File(base.resolve(".dq/history.db")), Map.of(), Duration.ofDays(30), Samples.KEPT);
    }

    public static Optional<HistoryConfig> read(ConfigValue value, Path base) {
        return value.asSectionWith("to").section(keys -> {
            Optional<Address> to = keys.require("to").flatMap(given -> given.as(text -> address(text, base)));
            Map<String, String> properties = keys.texts("properties");
            Optional<Duration> retain = keys.get("retain").flatMap(given -> given.as(Durations::parse));
            int badRecords = keys.get("bad-records").flatMap(ConfigValue::count).orElse(Samples.KEPT);
            if (badRecords > MAX_RECORDS) {
                keys.problem("the history keeps " + Words.number(MAX_RECORDS)
                        + " bad records at most; a folder sink keeps them all");
            }
            return to.map(address -> new HistoryConfig(address, properties, retain.orElse(null), badRecords));
        });
    }

    /** Parses a history's address, or throws {@link IllegalArgumentException} with a message for the user. */
    public static Address address(String text, Path base) {
        Address address = Address.parse(text.startsWith(SQLITE) ? text.substring(SQLITE.length()) : text, base);
        if (!(address instanceof Address.File || text.matches("(?s)jdbc:(postgresql|mariadb|mysql):.*"))) {
            throw new IllegalArgumentException(
                    "a history is a SQLite file, jdbc:postgresql://HOST/DATABASE or jdbc:mariadb://HOST/DATABASE");
        }
        return address;
    }

    /** Returns the history. No connection is made until it is used. */
    public History open() {
        return new History(this);
    }

    /** Returns only the address, because the properties may contain a password. */
    @Override
    public String toString() {
        return to.toString();
    }
}
