package dq.source;

import dq.Address;
import dq.engine.Selection;
import dq.rule.ColumnRef;
import dq.rule.MetricNames;
import dq.rule.Section;
import dq.rule.Thresholds;
import dq.rule.Types;
import dq.rule.Value;
import dq.spi.Connector;
import dq.spi.DataSource;
import dq.spi.ScanRequest;
import dq.sql.Shaping;
import dq.value.ColumnType;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A source as a rule file describes it: the keys that every source takes, and its connector's reading of the rest. */
public final class Source {
    private static final MetricNames METRICS = MetricNames.of("rows", "malformed", "tombstones", "late")
            .alsoWarning("late > 0")
            .alsoFailing("malformed > 0")
            .alsoFailing("late > 1%");

    /** An address from the command line, with the format that {@code --input-format} gives it. */
    public record Given(Address address, @Nullable String format) {}

    /** What {@link #read} was given, so that another process can read the same. */
    public record Origin(Value entry, Path base, @Nullable Given given) {}

    private final Origin origin;
    private final Address address;
    private final DataSource data;
    private final Thresholds thresholds;
    private final Map<ColumnRef, ColumnType> types;
    private final ScanRequest.Inference inference;
    private final Shaping shaping;

    private Source(Origin origin, Address address, Section keys) {
        this.origin = origin;
        this.address = address;
        thresholds = Thresholds.read(
                keys, address instanceof Address.Topic ? METRICS : METRICS.alwaysZero("it is no topic", "late"));
        types = keys.get("types").map(value -> value.byColumn(Types::read)).orElse(Map.of());
        inference = keys.get("infer")
                .flatMap(value -> value.choice(ScanRequest.Inference.class))
                .orElse(ScanRequest.Inference.MOST);
        shaping = new Shaping(name(), keys);
        String format = origin.given() == null ? null : origin.given().format();
        data = Connectors.configure(address, keys, new Connector.Options(origin.base(), format, types));
    }

    /**
     * Reads an entry of {@code sources}: an address, or keys.
     *
     * @param base where a relative path starts
     * @param given what the command line puts in place of the address
     */
    public static Optional<Source> read(Value entry, Path base, @Nullable Given given) {
        return entry.asSectionWith("from").section(keys -> {
            Optional<Value> from = given == null ? keys.require("from") : keys.get("from");
            from.filter(value -> given != null).ifPresent(Value::overridden);
            Optional<Address> address = given == null
                    ? from.flatMap(value -> value.as(text -> Address.parse(text, base)))
                    : Optional.of(given.address());
            if (address.isEmpty()) {
                keys.excuseRest();
            }
            return address.map(known -> new Source(new Origin(entry, base, given), known, keys));
        });
    }

    public String name() {
        return origin.entry().key();
    }

    public Origin origin() {
        return origin;
    }

    public Address address() {
        return address;
    }

    public Thresholds thresholds() {
        return thresholds;
    }

    /** Its {@code where} and {@code prepare}. */
    public Shaping shaping() {
        return shaping;
    }

    /** Adds the columns that its own keys name. A reader fixes its columns when it starts, so this comes first. */
    public void select(Selection selection) {
        selection.add(types.keySet());
        shaping.select(selection);
    }

    /** The topic that it reads. It must be {@linkplain #isWindowed windowed}, or else have a Kafka address. */
    public KafkaSource topic() {
        return (KafkaSource) data;
    }

    /** Whether a stream cuts it into windows. Any other source is reference data there. */
    public boolean isWindowed() {
        return data instanceof KafkaSource topic && topic.isUnbounded();
    }

    /** A text that changes whenever its content does, or an empty one if that cannot be told. */
    public String version() {
        return data.version();
    }

    /**
     * Describes one read of it.
     *
     * @param splitBytes see {@link ScanRequest}; null for the embedded engine
     */
    public ScanRequest request(
            Selection columns,
            Inputs context,
            Instant now,
            @Nullable LongUnaryOperator splitBytes,
            Consumer<String> warnings) {
        return new ScanRequest(
                name(),
                address,
                data,
                columns,
                types,
                inference,
                new PartitionPruner(this, types, context, now),
                now,
                context,
                splitBytes,
                warnings);
    }
}
