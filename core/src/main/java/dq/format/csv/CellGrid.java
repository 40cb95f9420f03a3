package dq.format.csv;

import static java.util.stream.Collectors.joining;

import dq.config.Key;
import dq.config.Section;
import dq.spi.RowWriter;
import dq.spi.ScanRequest;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IntSummaryStatistics;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads rows of cells, such as a workbook's, just as a CSV is read: with its titles, header, footer and null values. */
public final class CellGrid implements Serializable {
    public static final List<Key> KEYS = CsvOptions.KEYS.stream()
            .filter(key -> !key.name().matches("delimiter|quote|escape|decimal-separator"))
            .toList();

    /** The first rows, which show where the table starts and how wide it is. */
    private static final int SAMPLE_ROWS = 1000;

    private final CsvOptions options;

    public CellGrid(Section keys) {
        options = CsvOptions.read(keys, ',', '"', null, null);
    }

    /** Reads the rows. An empty cell is null, and a row need not list those at its end. */
    public void read(Iterator<List<@Nullable String>> grid, ScanRequest request, RowWriter rows) throws IOException {
        Deque<List<@Nullable String>> sample = new ArrayDeque<>();
        while (sample.size() < SAMPLE_ROWS && grid.hasNext()) {
            sample.add(grid.next());
        }
        IntSummaryStatistics used =
                sample.stream().flatMapToInt(CellGrid::filled).summaryStatistics();
        CsvLocaleWarnings localeWarnings = new CsvLocaleWarnings(request, options);
        new CsvFileReader(options, request, rows, localeWarnings)
                .read(
                        () -> !sample.isEmpty()
                                ? line(sample.remove(), used)
                                : grid.hasNext() ? line(grid.next(), used) : null,
                        ',');
        rows.warnOfSample(localeWarnings.warnings());
    }

    private static IntStream filled(List<@Nullable String> row) {
        return IntStream.range(0, row.size()).filter(i -> row.get(i) != null);
    }

    /** Writes the columns that are in use. A value outside them makes the row wider, and so malformed. */
    private static CsvRows.Line line(List<@Nullable String> row, IntSummaryStatistics used) {
        IntSummaryStatistics span = filled(row).summaryStatistics();
        span.combine(used);
        String text = IntStream.rangeClosed(span.getMin(), span.getMax())
                .mapToObj(i -> i < row.size() ? row.get(i) : null)
                .map(cell -> cell == null ? "" : '"' + cell.replace("\"", "\"\"") + '"')
                .collect(joining(",", "", "\n"));
        return new CsvRows.Line(text, null, null);
    }
}
