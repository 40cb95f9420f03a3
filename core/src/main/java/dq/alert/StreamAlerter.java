package dq.alert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dq.FailureCollector;
import dq.RunException;
import dq.Words;
import dq.io.FolderStore;
import dq.result.Metric;
import dq.result.MetricJson;
import dq.result.Metrics;
import dq.result.ReportEntry;
import dq.result.Result;
import dq.sink.ResultEnvelope;
import dq.sink.Sink;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.function.Consumer;

/**
 * Sends a stream's alerts: when a measure enters a status, again after {@code repeat}, and when it recovers. Open
 * alerts and undelivered messages are saved in the checkpoint folder, so a server that is down neither stops the stream
 * nor misses a message. Not thread-safe.
 */
public final class StreamAlerter implements Sink {
    private static final String FILE = "alerts.json";
    private static final int VERSION = 1;
    private static final int MAX_UNSENT = 20;

    /** How long to wait before trying a failed server again, because each attempt can block the stream. */
    private static final Duration REST = Duration.ofSeconds(30);

    private record OpenAlert(String status, Instant told) {}

    private static final class ChannelState {
        final AlertConfig plan;
        final Map<String, OpenAlert> raised = new LinkedHashMap<>();
        final Deque<Alert> unsent = new ArrayDeque<>();
        String trouble = "";
        long failedAt;

        ChannelState(AlertConfig plan) {
            this.plan = plan;
        }
    }

    private final FolderStore store;
    private final Consumer<String> notices;
    private final List<ChannelState> lines;

    /** Restores the last run's state and sends its undelivered messages. The caller must hold the store's lock. */
    public StreamAlerter(List<AlertConfig> plans, FolderStore store, Consumer<String> notices) {
        this.store = store;
        this.notices = notices;
        lines = plans.stream().map(ChannelState::new).toList();
        if (!lines.isEmpty()) {
            store.read(FILE).ifPresent(this::load);
            lines.forEach(this::flush);
        }
    }

    @Override
    public void send(ResultEnvelope envelope) {
        if (lines.isEmpty()) {
            return;
        }
        boolean news = false;
        for (ChannelState line : lines) {
            news |= compose(line, envelope);
        }
        // Send even if saving fails: when the disk is full, the message must still go out.
        FailureCollector failures = new FailureCollector();
        if (news) {
            failures.attempt(this::save);
        }
        lines.stream()
                .filter(line -> line.trouble.isEmpty() || System.nanoTime() - line.failedAt > REST.toNanos())
                .forEach(line -> failures.attempt(() -> flush(line)));
        failures.throwIfAny();
    }

    /** Queues a message if the result calls for one, and returns whether it did. */
    private boolean compose(ChannelState line, ResultEnvelope envelope) {
        Result result = envelope.result();
        List<ReportEntry> raised = line.plan.raised(result);
        // A result without a window has measured nothing, so it cannot show a recovery.
        List<String> recovered = line.raised.keySet().stream()
                .filter(name -> result.window() != null
                        && raised.stream().noneMatch(finding -> finding.name().equals(name)))
                .toList();
        boolean entered = false;
        boolean due = false;
        Duration repeat = line.plan.repeat;
        for (ReportEntry finding : raised) {
            OpenAlert before = line.raised.get(finding.name());
            entered |=
                    before == null || !before.status().equals(finding.status().label());
            due |= before != null
                    && repeat != null
                    && !result.time().isBefore(before.told().plus(repeat));
        }
        if (!entered && !due && recovered.isEmpty()) {
            return false;
        }
        recovered.forEach(line.raised::remove);
        raised.forEach(finding ->
                line.raised.put(finding.name(), new OpenAlert(finding.status().label(), result.time())));
        Alert.Event event =
                entered ? Alert.Event.ALERT : recovered.isEmpty() ? Alert.Event.REMINDER : Alert.Event.RECOVERY;
        line.unsent.add(line.plan.compose(event, envelope, raised, recovered));
        if (line.unsent.size() > MAX_UNSENT) {
            notices.accept("Dropped the oldest alert that " + line.plan.channel + " has not taken: "
                    + line.unsent.remove().title());
        }
        return true;
    }

    private void flush(ChannelState line) {
        while (!line.unsent.isEmpty()) {
            try {
                line.plan.channel.deliver(
                        line.unsent.element(), line.trouble.isEmpty() ? line.plan.retryTimeout : Duration.ZERO);
            } catch (RunException e) {
                if (!line.trouble.equals(e.getMessage())) {
                    notices.accept(e.getMessage() + ". It is kept, and tried again.");
                }
                line.trouble = String.valueOf(e.getMessage());
                line.failedAt = System.nanoTime();
                return;
            }
            line.trouble = "";
            line.unsent.remove();
            save();
        }
    }

    /** Tries once more to deliver the queued messages, and throws a {@link RunException} if any remain. */
    public void finish() {
        lines.forEach(this::flush);
        String undelivered = lines.stream()
                .filter(line -> !line.unsent.isEmpty())
                .map(line -> Words.count(line.unsent.size(), "alert") + " did not reach " + line.plan.channel
                        + "; the next run tries again")
                .collect(joining("\n"));
        if (!undelivered.isEmpty()) {
            throw new RunException(undelivered);
        }
    }

    private void save() {
        Metrics saved = new Metrics().put("version", VERSION);
        for (ChannelState line : lines) {
            Metrics raised = new Metrics();
            line.raised.forEach((name, one) -> raised.put(
                    name,
                    new Metrics()
                            .put("status", Metric.of(one.status()))
                            .put("told", one.told().toEpochMilli())));
            List<Metric> unsent = line.unsent.stream()
                    .<Metric>map(alert -> new Metrics()
                            .put("event", Metric.of(alert.event().name()))
                            .put("title", Metric.of(alert.title()))
                            .put("lines", Metric.ofTexts(alert.lines()))
                            .put("result", Metric.of(alert.result())))
                    .toList();
            saved.put(line.plan.key, new Metrics().put("raised", raised).put("unsent", new Metric.Series(unsent)));
        }
        store.write(FILE, out -> out.write((MetricJson.text(saved) + "\n").getBytes(UTF_8)));
    }

    private void load(InputStream file) {
        String remedy = store + "/" + FILE
                + " is damaged, or from a later dq. Remove it; what is failing is then announced again.";
        try (file) {
            Metrics saved = MetricJson.read(new String(file.readAllBytes(), UTF_8));
            if (saved.count("version") != VERSION) {
                throw new RunException(remedy);
            }
            lines.forEach(line -> load(line, saved.nested(line.plan.key)));
        } catch (UncheckedIOException | IllegalArgumentException | NoSuchElementException e) {
            throw new RunException(remedy, e);
        } catch (IOException e) {
            throw RunException.of("read " + store + "/" + FILE, e);
        }
    }

    private static void load(ChannelState line, Metrics saved) {
        for (String name : saved.nested("raised").entries().keySet()) {
            Metrics one = saved.nested("raised").nested(name);
            line.raised.put(
                    name, new OpenAlert(one.text("status").orElseThrow(), Instant.ofEpochMilli(one.count("told"))));
        }
        for (Metrics alert : saved.series("unsent")) {
            line.unsent.add(new Alert(
                    Alert.Event.valueOf(alert.text("event").orElseThrow()),
                    alert.text("title").orElseThrow(),
                    alert.texts("lines"),
                    alert.text("result").orElseThrow()));
        }
    }
}
