package dq.web;

import dq.Words;
import dq.result.BadRecordExcerpt;
import dq.result.Metrics;
import dq.result.Samples;
import dq.sink.FileNames;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A report entry's bad records. Each starts with its key and the values at fault.
 *
 * @param count a phrase that says how many records are shown, out of how many
 * @param partial whether there are more than these
 * @param lines the records for which only a description was kept
 * @param csv the link to the download, or "" if there is nothing to download
 */
record RecordList(
        String count, boolean partial, List<Row> rows, List<String> lines, String file, String csv, String json) {
    /**
     * One record.
     *
     * @param remark its description, unless the faults say the same
     * @param cut whether it may have more fields than these
     */
    record Row(
            String key,
            String reason,
            String position,
            List<Field> faults,
            String remark,
            List<Field> fields,
            boolean cut) {
        boolean hasFields() {
            return !fields.isEmpty();
        }
    }

    /** A field. {@code partner} is the target's value, if the record is bad because the two differ. */
    record Field(String name, Shown own, @Nullable Shown partner) {}

    /** A value, or the word "null" or "empty" in its place. */
    record Shown(String text, boolean lacking) {
        static Shown of(@Nullable String value) {
            return value == null || value.isEmpty()
                    ? new Shown(value == null ? "null" : "empty", true)
                    : new Shown(value, false);
        }
    }

    /**
     * Builds the list, or returns empty if there are no bad records.
     *
     * @param name the name under which the records are stored
     */
    static Optional<RecordList> of(Samples samples, String name, RecordDownload.Links links) {
        List<BadRecordExcerpt> excerpts = samples.excerpts();
        List<String> lines = excerpts.isEmpty() ? samples.lines() : List.of();
        long shown = (long) excerpts.size() + lines.size();
        return samples.total() == 0
                ? Optional.empty()
                : Optional.of(new RecordList(
                        (shown < samples.total() ? Words.number(shown) + " of " : "")
                                + Words.count(Math.max(shown, samples.total()), "bad record"),
                        shown < samples.total(),
                        excerpts.stream().map(RecordList::row).toList(),
                        lines,
                        FileNames.of(name),
                        excerpts.isEmpty() ? "" : links.to(name, RecordDownload.CSV, excerpts),
                        excerpts.isEmpty() ? "" : links.to(name, RecordDownload.JSONL, excerpts)));
    }

    private static Row row(BadRecordExcerpt excerpt) {
        boolean changed = excerpt.reason().equals("changed");
        Metrics record = excerpt.record();
        return new Row(
                excerpt.key(),
                excerpt.reason(),
                excerpt.position(),
                excerpt.faults().stream()
                        .map(fault -> new Field(
                                fault.column(), Shown.of(fault.value()), changed ? Shown.of(fault.target()) : null))
                        .toList(),
                !excerpt.key().isEmpty() && excerpt.reason().matches("changed|missing|extra")
                        ? ""
                        : excerpt.description().replaceFirst("^" + Pattern.quote(excerpt.position()) + " *", ""),
                record.entries().keySet().stream()
                        .map(name -> new Field(name, Shown.of(record.text(name).orElse(null)), null))
                        .toList(),
                record.entries().size() >= BadRecordExcerpt.MAX_FIELDS);
    }
}
