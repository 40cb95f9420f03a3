package dq.alert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dq.FailureCollector;
import dq.RunException;
import dq.Spelling;
import dq.Words;
import dq.io.FolderStore;
import dq.result.Metric;
import dq.result.MetricJson;
import dq.result.Metrics;
import dq.result.ReportEntry;
import dq.result.Result;
import dq.result.Status;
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
import org.jspecify.annotations.Nullable;

/**
 * Sends a stream's alerts: when a measure enters a status, again after {@code repeat}, and when it recovers. Open
 * alerts and undelivered messages are saved in the checkpoint folder, so a server that is down neither stops the stream
 * nor misses a message.
 *
 * <p>The start and the end of an incident are sent at once. What changes in between is gathered for a while, and sent
 * as one message. Thread-safe.
 */
public final class StreamAlerter implements Sink {
    private static final String FILE = "alerts.json";
    private static final int VERSION = 1;
    private static final int MAX_UNSENT = 20;

    /** How long to wait before trying a failed server again, because each attempt can block the stream. */
    private static final Duration REST = Duration.ofSeconds(30);

    private static final Duration GATHER = Duration.ofSeconds(30);

    /** What the receiver was last told of an entry. */
    private record OpenAlert(Status status, Instant told) {}

    private static final class ChannelState {
        final AlertConfig plan;
        final Map<String, OpenAlert> raised = new LinkedHashMap<>();
        final Deque<Alert> unsent = new ArrayDeque<>();
        String trouble = "";
        long failedAt;

        final AlertState state;

        /** The latest result, if a change has been held back. */
        @Nullable
        Result held;

        long composedAt = System.nanoTime() - GATHER.toNanos();

        ChannelState(AlertConfig plan) {
            state = new AlertState(plan);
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
    public synchronized void send(ResultEnvelope envelope) {
        if (lines.isEmpty()) {
            return;
        }
        Result result = envelope.result();
        boolean news = false;
        for (ChannelState line : lines) {
            Object before = List.of(Map.copyOf(line.state.raised), Map.copyOf(line.state.streaks));
            line.state.add(result, result.window() != null);
            news |= compose(line, result, false) || !before.equals(List.of(line.state.raised, line.state.streaks));
        }
        deliver(news);
    }

    /** Says that the stream is running again after an error of the run, before it has a window to show for it. */
    public synchronized void running(Result now) {
        boolean news = false;
        for (ChannelState line : lines) {
            news |= line.state.raised.remove("run") != null && compose(line, now, true);
        }
        deliver(news);
    }

    /** Sends the changes that have been gathered for long enough, and tries again what a server did not take. */
    public synchronized void sendWhatIsDue() {
        deliver(composeHeld(false));
    }

    private boolean composeHeld(boolean atOnce) {
        boolean news = false;
        for (ChannelState line : lines) {
            Result held = line.held;
            news |= held != null && compose(line, held, atOnce);
        }
        return news;
    }

    private void deliver(boolean news) {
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
    private boolean compose(ChannelState line, Result result, boolean atOnce) {
        Map<String, Status> now = line.state.raised;
        List<ReportEntry> raised = line.plan.raised(result).stream()
                .filter(entry -> now.get(entry.name()) == entry.status())
                .toList();
        List<String> recovered = line.raised.keySet().stream()
                .filter(name -> !now.containsKey(name))
                .toList();
        boolean entered = false;
        boolean due = false;
        Duration repeat = line.plan.repeat;
        for (ReportEntry finding : raised) {
            OpenAlert before = line.raised.get(finding.name());
            entered |= before == null || before.status() != finding.status();
            due |= before != null
                    && repeat != null
                    && !result.time().isBefore(before.told().plus(repeat));
        }
        boolean changed = entered || !recovered.isEmpty();
        boolean urgent = atOnce || due || line.raised.isEmpty() || now.isEmpty() || result.window() == null;
        line.held = changed && !urgent && System.nanoTime() - line.composedAt < GATHER.toNanos() ? result : null;
        if (line.held != null || !(changed || due)) {
            return false;
        }
        line.composedAt = System.nanoTime();
        recovered.forEach(line.raised::remove);
        raised.forEach(finding -> line.raised.put(finding.name(), new OpenAlert(finding.status(), result.time())));
        Alert.Event event =
                entered ? Alert.Event.ALERT : recovered.isEmpty() ? Alert.Event.REMINDER : Alert.Event.RECOVERY;
        line.unsent.add(line.plan.compose(event, result, raised, recovered, !now.isEmpty()));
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
    public synchronized void finish() {
        if (composeHeld(true)) {
            save();
        }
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
                            .put("status", Metric.of(one.status().label()))
                            .put("told", one.told().toEpochMilli())));
            List<Metric> unsent = line.unsent.stream()
                    .<Metric>map(alert -> new Metrics()
                            .put("event", Metric.of(alert.event().name()))
                            .put("title", Metric.of(alert.title()))
                            .put("lines", Metric.ofTexts(alert.lines()))
                            .put("result", Metric.of(alert.result()))
                            .put("incident", Metric.of(alert.incident().id()))
                            .put("open", new Metric.Flag(alert.incident().open())))
                    .toList();
            Metrics streaks = new Metrics();
            line.state.streaks.forEach(streaks::put);
            saved.put(
                    line.plan.key,
                    new Metrics()
                            .put("raised", raised)
                            .put("streaks", streaks)
                            .put("unsent", new Metric.Series(unsent)));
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
            Status status = Spelling.choice("status", one.text("status").orElseThrow(), Status.class);
            line.raised.put(name, new OpenAlert(status, Instant.ofEpochMilli(one.count("told"))));
            line.state.raised.put(name, status);
        }
        saved.nested("streaks")
                .entries()
                .keySet()
                .forEach(name -> line.state.streaks.put(
                        name, (int) saved.nested("streaks").count(name)));
        for (Metrics alert : saved.series("unsent")) {
            line.unsent.add(new Alert(
                    Alert.Event.valueOf(alert.text("event").orElseThrow()),
                    alert.text("title").orElseThrow(),
                    alert.texts("lines"),
                    alert.text("result").orElseThrow(),
                    new Alert.Incident(
                            alert.text("incident").orElse(""),
                            new Metric.Flag(true).equals(alert.entries().get("open")))));
        }
    }
}
