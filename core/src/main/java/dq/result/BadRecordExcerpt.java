package dq.result;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dq.Json;
import dq.Spelling;
import dq.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A bad record, shortened to what a web page can show.
 *
 * @param columns the columns at fault
 * @param record the top-level fields as text; empty unless whole records were loaded
 * @param target the top-level fields of the matching target record, if the record was changed
 */
public record BadRecordExcerpt(
        String reason, List<String> columns, String position, String description, Metrics record, Metrics target) {
    private static final int MAX_FIELDS = 40;
    private static final int MAX_VALUE_LENGTH = 200;

    public static BadRecordExcerpt of(BadRecord bad) {
        Predicate<String> atFault = field -> isAmong(field, bad.columns());
        BadRecord.Located target = bad.target();
        return new BadRecordExcerpt(
                bad.reason(),
                bad.columns(),
                bad.subject().position().toString(),
                bad.description(),
                fields(bad.subject().content(), atFault),
                fields(target == null ? null : target.content(), atFault));
    }

    /** Returns the JSON form in which the excerpt is stored and served by the dashboard's API. */
    public Metrics json() {
        return new Metrics()
                .put("reason", Metric.of(reason))
                .put("columns", Metric.ofTexts(columns))
                .put("position", Metric.of(position))
                .put("description", Metric.of(description))
                .put("record", record)
                .put("target", target);
    }

    /** Returns whether this top-level field is, or contains, a column at fault. */
    public boolean blames(String field) {
        return isAmong(field, columns);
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
