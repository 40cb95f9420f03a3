package dq.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.writer.CsvWriter;
import dq.result.BadRecord;
import dq.result.BadRecordExcerpt;
import dq.result.Metric;
import dq.result.MetricJson;
import dq.result.Result;
import dq.value.Decimals;
import dq.value.JsonValue;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The formats in which the bad records that a result has kept can be downloaded. */
enum RecordDownload {
    CSV("text/csv"),
    JSONL("application/x-ndjson");

    /** Gives the address of a download. */
    interface Links {
        /** Puts the records into the address itself, for a report that is one file. */
        Links EMBEDDED = (name, format, records) -> "data:" + format.type + ";base64,"
                + Base64.getEncoder().encodeToString(format.of(records).getBytes(UTF_8));

        String to(String name, RecordDownload format, List<BadRecordExcerpt> records);
    }

    final String type;

    RecordDownload(String type) {
        this.type = type;
    }

    /** Returns the kept records of each measure and each source, by the names of their files under --bad-records. */
    static Map<String, List<BadRecordExcerpt>> allIn(Result result) {
        Map<String, List<BadRecordExcerpt>> all = new LinkedHashMap<>();
        result.measures()
                .forEach(measure -> all.put(measure.name(), measure.samples().excerpts()));
        result.sources().stream()
                .filter(source -> source.samples().total() > 0)
                .forEach(source -> all.put(
                        source.name() + "." + BadRecord.MALFORMED,
                        source.samples().excerpts()));
        return all;
    }

    String of(List<BadRecordExcerpt> records) {
        return this == CSV
                ? csv(records)
                : records.stream().map(record -> json(record) + "\n").collect(joining());
    }

    private static String json(BadRecordExcerpt record) {
        return record.whole().isEmpty()
                ? MetricJson.text(record.json().put("truncated", new Metric.Flag(true)))
                : record.whole();
    }

    private static String csv(List<BadRecordExcerpt> records) {
        List<Map<String, String>> rows =
                records.stream().map(RecordDownload::cells).toList();
        List<String> header =
                rows.stream().flatMap(row -> row.keySet().stream()).distinct().toList();
        // Without the byte-order mark, Excel takes the file for a legacy encoding.
        StringWriter text = new StringWriter().append('\uFEFF');
        try (CsvWriter csv = CsvWriter.builder().build(text)) {
            csv.writeRecord(header.stream().map(RecordDownload::inert).toList());
            rows.forEach(row -> csv.writeRecord(header.stream()
                    .map(name -> inert(row.getOrDefault(name, "")))
                    .toList()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static Map<String, String> cells(BadRecordExcerpt record) {
        Map<String, String> cells = new LinkedHashMap<>();
        cells.put("dq.reason", record.reason());
        cells.put("dq.columns", String.join(" ", record.columns()));
        cells.put("dq.position", record.position());
        Map<String, JsonValue> line = members(JsonValue.parse(json(record)).orElse(null));
        Stream.of("key", "text", "cause")
                .filter(line::containsKey)
                .forEach(name -> cells.put(
                        "dq." + name,
                        Objects.toString(requireNonNull(line.get(name)).text(), "")));
        // The excerpt has the fields in the record's own order, and the whole record has their full values.
        record.record().entries().keySet().forEach(name -> cells.put(name, ""));
        members(line.get("record")).forEach((name, value) -> cells.put(name, Objects.toString(value.text(), "")));
        members(line.get("target"))
                .forEach((name, value) -> cells.put("target." + name, Objects.toString(value.text(), "")));
        return cells;
    }

    private static Map<String, JsonValue> members(@Nullable JsonValue value) {
        return value instanceof JsonValue.Members object ? object.members() : Map.of();
    }

    /**
     * A spreadsheet would run a cell that starts like a formula, so such a cell gets an apostrophe in front. So does
     * such a text after a semicolon or a tab, at which some locales end the cell.
     */
    private static String inert(String cell) {
        return Decimals.parse(cell).isPresent()
                ? cell
                : cell.replaceAll("(^|[;\\t\\r\\n])(?=[\\s\"]*[=+@\\-＝＋＠－])", "$1'");
    }
}
