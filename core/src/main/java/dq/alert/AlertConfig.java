package dq.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Section;
import dq.http.HttpCredentials;
import dq.io.Address;
import dq.result.ReportEntry;
import dq.result.Result;
import dq.result.Status;
import dq.sink.DashboardLinks;
import dq.sink.ResultEnvelope;
import dq.sink.Sink;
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
    private final ZoneId zone;
    private final @Nullable URI dashboard;

    private AlertConfig(String to, AlertChannel channel, Section keys, ZoneId zone) {
        this.channel = channel;
        this.zone = zone;
        when = keys.get("when")
                .map(value -> value.someItems().stream()
                        .flatMap(item -> item.choice(Status.class).stream())
                        .collect(Collectors.toSet()))
                .orElse(Set.of(Status.FAIL, Status.ERROR));
        key = UUID.nameUUIDFromBytes((to + new TreeSet<>(when)).getBytes(UTF_8)).toString();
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
                Key.duration("repeat", "In a stream, how long until a reminder."),
                Key.text("dashboard", "Where people reach dq serve. Messages then link to the run."),
                SinkConfig.RETRY_FOR);
    }

    /** Reads an entry that is an address or a mapping. Messages show times in the given zone. */
    public static Optional<AlertConfig> read(ConfigValue entry, Path base, ZoneId zone) {
        return entry.asSectionWith("to").section(keys -> {
            Optional<AlertConfig> plan = keys.require("to")
                    .flatMap(value -> value.as(to -> new AlertConfig(
                            to,
                            to.startsWith("mailto:")
                                    ? new MailChannel(to, keys, base)
                                    : new WebhookChannel(to, keys, base),
                            keys,
                            zone)));
            if (plan.isEmpty()) {
                keys.ignoreRemainingKeys();
            }
            return plan;
        });
    }

    /** Returns a sink for batch runs, which sends an alert if a run's status is one of {@code when}. */
    public Sink forRuns() {
        return envelope -> {
            if (when.contains(envelope.status())) {
                channel.deliver(
                        compose(Alert.Event.ALERT, envelope, raised(envelope.result()), List.of()), retryTimeout);
            }
        };
    }

    List<ReportEntry> raised(Result result) {
        return ReportEntry.of(result).stream()
                .filter(finding -> when.contains(finding.status()))
                .toList();
    }

    Alert compose(Alert.Event event, ResultEnvelope envelope, List<ReportEntry> raised, List<String> recovered) {
        String link = dashboard == null ? "" : dashboard + "/" + DashboardLinks.run(envelope.job(), envelope.epoch());
        return Alert.of(event, envelope, raised, recovered, zone, link);
    }
}
