package dq.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.Words;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Section;
import dq.http.HttpCredentials;
import dq.io.Address;
import dq.result.Labels;
import dq.result.ReportEntry;
import dq.result.Result;
import dq.result.Status;
import dq.sink.DashboardLinks;
import dq.sink.SinkConfig;
import dq.value.Durations;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A parsed entry of a rule file's {@code alerts}. */
public final class AlertConfig {
    /** Identifies this alert among the job's alerts in a checkpoint, without revealing its address. */
    final String key;

    final AlertChannel channel;
    final Set<Status> when;
    final @Nullable Duration repeat;
    final Duration retryTimeout;
    /** How many results in a row it takes to raise a measure, and to let it recover. */
    final int inARow;

    final boolean streamed;
    private final List<String> owners;
    private final List<String> tags;
    private final ZoneId zone;
    private final @Nullable URI dashboard;

    private AlertConfig(String to, AlertChannel channel, Section keys, ZoneId zone, boolean streamed) {
        this.streamed = streamed;
        owners = keys.get("owners").map(ConfigValue::texts).orElse(List.of());
        tags = keys.get("tags").map(ConfigValue::texts).orElse(List.of());
        inARow = keys.get("for")
                .flatMap(value -> value.as(text -> {
                    if (!text.matches("[1-9]\\d{0,2}")) {
                        throw new IllegalArgumentException(
                                "for is a number of results in a row, from 1 to 999, not " + Words.quoted(text));
                    }
                    return Integer.valueOf(text);
                }))
                .orElse(1);
        this.channel = channel;
        this.zone = zone;
        when = keys.get("when")
                .map(value -> value.someItems().stream()
                        .flatMap(item -> item.choice(Status.class).stream())
                        .collect(Collectors.toSet()))
                .orElse(Set.of(Status.FAIL, Status.ERROR));
        // Several alerts may differ only in their route. An alert without one keeps the key that checkpoints have for
        // it.
        String route = owners.isEmpty() && tags.isEmpty() ? "" : owners + " " + tags;
        String service = channel.resolves()
                ? keys.get("secret").flatMap(ConfigValue::text).orElse("")
                : "";
        key = UUID.nameUUIDFromBytes(
                        (to + new TreeSet<>(when) + route + service + (inARow > 1 ? inARow : "")).getBytes(UTF_8))
                .toString();
        repeat = keys.get("repeat").flatMap(value -> value.as(Durations::parse)).orElse(null);
        retryTimeout = SinkConfig.retryTimeout(keys);
        dashboard = keys.get("dashboard")
                .flatMap(value -> value.as(text ->
                        Address.Web.parse(text, "dashboard is where dq serve is reached, as in https://HOST:PORT")))
                .map(Address.Web::server)
                .orElse(null);
    }

    /** Describes the keys of every kind of alert. */
    public static List<Key> keys() {
        return Key.join(
                Stream.of(WebhookChannel.keys(), HttpCredentials.KEYS, MailChannel.KEYS)
                        .flatMap(List::stream)
                        .toList(),
                Key.text("to", "The URL of a webhook, or mailto: and addresses.")
                        .mandatory(),
                Key.of(
                        "when",
                        new Key.ListOf(Key.Choice.of(Status.class)),
                        "The statuses to report. Default: [fail, error]."),
                Key.count("for", "How many results in a row it takes to alert, and to recover. Default: 1."),
                Key.texts("owners", "Alert only on the measures of these owners."),
                Key.texts("tags", "Alert only on the measures with one of these tags."),
                Key.duration("repeat", "In a stream, how long until a reminder."),
                Key.text("dashboard", "Where people reach dq serve. Messages then link to the run."),
                SinkConfig.RETRY_FOR);
    }

    /** Reads an entry that is an address or a mapping. Messages show times in the given zone. */
    public static Optional<AlertConfig> read(ConfigValue entry, Path base, ZoneId zone, boolean streamed) {
        return entry.asSectionWith("to").section(keys -> {
            Optional<AlertConfig> plan = keys.require("to")
                    .flatMap(value -> value.as(to -> new AlertConfig(
                            to,
                            to.startsWith("mailto:")
                                    ? new MailChannel(to, keys, base)
                                    : new WebhookChannel(to, keys, base),
                            keys,
                            zone,
                            streamed)));
            if (plan.isEmpty()) {
                keys.ignoreRemainingKeys();
            }
            return plan;
        });
    }

    /** Returns whether a batch run can send this alert only if it knows the earlier results. */
    public boolean needsHistory() {
        return !streamed && (inARow > 1 || channel.resolves());
    }

    /** Returns whether the alert is for a measure with these labels. */
    public boolean concerns(Labels labels) {
        return labels.matches(owners, tags);
    }

    /** Returns the part of a result that this alert is for. An error outside any measure concerns everyone. */
    Result own(Result result) {
        return result.only(measure -> measure.source().isEmpty() || concerns(measure.labels()));
    }

    List<ReportEntry> raised(Result result) {
        return ReportEntry.of(own(result)).stream()
                .filter(finding -> when.contains(finding.status()))
                .toList();
    }

    /** Builds a message. {@code open} says whether anything is still raised after it. */
    Alert compose(Alert.Event event, Result result, List<ReportEntry> raised, List<String> recovered, boolean open) {
        boolean stored = !result.sources().isEmpty() || !streamed;
        String link = dashboard == null
                ? ""
                : dashboard + "/"
                        + (stored
                                ? DashboardLinks.run(result.job(), result.epoch())
                                : DashboardLinks.job(result.job()));
        return Alert.of(
                event,
                own(result),
                raised,
                recovered,
                zone,
                link,
                new Alert.Incident("dq/" + Words.shortened(result.job(), 200) + "/" + key, open));
    }
}
