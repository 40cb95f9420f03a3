package dq.sink;

import dq.FailureCollector;
import dq.config.Key;
import dq.config.Section;
import dq.io.Address;
import dq.kafka.KafkaSettings;
import dq.value.Durations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An entry of {@code sinks}. */
public final class SinkConfig {
    static final Key BAD_RECORDS =
            Key.flag("bad-records", "Whether bad records go there too. Default: only to a folder.");

    public static final Key RETRY_FOR =
            Key.duration("retry-for", "How long to try again while the server is away or busy. Default: 30s.");

    static final Duration DEFAULT_RETRY_TIMEOUT = Duration.ofSeconds(30);

    private final boolean badRecords;
    private final Function<KafkaSettings, Sink> opener;

    private final @Nullable Address folder;

    public SinkConfig(boolean badRecords, Function<KafkaSettings, Sink> opener) {
        this(badRecords, opener, null);
    }

    SinkConfig(boolean badRecords, Function<KafkaSettings, Sink> opener, @Nullable Address folder) {
        this.folder = folder;
        this.badRecords = badRecords;
        this.opener = opener;
    }

    /** Reads {@code retry-for}. */
    public static Duration retryTimeout(Section keys) {
        return keys.get("retry-for")
                .flatMap(value -> value.as(Durations::parse))
                .orElse(DEFAULT_RETRY_TIMEOUT);
    }

    /** What {@code --bad-records} means in a stream: a folder for each window. */
    public static SinkConfig ofBadRecords(Path folder) {
        return new SinkConfig(
                true, kafka -> new FolderSink(new Address.File(folder), FolderSink.Layout.BAD_RECORDS, Map.of()));
    }

    /**
     * A folder in which the bad records already lie.
     *
     * @param parts for each file's name, the names in the folder of its parts
     */
    public static SinkConfig ofParts(Address folder, Map<String, List<String>> parts) {
        return new SinkConfig(true, kafka -> new FolderSink(folder, FolderSink.Layout.ALL, parts));
    }

    /** Its address, if it is a folder in dq's own layout. */
    public @Nullable Address folder() {
        return folder;
    }

    /** A sink that another package makes, and that wants the bad records too. */
    public static SinkConfig ofRecords(Supplier<Sink> opener) {
        return new SinkConfig(true, kafka -> opener.get());
    }

    /** A sink that another package makes, and that has no use for bad records. */
    public static SinkConfig ofResults(Supplier<Sink> opener) {
        return new SinkConfig(false, kafka -> opener.get());
    }

    public boolean takesBadRecords() {
        return badRecords;
    }

    /** Opens the sink, gives it one parcel, and closes it. */
    public void sendOnce(ResultEnvelope envelope, KafkaSettings kafka) {
        try (Sink sink = opener.apply(kafka)) {
            sink.send(envelope);
        }
    }

    /** One sink for all. Each gets the parcel even if another fails. */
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
