package dq.connector.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dq.result.BadRecord;
import dq.spi.RecordLookup;
import dq.value.JsonValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Fetches a table's bad rows whole, by their primary key.
 *
 * @param rows returns as JSON at least the rows whose key columns have the given texts
 */
record RowLookup(List<String> key, Function<Map<String, Set<String>>, List<String>> rows) implements RecordLookup {
    @Override
    public List<String> fetch(List<BadRecord.Located> records) {
        List<String> measured =
                records.stream().map(record -> requireNonNull(record.content())).toList();
        List<Map<String, JsonValue>> values =
                measured.stream().map(RowLookup::members).toList();
        Map<String, Set<String>> wanted = new HashMap<>();
        key.forEach(column ->
                wanted.put(column, values.stream().map(row -> text(row, column)).collect(toSet())));
        Map<List<String>, String> found = new HashMap<>();
        rows.apply(wanted).forEach(row -> found.put(keyOf(members(row)), row));
        // A row that has changed in a measured column would no longer show its fault.
        return IntStream.range(0, measured.size())
                .mapToObj(i -> Optional.ofNullable(found.get(keyOf(values.get(i))))
                        .filter(whole -> members(whole)
                                .entrySet()
                                .containsAll(values.get(i).entrySet()))
                        .orElse(measured.get(i)))
                .toList();
    }

    private List<String> keyOf(Map<String, JsonValue> row) {
        return key.stream().map(column -> text(row, column)).toList();
    }

    private static String text(Map<String, JsonValue> row, String column) {
        return row.get(column) instanceof JsonValue.Scalar value ? String.valueOf(value.text()) : "";
    }

    private static Map<String, JsonValue> members(String row) {
        return ((JsonValue.Members) JsonValue.parse(row).orElseThrow()).members();
    }
}
