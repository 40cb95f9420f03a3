package dq.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.Address;
import dq.Spelling;
import dq.decode.Packing;
import dq.engine.Selection;
import dq.kafka.Cluster;
import dq.kafka.KafkaSettings;
import dq.rule.ColumnRef;
import dq.rule.MetricNames;
import dq.rule.Section;
import dq.rule.Thresholds;
import dq.rule.Types;
import dq.rule.Value;
import dq.sql.Shaping;
import dq.table.ServerTable;
import dq.value.ColumnType;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A source as a rule file describes it. */
public final class Source {
    private static final MetricNames METRICS = MetricNames.of("rows", "malformed", "tombstones", "late")
            .alsoWarning("late > 0")
            .alsoFailing("malformed > 0")
            .alsoFailing("late > 1%");

    /** An address from the command line, with the format that {@code --input-format} gives it. */
    public record Given(Address address, @Nullable Format format) {}

    /** Whether a column that {@code types} does not declare is typed by most of its values, by all, or is a string. */
    enum Infer {
        MOST,
        ALL,
        NONE
    }

    final Infer infer;
    private final String name;
    private final Address address;
    private final @Nullable ServerTable table;
    private final Decoding decoding;
    private final TopicOptions topicOptions;
    private final Thresholds thresholds;
    private final Map<ColumnRef, ColumnType> types;
    private final @Nullable TimeField time;
    private final Shaping shaping;
    private final Map<String, String> properties;

    private final Supplier<Recipe> recipe;

    private Source(
            String name, Address address, @Nullable Format format, Section keys, Path base, Supplier<Recipe> recipe) {
        this.recipe = recipe;
        this.name = name;
        this.address = address;
        table = ServerTable.of(address, keys, base).orElse(null);
        if (table != null) {
            keys.refuse("does not apply to a table", "format", "encoding");
        }
        decoding = table == null ? Decoding.read(address, format, keys, base) : Decoding.OF_TABLE;
        topicOptions = TopicOptions.read(address, keys);
        thresholds = Thresholds.read(
                keys, address instanceof Address.Topic ? METRICS : METRICS.alwaysZero("it is no topic", "late"));
        types = keys.get("types").map(value -> value.byColumn(Types::read)).orElse(Map.of());
        infer = keys.get("infer").flatMap(value -> value.choice(Infer.class)).orElse(Infer.MOST);
        time = keys.get("time").flatMap(value -> TimeField.read(value, types)).orElse(null);
        if (!(address instanceof Address.Topic)) {
            keys.refuse("goes with a topic; a file has no windows", "time");
        }
        properties = address instanceof Address.Topic ? keys.texts("properties") : Map.of();
        shaping = new Shaping(name, keys);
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
            return address.map(known -> new Source(
                    entry.key(),
                    known,
                    given == null ? null : given.format(),
                    keys,
                    base,
                    () -> new Recipe(entry, base, given)));
        });
    }

    public String name() {
        return name;
    }

    public Address address() {
        return address;
    }

    public Thresholds thresholds() {
        return thresholds;
    }

    /** Adds the columns that its own keys name. A reader fixes its columns when it starts, so this comes first. */
    public void select(Selection selection) {
        selection.add(types.keySet());
        shaping.select(selection);
    }

    /** Its {@code where} and {@code prepare}. */
    public Shaping shaping() {
        return shaping;
    }

    /** Whether a column, and not the Kafka timestamp, gives its records' time in a stream. */
    public boolean hasTimeColumn() {
        return time != null;
    }

    Format format() {
        return Objects.requireNonNullElse(decoding.format(), Format.JSON);
    }

    Recipe recipe() {
        return recipe.get();
    }

    Decoding decoding() {
        return decoding;
    }

    Packing packing() {
        return decoding.packing();
    }

    TopicOptions topicOptions() {
        return topicOptions;
    }

    @Nullable
    ServerTable table() {
        return table;
    }

    /** Those of the selection's names that the source answers to even if no record has them. */
    List<String> columnsOnRequest(Selection selection) {
        if (address instanceof Address.Index) {
            return selection.paths().stream()
                    .filter(path -> Spelling.fold(path).matches("_id|_index|_routing"))
                    .toList();
        }
        return address instanceof Address.Topic ? KafkaColumns.among(selection) : List.of();
    }

    /** What changes when its content does; empty if that cannot be told. */
    public String stamp() {
        return table != null || address instanceof Address.Topic ? "" : FileSource.stamp(address);
    }

    Map<ColumnRef, ColumnType> types() {
        return types;
    }

    Charset encoding() {
        return decoding.encoding();
    }

    CsvOptions csv() {
        return decoding.csv();
    }

    /** Whether a stream cuts it into windows. Any other source is reference data there. */
    public boolean isWindowed() {
        return address instanceof Address.Topic && !topicOptions.bounded();
    }

    @Nullable
    TimeField time() {
        return time;
    }

    byte[] toUtf8(byte[] bytes, int start, int end) throws CharacterCodingException {
        return encoding()
                .newDecoder()
                .decode(ByteBuffer.wrap(bytes, start, end - start))
                .toString()
                .getBytes(UTF_8);
    }

    String misencoded() {
        return "not " + encoding() + ", which the encoding key says";
    }

    /** The cluster of a source that is a topic, with the source's own client properties. */
    public Cluster cluster(KafkaSettings kafka) {
        return kafka.cluster((Address.Topic) address, properties);
    }
}
