package dq.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.Address;
import dq.Spelling;
import dq.UsageException;
import dq.Words;
import dq.decode.Values;
import dq.engine.Column;
import dq.table.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/** Takes a table's or a typed file's rows into a load. They pass through JSON, so paths and equality mean what they do there. */
final class RowIntake implements Rows {
    private static final int PROGRESS_STEP = 4096;

    private final Load load;
    private final Progress progress;
    private final Values json = new Values();
    private final FileSource files;
    private final long firstId;
    private List<String> needed = List.of();
    private long count;
    private long expected;

    RowIntake(Load load, Progress progress) {
        this.load = load;
        this.progress = progress;
        files = new FileSource(load, progress);
        firstId = load.firstId();
    }

    @Override
    public List<Integer> declare(List<Column> stored) {
        List<Integer> places = new ArrayList<>();
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < stored.size(); i++) {
            String name = load.nameInTable(stored.get(i).name());
            if (name != null) {
                places.add(i);
                columns.add(new Column(name, stored.get(i).type()));
            }
        }
        return declareOwn(columns).stream().map(places::get).toList();
    }

    private List<Integer> declareOwn(List<Column> columns) {
        Set<String> names = new HashSet<>();
        for (Column column : columns) {
            if (!names.add(column.name())) {
                throw new UsageException(load.source.name() + " has two columns called " + Words.quoted(column.name())
                        + "; give one another name");
            }
        }
        List<Field> fields = load.declare(columns.stream().map(Column::name).toList());
        load.schemaNote = "";
        for (int i = 0; i < columns.size(); i++) {
            load.storeAs(fields.get(i), columns.get(i).type());
        }
        List<Integer> places = IntStream.range(0, fields.size())
                .filter(i ->
                        load.fields.recordSlot != Field.NO_SLOT || fields.get(i).isSelected())
                .boxed()
                .toList();
        needed = places.stream().map(i -> fields.get(i).name).toList();
        return places;
    }

    @Override
    public void add(@Nullable Object[] values) {
        addBytes(json.object(needed, values));
    }

    @Override
    public void addJson(String object, Map<String, String> onRequest) {
        load.attach(new Extras(
                load.fields.onRequest,
                load.fields.onRequest.stream()
                        .<@Nullable String>map(field -> onRequest.get(Spelling.fold(field.name)))
                        .toList()));
        addBytes(object.getBytes(UTF_8));
    }

    private void addBytes(byte[] object) {
        load.intake(Format.JSON).add(nextId(), Intake.NO_TIME, object, 0, object.length);
    }

    @Override
    public void addMalformed(String text, String cause) {
        byte[] bytes = text.getBytes(UTF_8);
        load.intake(Format.JSON).addMalformed(nextId(), bytes, 0, bytes.length, cause);
    }

    private long nextId() {
        if (count % PROGRESS_STEP == 0) {
            progress.advance(load.source.name(), count, expected);
        }
        return firstId + count++;
    }

    @Override
    public void addShare(long bytes, Share share) throws IOException {
        share.read(this);
    }

    @Override
    public void addFiles(Address folder, String format, List<String> columns, Map<String, String> partition) {
        load.tableColumns = columns;
        files.readAll(folder, Spelling.choice("format", format, Format.class), partition);
        load.tableColumns = null;
    }

    @Override
    public void addFiles(Address folder, Decoder decoder, Map<String, String> partition) {
        files.decodeAll(folder, decoder, partition);
    }

    @Override
    public <T> List<T> prune(List<String> keys, List<T> partitions, Function<T, List<@Nullable Object>> values) {
        return Pruning.keep(load, load.database(), keys, partitions, values);
    }

    @Override
    public void expect(long rows) {
        expected = rows;
    }

    @Override
    public void warn(String message) {
        load.warn(message);
    }

    /** Tells the progress bar that the table has been read. */
    void end() {
        progress.advance(load.source.name(), count, count);
    }
}
