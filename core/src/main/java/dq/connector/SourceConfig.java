package dq.connector;

import dq.config.ColumnRef;
import dq.config.ColumnTypes;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.MetricNames;
import dq.config.Section;
import dq.config.Thresholds;
import dq.connector.kafka.KafkaSource;
import dq.engine.ChangeColumns;
import dq.engine.Projection;
import dq.engine.SourceTraits;
import dq.io.Address;
import dq.spi.Connector;
import dq.spi.DataSource;
import dq.spi.ReadContext;
import dq.spi.ScanRequest;
import dq.sql.SourceTransforms;
import dq.value.ColumnType;
import dq.value.StoredColumn;
import dq.value.StoredType;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A source as a rule file describes it: the keys that all sources share, and its connector's configuration. */
public final class SourceConfig {
    private static final MetricNames METRICS = MetricNames.of("rows", "malformed", "tombstones", "late")
            .alsoWarning("late > 0")
            .alsoFailing("malformed > 0")
            .alsoFailing("late > 1%");

    /** An address from the command line, with the format that {@code --input-format} gives it. */
    public record Given(Address address, @Nullable String format) {}

    /** The arguments of {@link #read}, kept so that another process can rebuild the same configuration. */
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
        data = Connectors.configure(
                address,
                keys,
                new Connector.Options(
                        origin.base(), format, types, transforms.where().orElse(null)));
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
     * Parses an entry of {@code sources}, which is either an address or a mapping of keys.
     *
     * @param base the folder that a relative path is resolved against
     * @param given the address from the command line that replaces the entry's own, or null
     */
    public static Optional<SourceConfig> read(ConfigValue entry, Path base, @Nullable Given given) {
        return entry.asSectionWith("from").section(keys -> {
            Optional<ConfigValue> from = given == null ? keys.require("from") : keys.get("from");
            from.filter(value -> given != null).ifPresent(ConfigValue::overridden);
            Optional<Address> address = given == null
                    ? from.flatMap(value -> value.as(text -> Address.parse(text, base)))
                    : Optional.of(given.address());
            if (address.isEmpty()) {
                keys.ignoreRemainingKeys();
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

    public DataSource data() {
        return data;
    }

    public Thresholds thresholds() {
        return thresholds;
    }

    /** Returns the source's {@code where} and {@code prepare}. */
    public SourceTransforms transforms() {
        return transforms;
    }

    /** Adds the columns that the source's keys name. Call this before reading, since a reader's columns are fixed. */
    public void select(Projection projection) {
        projection.add(types.keySet());
        types.forEach((column, type) -> {
            if (type instanceof ColumnType.Decimal decimal) {
                projection.expect(new StoredColumn(column.name(), StoredType.Scalar.NUMBER, decimal.scale()));
            } else if (type instanceof ColumnType.Time time && time.format().isIso()) {
                projection.expect(new StoredColumn(
                        column.name(),
                        time.label().equals("date") ? StoredType.Scalar.DATE : StoredType.Scalar.TIMESTAMP));
            } else if (type instanceof ColumnType.Time || type == ColumnType.Simple.STRING) {
                // The rule reads the value as the event has it.
                projection.expect(new StoredColumn(column.name(), StoredType.Scalar.TEXT));
            }
        });
        if (data instanceof KafkaSource topic
                && topic.time() != null
                && !topic.time().format().isIso()) {
            projection.expect(new StoredColumn(topic.time().column(), StoredType.Scalar.TEXT));
        }
        transforms.select(projection);
    }

    /** Returns what measures can know about this source. In a stream's windows, every record is a row. */
    public SourceTraits traits(boolean streamed) {
        KafkaSource topic = data instanceof KafkaSource kafka ? kafka : null;
        Projection own = new Projection();
        transforms.select(own);
        return new SourceTraits(
                topic != null,
                topic != null && topic.envelope() != null,
                topic != null && topic.keepsLatestPerKey() && !(streamed && isWindowed()),
                transforms.where().isPresent(),
                transforms.prepares(),
                transforms.rowByRow(),
                ChangeColumns.namesOperation(own),
                streamed && topic != null && topic.time() != null);
    }

    /** Returns the typed columns that measures see, if a server can name them without a read. This may block. */
    public List<StoredColumn> columns() {
        return transforms.prepares() ? List.of() : data.columns();
    }

    /** Returns the columns of the table's primary key, or none. This may block. */
    public List<String> primaryKey() {
        return data.primaryKey();
    }

    /** Returns the topic. The source must have a Kafka address, as every {@linkplain #isWindowed windowed} one does. */
    public KafkaSource topic() {
        return (KafkaSource) data;
    }

    /** Returns whether a stream divides this source into windows. A stream treats other sources as reference data. */
    public boolean isWindowed() {
        return data instanceof KafkaSource topic && topic.isUnbounded();
    }

    /** Returns a text that changes whenever the source's content does, or "" if changes cannot be detected. */
    public String version() {
        return data.version();
    }

    /**
     * Creates the request for one read of this source.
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
