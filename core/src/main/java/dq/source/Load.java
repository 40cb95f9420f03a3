package dq.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dq.Address;
import dq.RunException;
import dq.Scratch;
import dq.Spelling;
import dq.Words;
import dq.decode.Packing;
import dq.engine.Content;
import dq.engine.DuckDb;
import dq.engine.Engine;
import dq.engine.Selection;
import dq.engine.Table;
import dq.result.BadRecord;
import dq.result.OffsetRange;
import dq.result.Position;
import dq.result.Positions;
import dq.result.Samples;
import dq.result.SourceResult;
import dq.result.Verdict;
import dq.table.ServerTable;
import dq.value.ColumnType;
import dq.value.StoredType;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One source on its way to becoming a table: what its reader fills in. For one thread. */
public final class Load {
    /** A source that has been read, and the engine's table that holds it. */
    public record Loaded(Table table, SourceResult result, String stored) {}

    /**
     * Where a load puts things.
     *
     * @param scratch must last as long as the table
     * @param malformed takes every malformed record
     */
    public record Outputs(Engine engine, Scratch scratch, Consumer<BadRecord> malformed, Consumer<String> warnings) {}

    final Source source;
    final Selection selection;
    final Engine engine;
    final Scratch scratch;
    final Fields fields;
    final Spool spool;
    final Rejects rejects;
    final ParquetIntake parquet = new ParquetIntake(this);
    final CsvDoubts doubts = new CsvDoubts(this);
    final Map<String, OffsetRange> offsets = new LinkedHashMap<>();

    /** The top-level columns' types in the source's own schema. */
    final Map<Field, StoredType> storedTypes = new HashMap<>();

    /** The types that hold as if {@code types} declared them. */
    final Map<Field, ColumnType> impliedTypes = new HashMap<>();

    /** What the decoder saw of each field. One that did not pass through it has no entry. */
    final Map<Field, Content> contents = new HashMap<>();

    /** The fields in which every row is known to have a text of its own. */
    final Set<Field> unique = new HashSet<>();

    /** Null unless a header or schema named the columns; then, what to add to a message about a missing one. */
    @Nullable
    String schemaNote;

    /** The source's own, or once they are listed that of a folder's files. */
    Format format;

    /** While a table's files are read, its columns; else null. */
    @Nullable
    List<String> tableColumns;

    /** What the clock shows to SQL that runs during the read. */
    Instant now = Instant.EPOCH;

    long tombstones;

    /** The Kafka records that {@code since} or {@code until} left out for having no timestamp. */
    long timeless;

    /** The files that must not change until the engine has loaded the table, since it opens them itself. */
    final List<FileGuard> readInPlace = new ArrayList<>();

    final List<Heading> headings = new ArrayList<>();
    final Consumer<String> warnings;
    private final FileIds files = new FileIds();
    private final Headers headers;
    private Extras extras = Extras.NONE;
    private @Nullable Intake intake;
    private @Nullable String keptIds;

    Load(Source source, Selection selection, Outputs outputs, Scratch scratch) {
        this.source = source;
        this.selection = selection;
        this.scratch = scratch;
        engine = outputs.engine();
        warnings = outputs.warnings();

        format = source.format();
        fields = new Fields(source.name(), selection, source.columnsOnRequest(selection));
        fields.onRequest.stream()
                .filter(field -> Spelling.fold(field.name).equals(KafkaColumns.TIMESTAMP))
                .forEach(field -> impliedTypes.put(field, ColumnType.Time.TIMESTAMP));
        headers = new Headers(fields);
        spool = new Spool(outputs.scratch(), fields);
        rejects = new Rejects(this::position, outputs.malformed());
        schemaNote = format == Format.TEXT ? "" : null;
    }

    /**
     * Reads a source to its present end and loads the selected columns. Blocks.
     *
     * @param now what {@code since} and {@code until} count back from
     */
    public static Loaded read(Source source, Selection selection, Inputs inputs, Outputs outputs, Instant now) {
        try (Scratch scratch = outputs.scratch().child()) {
            Load load = new Load(source, selection, outputs, scratch);
            load.now = now;
            if (load.engine instanceof Workers workers) {
                Gathering gathered = new Slicing(load, workers, inputs.kafka(), now).all();
                return load.finish(gathered.stored, gathered.rows, gathered.read);
            }
            load.readAll(inputs, now);
            String stored = load.store();
            long rows = load.keptIds == null && load.parquet.queries().isEmpty()
                    ? load.spool.rows()
                    : load.engine.count(stored);
            return load.finish(stored, rows, load.read(rows));
        }
    }

    void readAll(Inputs inputs, Instant now) {
        ServerTable table = source.table();
        if (source.address() instanceof Address.Topic topic) {
            KafkaSource.read(topic, this, inputs, now);
        } else if (table != null) {
            RowIntake rows = new RowIntake(this, inputs.progress());
            table.read(rows);
            rows.end();
        } else if (source.address() instanceof Address.Standard) {
            new FileSource(this, inputs.progress()).readPipe(inputs.stdin());
        } else {
            new FileSource(this, inputs.progress())
                    .readAll(source.address(), source.decoding().format(), Map.of());
        }
    }

    /** A load that reads records itself has the embedded engine, also in a worker. */
    DuckDb database() {
        return (DuckDb) engine;
    }

    /** The records that follow are from this file, and have these columns too. An empty value is null. */
    void beginFile(String address, String label, Map<String, String> partition) {
        files.begin(address, label);
        headings.add(new Heading.File(address, label, partition));
        attach(new Extras(
                headers.declareShared(List.copyOf(partition.keySet())),
                partition.values().stream()
                        .<@Nullable String>map(value -> value.isEmpty() ? null : value)
                        .toList()));
    }

    /** The id of the first record of the current file or table. */
    long firstId() {
        return files.first();
    }

    /** Declares the columns of the current file or table, and returns them in order. */
    List<Field> declare(List<String> names) {
        headings.add(new Heading.Columns(names));
        return headers.declare(names, files.label(), firstId());
    }

    /** Notes a column's type in the current file or table. Where files disagree, the column has none. */
    void storeAs(Field column, StoredType type) {
        storedTypes.merge(column, type, (one, other) -> one.equals(other) ? one : StoredType.Scalar.UNKNOWN);
        if (type == StoredType.Scalar.TIMESTAMP) {
            impliedTypes.put(column, ColumnType.Time.TIMESTAMP);
        }
    }

    /** What a file's column is called, or null if its table has dropped it. Hive once named columns by their places. */
    @Nullable
    String nameInTable(String stored) {
        if (tableColumns == null) {
            return stored;
        }
        List<String> columns = tableColumns;
        return Stream.concat(
                        columns.stream().filter(stored::equalsIgnoreCase),
                        IntStream.range(0, columns.size())
                                .filter(i -> stored.equals("_col" + i))
                                .mapToObj(columns::get))
                .findFirst()
                .orElse(null);
    }

    /** Gives these values to the records that follow. */
    void attach(Extras values) {
        extras = values;
        if (intake != null) {
            intake.attach(values);
        }
    }

    Extras attached() {
        return extras;
    }

    /** What takes the source's own JSON or text. */
    Intake intake() {
        return intake(format == Format.TEXT ? Format.TEXT : Format.JSON);
    }

    /** A load has one intake, so the first call settles how it decodes. */
    Intake intake(Format records) {
        if (intake == null) {
            intake = new Intake(records, fields, spool, rejects);
            intake.attach(extras);
            schemaNote = records == Format.TEXT ? "" : schemaNote;
        }
        return intake;
    }

    /** Adds what {@link Messages} made of a Kafka record; null is a tombstone. */
    void addMessage(long id, long time, byte @Nullable [] value, int start, int end) {
        if (value == null) {
            tombstones++;
        } else if (fields.onRequest.isEmpty()) {
            addValue(id, time, value, start, end);
        } else {
            ByteBuffer joined = ByteBuffer.wrap(value, start, end - start);
            attach(new Extras(fields.onRequest, KafkaColumns.split(joined, fields.onRequest.size())));
            addValue(id, time, value, joined.position(), end);
        }
    }

    private void addValue(long id, long time, byte[] value, int start, int end) {
        if (source.encoding().equals(UTF_8) || end - start > RecordReader.LONGEST) {
            intake().add(id, time, value, start, end);
            return;
        }
        try {
            byte[] utf8 = source.toUtf8(value, start, end);
            intake().add(id, time, utf8, 0, utf8.length);
        } catch (CharacterCodingException e) {
            intake().addMalformed(id, value, start, end, source.misencoded());
        }
    }

    /** Leaves out the rows whose ids the query does not give. They still count as read. */
    void keepOnly(String ids) {
        keptIds = ids;
    }

    void warn(String message) {
        warnings.accept(source.name() + ": " + message);
    }

    /** Likewise, naming the current file if it is one of several. */
    void warnOfFile(String message) {
        warn(files.label().isEmpty() ? message : files.label() + ": " + message);
    }

    Position position(long id) {
        return positions().of(id);
    }

    Positions positions() {
        if (source.address() instanceof Address.Topic topic) {
            String name = topic.name();
            return id -> new Position.InTopic(name, TopicIds.partition(id), TopicIds.offset(id));
        }
        if (files.isEmpty()) {
            String name = requireNonNull(source.table()).name();
            return id -> new Position.InTable(name, id);
        }
        return files;
    }

    /** Loads what was read, and returns the table's name. */
    String store() {
        String query = query();
        warnOfWhole(doubts.warnings());
        try {
            return spool.suitsAView() && keptIds == null && parquet.queries().isEmpty()
                    ? database().view(query, spool.files())
                    : database().load(query, spool.files());
        } catch (RunException e) {
            throw failure(e);
        } finally {
            readInPlace.forEach(FileGuard::requireUnchanged);
        }
    }

    RunException failure(RunException cause) {
        return new RunException("Cannot load " + source.address() + ": " + cause.getMessage(), cause);
    }

    /** Ends the reading, and returns a query for what was read. */
    String query() {
        if (intake != null || format == Format.TEXT) {
            intake().finish();
        }
        List<String> queries = new ArrayList<>(parquet.queries());
        if (queries.isEmpty()) {
            fields.root
                    .tree()
                    .filter(field -> field.slot != Field.NO_SLOT && !field.repeated)
                    .forEach(field -> {
                        contents.put(field, spool.content(field.slot));
                        if (spool.knownUnique(field.slot)) {
                            unique.add(field);
                        }
                    });
        }
        queries.add(0, spool.query(database()));
        String all = String.join(" UNION ALL BY NAME ", queries);
        return keptIds == null ? all : "SELECT * FROM (%s) WHERE %s IN (%s)".formatted(all, Table.ID, keptIds);
    }

    /** Says what is known only when all has been read. */
    void warnOfWhole(List<String> notations) {
        if (timeless > 0) {
            warn("since and until leave out " + Words.count(timeless, "record") + " without a Kafka timestamp");
        }
        if (rejects.misencoded() > 0) {
            warn(Words.count(rejects.misencoded(), "record") + " malformed: " + Utf8.COMPLAINT);
        }
        headers.differences().forEach(this::warn);
        notations.forEach(this::warn);
    }

    /** How many rows were read, if the table has that many. */
    long read(long rows) {
        return keptIds == null ? rows : spool.rows();
    }

    SourceResult.Counts counts(long rows) {
        return new SourceResult.Counts(rows, rejects.samples().total(), tombstones, 0);
    }

    private Loaded finish(String stored, long rows, long read) {
        Samples malformed = rejects.samples();
        if (read == 0
                && malformed.total() > rejects.misencoded()
                && format == Format.JSON
                && source.table() == null
                && source.packing().equals(Packing.NONE)) {
            warn("no record is a JSON object; if it is another format, say so with the format key or --input-format");
        }
        SourceResult.Counts counts = counts(read);
        Verdict verdict = source.thresholds().judge(counts.metrics(), counts.records());
        return new Loaded(
                new LoadedTable(this, stored, rows),
                new SourceResult(source.name(), counts, offsets, verdict, malformed),
                stored);
    }
}
