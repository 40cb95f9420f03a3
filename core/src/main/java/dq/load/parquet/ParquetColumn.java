package dq.load.parquet;

import static java.util.Objects.requireNonNull;

import dq.engine.Dialect;
import dq.engine.Row;
import dq.engine.duckdb.DuckDb;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A column of a Parquet scan, which has the alias {@code p} in SQL.
 *
 * @param name the column's name in the file
 * @param alias DuckDB's name for it, which differs if two names differ only by case: {@code QTY_1} beside {@code qty}
 */
record ParquetColumn(String name, String alias, ParquetType type) {
    /** Returns the columns of a scan of one file. The file is given as an SQL literal. */
    static List<ParquetColumn> describe(DuckDb database, String file, String scan) {
        List<Row> described = new ArrayList<>();
        database.query("DESCRIBE SELECT * FROM " + scan, described::add);
        boolean renamed =
                described.stream().anyMatch(row -> (row.text(0) + " " + row.text(1)).matches("(?s).*_\\d+\"? .*"));
        List<List<String>> groups = renamed ? siblings(database, file) : List.of();
        UnaryOperator<List<String>> restore = aliases -> groups.stream()
                .filter(names -> areAliases(aliases, names))
                .findFirst()
                .orElse(aliases);
        List<String> aliases =
                described.stream().map(row -> requireNonNull(row.text(0))).toList();
        List<String> names = restore.apply(aliases);
        return IntStream.range(0, names.size())
                .mapToObj(i -> new ParquetColumn(
                        names.get(i),
                        aliases.get(i),
                        ParquetType.parse(requireNonNull(described.get(i).text(1)), restore)))
                .toList();
    }

    /** Returns the child names of each group in the file's schema in which two names differ only by case. */
    private static List<List<String>> siblings(DuckDb database, String file) {
        List<Row> schema = new ArrayList<>();
        database.query("SELECT name, num_children FROM parquet_schema(" + file + ") ORDER BY column_id", schema::add);
        List<List<String>> groups = new ArrayList<>();
        readGroup(schema.iterator(), groups);
        groups.removeIf(names -> names.stream()
                        .map(name -> name.toLowerCase(Locale.ROOT))
                        .distinct()
                        .count()
                == names.stream().distinct().count());
        return groups;
    }

    /** Reads the next element and its descendants, which follow it in the schema. Returns the element's name. */
    private static String readGroup(Iterator<Row> schema, List<List<String>> groups) {
        Row element = schema.next();
        List<String> children = new ArrayList<>();
        while (children.size() < element.count(1)) {
            children.add(readGroup(schema, groups));
        }
        groups.add(children);
        return requireNonNull(element.text(0));
    }

    private static boolean areAliases(List<String> aliases, List<String> names) {
        return aliases.size() == names.size()
                && IntStream.range(0, names.size())
                        .allMatch(i -> aliases.get(i).matches(Pattern.quote(names.get(i)) + "(_\\d+)*"));
    }

    String value() {
        return "p." + DuckDb.identifier(alias);
    }

    String text() {
        return type.text(value());
    }

    String json(Dialect dialect) {
        return type.json(value(), dialect);
    }

    boolean nested() {
        return type.nested();
    }
}
