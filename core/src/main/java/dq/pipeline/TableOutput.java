package dq.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dq.Json;
import dq.Plugins;
import dq.RunException;
import dq.io.Address;
import dq.io.Utf8;
import dq.pipeline.transform.FaultInjector;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes records as rows of a plugin's table. Each commit creates files, so rows are batched for an interval. */
public final class TableOutput implements RecordOutput {
    private final Address.ConnectorAddress table;
    private final TableTarget.Writer writer;
    private final RecordType records;
    private final Duration interval;
    private long lastCommit = System.nanoTime();
    private boolean prepared;
    private boolean pending;

    /** Opens the table. {@code input} is the name to store the input's position under, or null to store none. */
    public TableOutput(Address.ConnectorAddress table, @Nullable String input, RecordType records, Duration interval) {
        this.table = table;
        this.records = records;
        this.interval = interval;
        writer = Plugins.find(TableTarget.class, table.plugin()).open(table, input);
    }

    /** Creates the table if it is missing, unless its columns must be inferred from the records. */
    public void prepare() {
        if (records != RecordType.FRUIT) {
            prepare(records == RecordType.NGINX ? TableColumns.NGINX : List.of(TableColumns.LINE));
        }
    }

    /** Prepares the table from upcoming records. A new table gets the fields of those that will be written. */
    public void prepareFor(List<PipelineRecord> messages, FaultInjector faults) {
        if (!prepared) {
            FaultInjector reading = new FaultInjector(records, faults.field(), 0, 0, 0, faults.contains(), null);
            prepare(TableColumns.of(
                    messages.stream()
                            .filter(message -> message.value != null
                                    && reading.apply(message).copies() > 0)
                            .map(message -> requireNonNull(message.value))
                            .toList(),
                    faults.corrupt() > 0 ? faults.field() : null));
        }
    }

    private void prepare(List<TableTarget.Column> columns) {
        if (!columns.isEmpty()) {
            requireFit(columns.stream().map(TableTarget.Column::name).toList(), writer.prepare(columns));
            prepared = true;
        }
    }

    /** Fails if the table's columns would reject every record. Free-form JSON needs only one column in common. */
    private void requireFit(List<String> fields, TableTarget.Layout layout) {
        boolean fits = records == RecordType.FRUIT
                ? fields.stream().anyMatch(layout.columns()::contains)
                : layout.columns().containsAll(fields) && fields.containsAll(layout.required());
        if (!fits) {
            throw new RunException("Cannot write " + table + ": the records have " + String.join(", ", fields)
                    + ", and the table has " + String.join(", ", layout.columns())
                    + (layout.required().isEmpty() ? "" : " and requires " + String.join(", ", layout.required()))
                    + "; write to another table");
        }
    }

    /** Prepares to write to a table that must already exist. */
    public void reopen() {
        writer.prepare(List.of());
        prepared = true;
    }

    public boolean exists() {
        return prepared || writer.exists();
    }

    public boolean isPrepared() {
        return prepared;
    }

    public <T extends SourcePosition> Optional<T> storedPosition(Class<T> type) {
        return writer.storedPosition()
                .map(text -> SourcePosition.parse(text, type, table, "start again with another --group"));
    }

    public List<String> handOver() {
        return writer.handOver();
    }

    public void adopt(List<String> files) {
        writer.adopt(files);
    }

    @Override
    public void write(PipelineRecord message) {
        byte[] value = requireNonNull(message.value);
        if (!prepared) {
            prepare(TableColumns.of(List.of(value), null));
        }
        if (!prepared) {
            throw new TableTarget.RejectedRowException("no row of a new table: it has no field");
        }
        writer.write(records == RecordType.LINES ? asObject(value) : value);
        pending = true;
    }

    private static byte[] asObject(byte[] line) {
        if (!Utf8.isValid(line, 0, line.length)) {
            throw new TableTarget.RejectedRowException("not UTF-8");
        }
        return Json.objectOf(List.of(TableColumns.LINE.name()), new String[] {new String(line, UTF_8)})
                .getBytes(UTF_8);
    }

    @Override
    public boolean defersFlush(Duration longer) {
        return Duration.ofNanos(System.nanoTime() - lastCommit).plus(longer).compareTo(interval) < 0;
    }

    @Override
    public void flush() {
        commit(null);
    }

    /** Commits the rows and the position. Returns false if there is no table yet to store the position in. */
    public boolean commit(@Nullable SourcePosition sourcePosition) {
        if (prepared && (pending || sourcePosition != null)) {
            writer.commit(sourcePosition == null ? null : sourcePosition.json());
            pending = false;
            lastCommit = System.nanoTime();
        }
        return prepared;
    }

    @Override
    public void close() {
        writer.close();
    }
}
