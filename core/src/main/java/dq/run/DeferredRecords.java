package dq.run;

import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.connector.SourceConfig;
import dq.engine.Projection;
import dq.load.json.RecordsInFiles;
import dq.result.BadRecord;
import dq.spi.RecordLookup;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Fetches bad records whole from the sources that were loaded without their whole records. */
final class DeferredRecords {
    private static final int BATCH = 5000;

    /** Each look-up, by the start of its source's stubs. */
    private final Map<String, RecordLookup> lookups = new ConcurrentHashMap<>();

    private final Consumer<String> warnings;
    private final RecordsInFiles inFiles;

    DeferredRecords(RecordsInFiles inFiles, Consumer<String> warnings) {
        this.inFiles = inFiles;
        this.warnings = warnings;
    }

    /** Has the source loaded without its whole records, if they are wanted and can be fetched later. */
    void defer(SourceConfig source, Projection projection) {
        if (projection.has(Projection.Extra.RECORDS)
                && !projection.has(Projection.Extra.ALL_COLUMNS)
                && !source.transforms().prepares()) {
            source.data().lookup().ifPresent(lookup -> {
                lookup.key().forEach(projection::add);
                projection.add(Projection.Extra.RECORDS_LATER);
                lookups.put(BadRecord.Located.stubOf(source.name()), lookup);
            });
        }
    }

    void complete(Consumer<Consumer<BadRecord>> query, Consumer<BadRecord> whole) {
        if (lookups.isEmpty() && inFiles.isEmpty()) {
            // An engine's workers can write to a sink themselves, but only if they are given its own writer.
            query.accept(whole);
            return;
        }
        List<BadRecord> waiting = new ArrayList<>();
        query.accept(record -> {
            waiting.add(record);
            if (waiting.size() == BATCH) {
                flush(waiting, whole);
            }
        });
        flush(waiting, whole);
    }

    private void flush(List<BadRecord> records, Consumer<BadRecord> whole) {
        lookups.forEach((stub, lookup) -> {
            Predicate<BadRecord.Located> isStub =
                    record -> record.content() != null && record.content().startsWith(stub);
            List<BadRecord.Located> stubs = records.stream()
                    .flatMap(record -> Stream.concat(Stream.of(record.subject()), Stream.ofNullable(record.target())))
                    .filter(isStub)
                    .map(record -> record.with(requireNonNull(record.content()).substring(stub.length())))
                    .toList();
            Iterator<String> fetched = fetch(lookup, stubs).iterator();
            records.replaceAll(
                    bad -> bad.withRecords(record -> isStub.test(record) ? record.with(fetched.next()) : record));
        });
        records.forEach(record -> whole.accept(record.withRecords(inFiles::fetch)));
        records.clear();
    }

    /** The measure's answer does not depend on the other columns, so a failure to fetch them is only a warning. */
    private List<String> fetch(RecordLookup lookup, List<BadRecord.Located> records) {
        try {
            return records.isEmpty() ? List.of() : lookup.fetch(records);
        } catch (RunException e) {
            warnings.accept("bad records have only the columns in use. " + e.getMessage());
            return records.stream()
                    .map(record -> requireNonNull(record.content()))
                    .toList();
        }
    }
}
