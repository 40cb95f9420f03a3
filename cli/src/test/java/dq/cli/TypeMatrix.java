package dq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dq.Json;
import dq.Spelling;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Stores a value of each type, alone and nested, in each place that dq reads, and compares every pair of places. Each
 * place holds two tables of two rows. The first rows are equal, and the second rows differ as little as the type allows.
 */
public final class TypeMatrix {
    /** A column's type, its value, and the nearest other value. A place stores those that its own types can hold. */
    private static final String TYPES = """
            bigint       | 9007199254740993             | 9007199254740992
            decimal      | 12345678901234567890.10      | 12345678901234567890.11
            double       | 1.5E-7                       | 1.5000000000000002E-7
            double       | 1.0E30                       | 1.0000000000000002E30
            float        | 89271136                     | 89271144
            float        | 1234567                      | 1234568
            float        | 0.1                          | 0.10000001
            boolean      | true                         | false
            string       | a "b", {c} \\\\ é            | a "b", {c} \\\\ e
            numeral      | 1.10                         | 1.1
            char         | A1                           | A2
            binary       | \\xdeadbeef                  | \\xdeadbeee
            date         | 1000-03-01                   | 1000-03-02
            timestamp    | 1965-03-04T05:06:07.25       | 1965-03-04T05:06:07.251
            timestamptz  | 2026-03-29T03:30:00.123+02:00 | 2026-03-29T03:30:00.124+02:00
            time         | 01:02:03.5                   | 01:02:03.6
            timetz       | 10:00:00+02:00               | 10:00:00+01:00
            uuid         | 123e4567-e89b-12d3-a456-426614174000 | 123e4567-e89b-12d3-a456-426614174001
            json         | {"n": 1.10, "a": null}       | {"n": 1.1}
            """;

    /** How a value is nested: not at all, in a list before a null, or as the member {@code v} of a struct. */
    public enum Shape {
        ALONE,
        LIST,
        STRUCT;

        /** The pattern for this shape, of one for each, with the arguments filled in. */
        public String format(List<String> patterns, Object... arguments) {
            return patterns.get(this == ALONE ? 0 : this == LIST ? 1 : 2).formatted(arguments);
        }
    }

    public record Column(String name, String type, Shape shape, String value, String other) {
        /** The texts of the two rows, in the first or the second table. */
        public List<String> texts(boolean second) {
            return List.of(value, second ? other : value);
        }

        /** The value as a Java object of the usual class for its type. */
        public Object typed(String text) {
            return switch (type) {
                case "bigint" -> Long.valueOf(text);
                case "decimal" -> new BigDecimal(text);
                case "double" -> Double.valueOf(text);
                case "float" -> Float.valueOf(text);
                case "boolean" -> Boolean.valueOf(text);
                case "binary" -> ByteBuffer.wrap(HexFormat.of().parseHex(text.substring(2)));
                case "date" -> LocalDate.parse(text);
                case "timestamp" -> LocalDateTime.parse(text);
                case "timestamptz" -> OffsetDateTime.parse(text);
                case "time" -> LocalTime.parse(text);
                case "timetz" ->
                    OffsetTime.parse(text).withOffsetSameInstant(ZoneOffset.UTC).toLocalTime();
                case "uuid" -> UUID.fromString(text);
                default -> text;
            };
        }

        /** The same as JSON. */
        String json(String text) {
            String json = type.matches("bigint|decimal|double|float|boolean|json")
                    ? text
                    : Json.text(out -> out.writeString(text));
            return shape == Shape.ALONE ? json : shape == Shape.LIST ? "[" + json + ", null]" : "{\"v\": " + json + "}";
        }
    }

    /** Writes one table, and returns its entry under {@code sources}. */
    public interface Writer {
        String write(String table, List<Column> columns, boolean second) throws Exception;
    }

    /** A format or a database. One that is not typed is text that only its counterpart's types can explain. */
    public record Place(String name, boolean typed, Predicate<Column> holds, Writer writer) {}

    private TypeMatrix() {}

    /** A place's own name for each type that it has, from lines such as {@code decimal numeric(22,2)}. */
    public static Map<String, String> names(String list) {
        return Stream.of(list.strip().split("\\s*[;\n]\\s*", -1))
                .map(entry -> entry.split(" ", 2))
                .collect(Collectors.toMap(words -> words[0], words -> words[words.length - 1]));
    }

    private static List<Column> columns() {
        List<Column> columns = new ArrayList<>();
        for (String line : TYPES.lines().toList()) {
            String[] cells = line.split(" *\\| ", -1);
            for (Shape shape : Shape.values()) {
                // Inside a typed list or struct, a null member is the same as an absent one.
                if (shape == Shape.ALONE || !cells[0].equals("json")) {
                    String name = cells[0] + "_" + Spelling.fold(shape.name()) + columns.size();
                    columns.add(new Column(name, cells[0], shape, cells[1], cells[2]));
                }
            }
        }
        return columns;
    }

    /** Asserts, for every pair with at least one typed place, that exactly the second row differs in every column. */
    public static void assertEveryPairAgrees(Shell shell, List<Place> places) throws Exception {
        StringBuilder rules = new StringBuilder("sources:\n");
        for (Place place : places) {
            for (boolean second : List.of(false, true)) {
                String table = place.name() + (second ? "2" : "1");
                List<Column> held = columns().stream().filter(place.holds()).toList();
                rules.append("  %s: %s\n".formatted(table, place.writer().write(table, held, second)));
            }
        }
        rules.append("measures:\n");
        Map<String, List<String>> compared = new LinkedHashMap<>();
        for (Place one : places) {
            for (Place other : places) {
                if (one.typed() || other.typed()) {
                    String name = one.name() + "-" + other.name();
                    // Only where both schemas say that it is text is 1.10 another value than 1.1.
                    compared.put(
                            name,
                            columns().stream()
                                    .filter(one.holds().and(other.holds()))
                                    .filter(column ->
                                            !column.type().equals("numeral") || (one.typed() && other.typed()))
                                    // An export keeps the padding, and these formats cannot say that it is padding.
                                    .filter(column -> !column.type().equals("char")
                                            || !name.matches("copy-(parquet|avro)|(parquet|avro)-copy"))
                                    .map(Column::name)
                                    .toList());
                    rules.append("  - {name: %s, type: accuracy, source: %s1, target: %s2, key: [id], compare: %s}\n"
                            .formatted(name, one.name(), other.name(), compared.get(name)));
                }
            }
        }
        Shell.Ran ran = shell.file("dq.yaml", rules.toString()).dq("measure --format json --bad-records bad");
        assertThat(ran.exit()).as(ran.err() + ran.out()).isEqualTo(1);
        List<String> wrong = new ArrayList<>();
        for (Map.Entry<String, List<String>> pair : compared.entrySet()) {
            List<String> unnoticed = new ArrayList<>(pair.getValue());
            for (String bad :
                    shell.read("bad/" + pair.getKey() + ".jsonl").lines().toList()) {
                if (Shell.pick(bad, "record.id").equals("2")) {
                    unnoticed.removeIf(column -> Shell.pick(bad, "columns").contains('"' + column + '"'));
                } else {
                    wrong.add(pair.getKey() + " tells equal values apart in " + Shell.pick(bad, "columns"));
                }
            }
            unnoticed.forEach(column -> wrong.add(pair.getKey() + " misses the difference in " + column));
        }
        assertThat(wrong).isEmpty();
    }
}
