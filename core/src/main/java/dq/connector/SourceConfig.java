package dq.connector;

import dq.config.ColumnRef;
import dq.config.ColumnTypes;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.MetricNames;
import dq.config.Section;
import dq.config.Thresholds;
import dq.connector.kafka.KafkaSource;
import dq.engine.Projection;
import dq.io.Address;
import dq.spi.Connector;
import dq.spi.DataSource;
import dq.spi.ReadContext;
import dq.spi.ScanRequest;
import dq.sql.SourceTransforms;
import dq.value.ColumnType;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A source as a rule file describes it: the keys that every source takes, and its connector's reading of the rest. */
public final class SourceConfig {
    private static final MetricNames METRICS = MetricNames.of("rows", "malformed", "tombstones", "late")
            .alsoWarning("late > 0")
            .alsoFailing("malformed > 0")
            .alsoFailing("late > 1%");

    /** An address from the command line, with the format that {@code --input-format} gives it. */
    public record Given(Address address, @Nullable String format) {}

    /** What {@link #read} was given, so that another process can read the same. */
    public record Origin(
            ConfigValue entry, Path base, @Nullable Given given) {}

    private final Origin origin;
    private final Address address;
    private final DataSource data;
    private final Thresholds thresholds;
    private final Map<ColumnRef, ColumnType> types;
    private final ScanRequest.Inference inference;
    private final SourceTransforms transforms;

    private SourceConfig(Origin origin, Address address, Section keys) {
        this.origin = origin;
        this.address = address;
        thresholds = Thresholds.read(
                keys, address instanceof Address.Topic ? METRICS : METRICS.alwaysZero("it is no topic", "late"));
        types = keys.get("types")
                .map(value -> value.byColumn(ColumnTypes::read))
                .orElse(Map.of());
        inference = keys.get("infer")
                .flatMap(value -> value.choice(ScanRequest.Inference.class))
                .orElse(ScanRequest.Inference.MOST);
        transforms = new SourceTransforms(name(), keys);
        String format = origin.given() == null ? null : origin.given().format();
        data = Connectors.configure(address, keys, new Connector.Options(origin.base(), format, types));
    }

    /** Describes the keys that every source takes, and those of the built-in connectors. */
    public static List<Key> keys() {
        return Key.join(
                Stream.concat(Thresholds.KEYS.stream(), Connectors.keys().stream())
                        .toList(),
                Key.text("from", "A path, -, or an address such as kafka:TOPIC, jdbc:… or iceberg:…")
                        .mandatory(),
                Key.of("types", new Key.MapOf(ColumnTypes.SHAPE), "The type of each column."),
                Key.of(
                        "infer",
                        Key.Choice.of(ScanRequest.Inference.class),
                        "Which values decide an undeclared column's type in SQL. Default: most."),
                Key.text("where", "Spark SQL that the rows to keep meet."),
                Key.texts("prepare", "Spark SQL queries over this, in order."));
    }

    /**
     * Reads an entry of {@code sources}: an address, or keys.
     *
     * @param base where a relative path starts
     * @param given what the command line puts in place of the address
     */
    public static Optional<SourceConfig> read(ConfigValue entry, Path base, @Nullable Given given) {
        return entry.asSectionWith("from").section(keys -> {
            Optional<ConfigValue> from = given == null ? keys.require("from") : keys.get("from");
            from.filter(value -> given != null).ifPresent(ConfigValue::overridden);
            Optional<Address> address = given == null
                    ? from.flatMap(value -> value.as(text -> Address.parse(text, base)))
                    : Optional.of(given.address());
            if (address.isEmpty()) {
                keys.excuseRest();
            }
            return address.map(known -> new SourceConfig(new Origin(entry, base, given), known, keys));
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
    public SourceTransforms transforms() {
        return transforms;
    }

    /** Adds the columns that its own keys name. A reader fixes its columns when it starts, so this comes first. */
    public void select(Projection projection) {
        projection.add(types.keySet());
        transforms.select(projection);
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
            Projection columns,
            ReadContext context,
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
