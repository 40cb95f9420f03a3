package dq.spark.read;

import static java.util.Objects.requireNonNull;

import dq.engine.BadRowsQuery;
import dq.engine.Projection;
import dq.load.LoadedSource;
import dq.load.MalformedRecord;
import dq.load.SourceLoader;
import dq.load.schema.Field;
import dq.load.schema.FieldSnapshot;
import dq.result.BadRecord;
import dq.result.Positions;
import dq.spi.ScanRequest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Merges the executors' split results into one table, as if a single reader had read the splits in order. */
final class SplitResultMerger {
    private SplitResultMerger() {}

    static LoadedSource of(
            ScanRequest request,
            DistributedEngine workers,
            DistributedEngine.Stage stage,
            Consumer<BadRecord> malformed) {
        SourceLoader loader = SourceLoader.merging(request);
        List<SplitMessage.Summary> summaries = stage.summaries();
        List<SourceLoader.Merged> merged = new ArrayList<>();
        for (SplitMessage.Summary summary : summaries) {
            merged.add(loader.merge(summary.read()));
            summary.warnings().forEach(request.warnings());
        }
        if (request.columns().has(Projection.Extra.RECORDS)
                && summaries.stream().anyMatch(summary -> summary.read().malformed() > 0)) {
            String rejects = stage.rejects(
                    merged.stream().map(SourceLoader.Merged::shift).toList());
            Positions positions = loader.positions();
            new BadRowsQuery(
                            "SELECT id, text, cause FROM " + rejects + " ORDER BY id",
                            row -> new MalformedRecord(
                                            row.count(0), requireNonNull(row.text(1)), requireNonNull(row.text(2)))
                                    .at(positions))
                    .copy(workers, malformed);
            workers.drop(rejects);
        }
        long rows = summaries.stream()
                .mapToLong(summary -> summary.fingerprint().rows())
                .sum();
        workers.expectRows(rows);

        List<SplitOutput.Cell> fixed = SplitOutput.fixedCells(request.columns());
        List<Field> fields =
                loader.schema().fields().root.tree().filter(Field::isStored).toList();
        Map<String, EncodedRowBatch.Kind> columns = new LinkedHashMap<>();
        fixed.forEach(cell -> columns.put(cell.column(), cell.kind()));
        fields.forEach(field -> columns.put(field.column(), EncodedRowBatch.Kind.of(field.repeated)));
        List<EncodedRowBatch.Placement> placements = new ArrayList<>();
        for (SplitMessage.Summary summary : summaries) {
            SourceLoader.Merged split = merged.get(summary.slice());
            List<EncodedRowBatch.Place> places = new ArrayList<>();
            fixed.forEach(cell -> places.add(new EncodedRowBatch.Place(cell.kind(), places.size(), false)));
            fields.forEach(field -> places.add(place(field, split.fields(), summary.cells())));
            placements.add(new EncodedRowBatch.Placement(split.shift(), summary, places));
        }
        return loader.finish(workers, stage.table(columns, placements), rows, List.of());
    }

    /** Locates a field in a split's rows. If the split has no such field under {@code [*]}, every element lacks it. */
    private static EncodedRowBatch.Place place(Field field, Map<Field, FieldSnapshot> own, List<String> cells) {
        Field nearest = field.nearestAmong(own.keySet());
        return new EncodedRowBatch.Place(
                EncodedRowBatch.Kind.of(field.repeated),
                nearest == null
                        ? Field.NO_SLOT
                        : cells.indexOf(requireNonNull(own.get(nearest)).column()),
                nearest != null && !nearest.equals(field));
    }
}
