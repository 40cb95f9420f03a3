package dq.sink;

import dq.Address;
import dq.Failures;
import dq.kafka.KafkaSettings;
import dq.rule.Section;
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
public final class SinkPlan {
    static final Duration STANDARD_PATIENCE = Duration.ofSeconds(30);

    private final boolean badRecords;
    private final Function<KafkaSettings, Sink> opener;

    private final @Nullable Address folder;

    public SinkPlan(boolean badRecords, Function<KafkaSettings, Sink> opener) {
        this(badRecords, opener, null);
    }

    SinkPlan(boolean badRecords, Function<KafkaSettings, Sink> opener, @Nullable Address folder) {
        this.folder = folder;
        this.badRecords = badRecords;
        this.opener = opener;
    }

    /** Reads {@code retry-for}. */
    public static Duration patience(Section keys) {
        return keys.get("retry-for")
                .flatMap(value -> value.as(Durations::parse))
                .orElse(STANDARD_PATIENCE);
    }

    /** What {@code --bad-records} means in a stream: a folder for each window. */
    public static SinkPlan ofBadRecords(Path folder) {
        return new SinkPlan(
                true, kafka -> new FolderSink(new Address.File(folder), FolderSink.Layout.BAD_RECORDS, Map.of()));
    }

    /**
     * A folder in which the bad records already lie.
     *
     * @param parts for each file's name, the names in the folder of its parts
     */
    public static SinkPlan ofParts(Address folder, Map<String, List<String>> parts) {
        return new SinkPlan(true, kafka -> new FolderSink(folder, FolderSink.Layout.ALL, parts));
    }

    /** Its address, if it is a folder in dq's own layout. */
    public @Nullable Address folder() {
        return folder;
    }

    /** A sink that another package makes, and that wants the bad records too. */
    public static SinkPlan ofRecords(Supplier<Sink> opener) {
        return new SinkPlan(true, kafka -> opener.get());
    }

    /** A sink that another package makes, and that has no use for bad records. */
    public static SinkPlan ofResults(Supplier<Sink> opener) {
        return new SinkPlan(false, kafka -> opener.get());
    }

    public boolean takesBadRecords() {
        return badRecords;
    }

    /** Opens the sink, gives it one parcel, and closes it. */
    public void sendOnce(Parcel parcel, KafkaSettings kafka) {
        try (Sink sink = opener.apply(kafka)) {
            sink.send(parcel);
        }
    }

    /** One sink for all. Each gets the parcel even if another fails. */
    public static Sink open(List<SinkPlan> plans, KafkaSettings kafka) {
        List<Sink> sinks = new ArrayList<>();
        Failures unopened = new Failures();
        plans.forEach(plan -> unopened.attempt(() -> sinks.add(plan.opener.apply(kafka))));
        if (!unopened.isEmpty()) {
            sinks.forEach(sink -> unopened.attempt(sink::close));
            unopened.throwIfAny();
        }
        return new Sink() {
            @Override
            public void send(Parcel parcel) {
                each(sink -> sink.send(parcel));
            }

            @Override
            public void close() {
                each(Sink::close);
            }

            private void each(Consumer<Sink> step) {
                Failures failures = new Failures();
                sinks.forEach(sink -> failures.attempt(() -> step.accept(sink)));
                failures.throwIfAny();
            }
        };
    }
}
