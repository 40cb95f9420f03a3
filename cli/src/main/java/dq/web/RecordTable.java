package dq.web;

import dq.Words;
import dq.result.BadRecordExcerpt;
import dq.result.Metric;
import dq.result.Samples;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table of a report entry's bad records, with the offending values marked.
 *
 * @param lines the records for which only a description was kept
 * @param count a phrase that says how many records are shown, out of how many
 */
record RecordTable(String count, List<String> fields, List<Row> rows, List<String> lines) {
    private static final int MAX_FIELDS = 60;

    record Row(String reason, String position, String description, List<Cell> cells) {}

    /** A table cell. {@code partner} is the target's value, if the record is bad because the two differ. */
    record Cell(Shown own, boolean blamed, @Nullable Shown partner) {}

    /** A value, or a placeholder word such as "null" or "absent". */
    record Shown(String text, boolean lacking) {
        static Shown of(@Nullable Metric value) {
            if (value instanceof Metric.Text text) {
                return text.value().isEmpty() ? new Shown("empty", true) : new Shown(text.value(), false);
            }
            return new Shown(value == null ? "absent" : "null", true);
        }
    }

    /** Builds the table, or returns empty if there are no bad records. */
    static Optional<RecordTable> of(Samples samples) {
        List<BadRecordExcerpt> excerpts = samples.excerpts();
        List<String> lines = excerpts.isEmpty() ? samples.lines() : List.of();
        long shown = (long) excerpts.size() + lines.size();
        if (samples.total() == 0) {
            return Optional.empty();
        }
        List<String> all = excerpts.stream()
                .flatMap(excerpt -> excerpt.record().entries().keySet().stream())
                .distinct()
                .toList();
        // The first field usually identifies the record. Offending fields come next, to show without scrolling.
        List<String> fields = Stream.of(
                        all.stream().limit(1),
                        all.stream().filter(field -> excerpts.stream().anyMatch(excerpt -> excerpt.blames(field))),
                        all.stream())
                .flatMap(part -> part)
                .distinct()
                .limit(MAX_FIELDS)
                .toList();
        return Optional.of(new RecordTable(
                (shown < samples.total() ? Words.number(shown) + " of " : "")
                        + Words.count(Math.max(shown, samples.total()), "bad record"),
                fields,
                excerpts.stream().map(excerpt -> row(excerpt, fields)).toList(),
                lines));
    }

    private static Row row(BadRecordExcerpt excerpt, List<String> fields) {
        return new Row(
                excerpt.reason(),
                excerpt.position(),
                excerpt.description(),
                fields.stream().map(field -> cell(excerpt, field)).toList());
    }

    private static Cell cell(BadRecordExcerpt excerpt, String field) {
        boolean blamed = excerpt.blames(field);
        return new Cell(
                Shown.of(excerpt.record().entries().get(field)),
                blamed,
                excerpt.target()
                        .find(field)
                        .filter(any -> blamed)
                        .map(Shown::of)
                        .orElse(null));
    }

    boolean hasRows() {
        return !rows.isEmpty();
    }
}
