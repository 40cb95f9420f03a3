package dq.sink;

import dq.FailureCollector;
import dq.config.Key;
import dq.config.Section;
import dq.io.Address;
import dq.kafka.KafkaSettings;
import dq.value.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A parsed entry of a rule file's {@code sinks}, from which the sink can be opened. */
public final class SinkConfig {
    static final Key BAD_RECORDS =
            Key.flag("bad-records", "Whether bad records go there too. Default: only to a folder.");

    public static final Key RETRY_FOR =
            Key.duration("retry-for", "How long to try again while the server is away or busy. Default: 30s.");

    static final Duration DEFAULT_RETRY_TIMEOUT = Duration.ofSeconds(30);

    private final boolean badRecords;
    private final Function<KafkaSettings, Sink> opener;

    private final @Nullable Address address;

    public SinkConfig(boolean badRecords, Function<KafkaSettings, Sink> opener) {
        this(badRecords, opener, null);
    }

    /** Creates the configuration of a folder in dq's own layout, or of a plugin's sink. */
    public SinkConfig(boolean badRecords, Function<KafkaSettings, Sink> opener, @Nullable Address address) {
        this.address = address;
        this.badRecords = badRecords;
        this.opener = opener;
    }

    /** Reads {@code retry-for}. */
    public static Duration retryTimeout(Section keys) {
        return keys.get("retry-for")
                .flatMap(value -> value.as(Durations::parse))
                .orElse(DEFAULT_RETRY_TIMEOUT);
    }

    /** Returns the sink for {@code --bad-records} in a stream, which writes a folder for each window. */
    public static SinkConfig ofBadRecords(Address folder) {
        return new SinkConfig(true, kafka -> new FolderSink(folder, FolderSink.Layout.BAD_RECORDS, Map.of()));
    }

    /**
     * Returns a folder sink whose bad records are already in the folder, as part files that it joins.
     *
     * @param parts for each bad-record file, the names of its parts within the folder
     */
    public static SinkConfig ofParts(Address folder, Map<String, List<String>> parts) {
        return new SinkConfig(true, kafka -> new FolderSink(folder, FolderSink.Layout.ALL, parts));
    }

    /** Returns the sink's address if it is a folder in dq's own layout or belongs to a plugin, or else null. */
    public @Nullable Address address() {
        return address;
    }

    /** Wraps a sink from another package that takes both results and bad records. */
    public static SinkConfig ofRecords(Supplier<Sink> opener) {
        return new SinkConfig(true, kafka -> opener.get());
    }

    /** Wraps a sink from another package that takes only results. */
    public static SinkConfig ofResults(Supplier<Sink> opener) {
        return new SinkConfig(false, kafka -> opener.get());
    }

    public boolean takesBadRecords() {
        return badRecords;
    }

    /** Opens the sink, sends it one result, and closes it. */
    public void sendOnce(ResultEnvelope envelope, KafkaSettings kafka) {
        try (Sink sink = opener.apply(kafka)) {
            sink.send(envelope);
        }
    }

    /** Opens all the sinks as one combined sink. Each of them is sent every result, even if another fails. */
    public static Sink open(List<SinkConfig> plans, KafkaSettings kafka) {
        List<Sink> sinks = new ArrayList<>();
        FailureCollector unopened = new FailureCollector();
        plans.forEach(plan -> unopened.attempt(() -> sinks.add(plan.opener.apply(kafka))));
        if (!unopened.isEmpty()) {
            sinks.forEach(sink -> unopened.attempt(sink::close));
            unopened.throwIfAny();
        }
        return new Sink() {
            @Override
            public void send(ResultEnvelope envelope) {
                each(sink -> sink.send(envelope));
            }

            @Override
            public void close() {
                each(Sink::close);
            }

            private void each(Consumer<Sink> step) {
                FailureCollector failures = new FailureCollector();
                sinks.forEach(sink -> failures.attempt(() -> step.accept(sink)));
                failures.throwIfAny();
            }
        };
    }
}
