package dq.measure;

import dq.engine.Column;
import dq.engine.Row;
import dq.result.BadRecord;
import dq.result.Metrics;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Formats the text fragments that the summaries and samples of several measures share. */
public final class SummaryText {
    private static final int FEW = 4;

    private SummaryText() {}

    /** Joins the first few items, and says how many more there are. */
    public static String few(List<String> items, String separator) {
        String shown = String.join(separator, items.subList(0, Math.min(items.size(), FEW)));
        return items.size() > FEW ? shown + separator + (items.size() - FEW) + " more" : shown;
    }

    /** Lists the columns whose count is not zero, highest first, as in " (name, color)". */
    public static String worstColumns(Metrics counts) {
        List<String> names = counts.entries().keySet().stream()
                .filter(name -> counts.count(name) > 0)
                .sorted(Comparator.comparingLong(counts::count).reversed())
                .toList();
        return names.isEmpty() ? "" : " (" + few(names, ", ") + ")";
    }

    /** Formats a row's cells from index {@code first} on, as in "id=4 shop=north". */
    public static String values(List<Column> columns, Row row, int first) {
        return values(cells(columns, row, first));
    }

    public static String values(List<BadRecord.Cell> cells) {
        return few(cells.stream().map(BadRecord.Cell::toString).toList(), " ");
    }

    /** Returns the columns with a row's cells from index {@code first} on. */
    public static List<BadRecord.Cell> cells(List<Column> columns, Row row, int first) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> new BadRecord.Cell(columns.get(i).name(), row.text(first + i), null))
                .toList();
    }
}
