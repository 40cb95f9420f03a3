package dq.result;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dq.Json;
import dq.Spelling;
import dq.Words;
import dq.value.Leaves;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A bad record, shortened to what a web page can show.
 *
 * @param columns the columns at fault
 * @param record the top-level fields as text; empty unless whole records were loaded
 * @param target the top-level fields of the matching target record, if the record was changed
 * @param key the values that identify the record, as in "id=4", or ""
 * @param faults the values at fault. Of a changed one, it has the nested field and the part of the text that differ
 * @param whole the record's line in a bad-records file, or "" if that is too long or was not loaded
 */
public record BadRecordExcerpt(
        String reason,
        List<String> columns,
        String position,
        String description,
        Metrics record,
        Metrics target,
        String key,
        List<BadRecord.Cell> faults,
        String whole) {
    public static final int MAX_FIELDS = 40;
    public static final int MAX_WHOLE_LENGTH = 20_000;
    private static final int MAX_FAULTS = 12;
    private static final int MAX_VALUE_LENGTH = 200;

    public static BadRecordExcerpt of(BadRecord bad) {
        Predicate<String> atFault = field -> isAmong(field, bad.columns());
        BadRecord.Located target = bad.target();
        String content = bad.subject().content();
        boolean malformed = bad.reason().equals(BadRecord.MALFORMED);
        return new BadRecordExcerpt(
                bad.reason(),
                bad.columns(),
                bad.subject().position().toString(),
                malformed
                        ? bad.subject().position() + "  " + Words.shortened(String.valueOf(content)) + "  ("
                                + bad.description() + ")"
                        : bad.description(),
                fields(malformed ? null : content, atFault),
                fields(target == null ? null : target.content(), atFault),
                bad.key().stream().map(BadRecord.Cell::toString).collect(joining(" ")),
                bad.values().stream()
                        .filter(cell -> bad.columns().contains(cell.column()))
                        .flatMap(cell -> bad.reason().equals("changed")
                                ? differences(cell)
                                : Stream.of(new BadRecord.Cell(cell.column(), part(cell.value(), 0), null)))
                        .limit(MAX_FAULTS)
                        .toList(),
                Optional.ofNullable(content)
                        .filter(text ->
                                text.length() <= MAX_WHOLE_LENGTH && (target == null || target.content() != null))
                        .map(text -> bad.toJson())
                        .orElse(""));
    }

    private static Stream<BadRecord.Cell> differences(BadRecord.Cell changed) {
        return Leaves.differences(changed.value(), changed.target()).entrySet().stream()
                .map(field -> {
                    String before = field.getValue().source();
                    String after = field.getValue().target();
                    int from = before == null
                                    || after == null
                                    || Math.max(before.length(), after.length()) <= MAX_VALUE_LENGTH / 2
                            ? 0
                            : Arrays.mismatch(before.toCharArray(), after.toCharArray()) - 30;
                    return new BadRecord.Cell(changed.column() + field.getKey(), part(before, from), part(after, from));
                });
    }

    private static @Nullable String part(@Nullable String text, int from) {
        return text == null
                ? null
                : Words.shortened(
                        from <= 0
                                ? text
                                : "…" + text.substring(from - (Character.isLowSurrogate(text.charAt(from)) ? 1 : 0)),
                        MAX_VALUE_LENGTH);
    }

    /** Reads an excerpt that {@link #stored} wrote. One from an earlier version has no key, faults or whole record. */
    static BadRecordExcerpt read(Metrics json) {
        Function<String, String> text = name -> json.text(name).orElse("");
        return new BadRecordExcerpt(
                text.apply("reason"),
                json.texts("columns"),
                text.apply("position"),
                text.apply("description"),
                json.nested("record"),
                json.nested("target"),
                text.apply("identity"),
                json.series("faults").stream()
                        .map(fault -> new BadRecord.Cell(
                                fault.text("column").orElse(""),
                                fault.text("value").orElse(null),
                                fault.text("target").orElse(null)))
                        .toList(),
                text.apply("whole"));
    }

    Metrics stored() {
        return json().put("whole", Metric.of(whole));
    }

    /** Returns the JSON form in which the excerpt is served by the dashboard's API. */
    public Metrics json() {
        return new Metrics()
                .put("reason", Metric.of(reason))
                .put("columns", Metric.ofTexts(columns))
                .put("position", Metric.of(position))
                .put("description", Metric.of(description))
                .put("record", record)
                .put("target", target)
                .put("identity", Metric.of(key))
                .put(
                        "faults",
                        new Metric.Series(faults.stream()
                                .<Metric>map(fault -> new Metrics()
                                        .put("column", Metric.of(fault.column()))
                                        .put("value", Metric.of(fault.value()))
                                        .put("target", Metric.of(fault.target())))
                                .toList()));
    }

    private static boolean isAmong(String field, List<String> columns) {
        String name = Spelling.fold(field);
        return columns.stream()
                .map(Spelling::fold)
                .anyMatch(column ->
                        column.equals(name) || column.startsWith(name + ".") || column.startsWith(name + "["));
    }

    private static Metrics fields(@Nullable String object, Predicate<String> atFault) {
        Metrics fields = new Metrics();
        if (object == null) {
            return fields;
        }
        try (JsonParser json = Json.FACTORY.createParser(object)) {
            json.nextToken();
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                JsonToken token = json.nextToken();
                String text =
                        token.isStructStart() ? Json.text(out -> out.copyCurrentStructureExact(json)) : json.getText();
                if (fields.entries().size() < MAX_FIELDS || atFault.test(name)) {
                    fields.put(
                            name,
                            token == JsonToken.VALUE_NULL
                                    ? Metric.UNDEFINED
                                    : Metric.of(Words.shortened(text, MAX_VALUE_LENGTH)));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return fields;
    }
}
