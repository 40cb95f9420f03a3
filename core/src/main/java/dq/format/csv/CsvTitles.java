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
 * The rows above a CSV's header. To take the header for a title loses a row of data too, so a row's shape is not enough:
 * the row under it must also read as a header.
 *
 * @param doubtful whether the first row has a title's shape, and is the header only for want of a better one
 */
record CsvTitles(int count, boolean doubtful) {
    static final CsvTitles NONE = new CsvTitles(0, false);

    private static final int MOST = 30;
    private static final Pattern NUMBER_OR_TIME = Pattern.compile("\\s*[-+\\p{Sc}]*\\.?[0-9][-+0-9.,:/ TZ%\\p{Sc}]*");
    private static final Pattern PERIOD = Pattern.compile("(19|20)[0-9]{2}(-[01][0-9])?");

    /**
     * The header is the row that holds most of the rules' names; failing that, the first that is no title.
     *
     * @param afterGap the rows that follow an empty one
     * @param sniffed how many rows DuckDB's sniffer would pass over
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

    /** How many of the rules' names a row holds. */
    static long named(CsvRow row, Set<String> names) {
        return Stream.of(row.cells)
                .filter(Objects::nonNull)
                .map(Spelling::fold)
                .distinct()
                .filter(names::contains)
                .count();
    }

    /** Where a table starts under narrower rows, or 0. */
    private static int byShape(List<CsvRow> rows, int reach, int sniffed, Set<String> names) {
        int header = 0;
        while (header + 1 < reach && isTitle(rows.get(header))) {
            header++;
        }
        if (sniffed > header && sniffed < reach && rows.get(header).cells.length + 1 < rows.get(sniffed).cells.length) {
            header = sniffed;
        }
        // A title has a table under it. A few cells with a delimiter in a one-column file are no table.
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
        // Years head the columns of a cross table.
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
        // In a table of words only the manner tells. A header is filled in, is unlike the values under it, and does not
        // go on after a comma as "Doe, Jane" does; a title is more than one word.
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

    /** The rows under a header that are as wide as it. */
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

    /** A title is text in the first cell alone; a spreadsheet pads it with delimiters. */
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
