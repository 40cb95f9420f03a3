package dq.format.csv;

import dq.Spelling;
import dq.format.csv.CsvRows.CsvRow;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the title rows above a CSV's header. Mistaking the header for a title also loses a row of data, so it is not
 * enough that a row is shaped like a title: the row under it must also look like a header.
 *
 * @param doubtful whether the first row is shaped like a title, and is the header only because no better row was found
 */
record CsvTitles(int count, boolean doubtful) {
    static final CsvTitles NONE = new CsvTitles(0, false);

    private static final int MOST = 30;
    private static final Pattern NUMBER_OR_TIME = Pattern.compile("\\s*[-+\\p{Sc}]*\\.?[0-9][-+0-9.,:/ TZ%\\p{Sc}]*");
    private static final Pattern PERIOD = Pattern.compile("(19|20)[0-9]{2}(-[01][0-9])?");

    /**
     * Finds the header: the row with the most column names from the rules, or else the first row that is not a title.
     *
     * @param afterGap the indexes of the rows that follow an empty row
     * @param sniffed how many rows DuckDB's sniffer would skip
     */
    static CsvTitles find(List<CsvRow> rows, BitSet afterGap, Set<String> names, int sniffed) {
        int reach = Math.min(rows.size(), MOST);
        int shaped = byShape(rows, reach, sniffed, names);
        int header = shaped > 0 && readsAsHeader(rows, shaped, afterGap) ? shaped : 0;
        for (int i = 0; i < reach; i++) {
            long gain = named(rows.get(i), names) - named(rows.get(header), names);
            if (gain > 0 && (i < header || rows.get(i).cells.length > filled(rows.get(header)))) {
                header = i;
            }
        }
        return new CsvTitles(header, header == 0 && shaped > 0);
    }

    /** Returns how many of the rules' column names a row contains. */
    static long named(CsvRow row, Set<String> names) {
        return Stream.of(row.cells)
                .filter(Objects::nonNull)
                .map(Spelling::fold)
                .distinct()
                .filter(names::contains)
                .count();
    }

    /** Returns the index of the row where a table starts below narrower rows, or 0 if there is no such row. */
    private static int byShape(List<CsvRow> rows, int reach, int sniffed, Set<String> names) {
        int header = 0;
        while (header + 1 < reach && isTitle(rows.get(header))) {
            header++;
        }
        if (sniffed > header && sniffed < reach && rows.get(header).cells.length + 1 < rows.get(sniffed).cells.length) {
            header = sniffed;
        }
        // A title must have a table under it. A few lines with a delimiter in a one-column file do not count.
        int below = body(rows, header).size();
        boolean table = !isTitle(rows.get(header))
                && rows.get(header).cells.length > 1
                && 2 * below >= rows.size() - header - 1
                && (below > 0 || !names.isEmpty());
        return table ? header : 0;
    }

    private static boolean readsAsHeader(List<CsvRow> rows, int at, BitSet afterGap) {
        @Nullable String[] cells = rows.get(at).cells;
        List<CsvRow> body = body(rows, at);
        // A pivot table can have years as its column names.
        long periods = Stream.of(cells)
                .skip(1)
                .filter(cell -> is(PERIOD, cell))
                .distinct()
                .count();
        long values = Stream.of(cells).filter(cell -> is(NUMBER_OR_TIME, cell)).count() - (periods > 1 ? periods : 0);
        long wordsOverValues = IntStream.range(0, cells.length)
                .filter(i -> !isBlank(cells[i]) && !is(NUMBER_OR_TIME, cells[i]) && holdsValues(body, i))
                .count();
        if (values > 0 || wordsOverValues > 0) {
            return wordsOverValues > values;
        }
        if (afterGap.get(at)) {
            return true;
        }
        // If the table has only words, judge by style. A header has no empty cells, differs from the values under it,
        // and has no space after a comma as "Doe, Jane" does. A title has more than one word.
        boolean likeData = IntStream.range(0, cells.length).anyMatch(i -> {
            String cell = cells[i];
            return cell == null
                    ? i > 0
                    : cell.startsWith(" ") || body.stream().anyMatch(row -> cell.equals(row.cells[i]));
        });
        String first = rows.get(0).cells.length == 0 ? null : rows.get(0).cells[0];
        return !likeData
                && (periods > 1 || at > 1 || (first != null && first.strip().contains(" ")));
    }

    /** Returns the rows under a header that have as many cells as the header. */
    private static List<CsvRow> body(List<CsvRow> rows, int header) {
        return rows.subList(header + 1, rows.size()).stream()
                .filter(row -> row.cells.length == rows.get(header).cells.length)
                .toList();
    }

    private static boolean holdsValues(List<CsvRow> body, int column) {
        return 2
                        * body.stream()
                                .filter(row -> is(NUMBER_OR_TIME, row.cells[column]))
                                .count()
                > body.stream().filter(row -> !isBlank(row.cells[column])).count();
    }

    /** Returns whether a row has text in its first cell only. Spreadsheets pad such titles with delimiters. */
    private static boolean isTitle(CsvRow row) {
        return row.fault == null && Stream.of(row.cells).skip(1).allMatch(CsvTitles::isBlank);
    }

    private static long filled(CsvRow row) {
        return Stream.of(row.cells).filter(Objects::nonNull).count();
    }

    private static boolean isBlank(@Nullable String cell) {
        return cell == null || cell.isBlank();
    }

    private static boolean is(Pattern pattern, @Nullable String cell) {
        return cell != null && pattern.matcher(cell).matches();
    }
}
