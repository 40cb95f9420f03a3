package dq.cli.report;

import static java.util.stream.Collectors.joining;

import dq.cli.terminal.AnsiStyle;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Lines up rows of plain text. */
final class TextTable {
    private TextTable() {}

    /**
     * Each row as one line, with every cell padded.
     *
     * @param sides a letter for each column: l to align it left, r right
     */
    static List<String> aligned(List<List<String>> rows, String sides) {
        int[] widths = new int[sides.length()];
        Arrays.setAll(
                widths,
                at -> rows.stream()
                        .mapToInt(row -> AnsiStyle.width(row.get(at)))
                        .max()
                        .orElse(0));
        return rows.stream()
                .map(row -> IntStream.range(0, widths.length)
                        .mapToObj(at -> sides.charAt(at) == 'l'
                                ? AnsiStyle.safe(row.get(at)) + AnsiStyle.padding(row.get(at), widths[at])
                                : AnsiStyle.padding(row.get(at), widths[at]) + AnsiStyle.safe(row.get(at)))
                        .collect(joining("  ")))
                .toList();
    }

    /** A block for each share of the full height, from 0 to 1, and a space for NaN. */
    static String sparkline(DoubleStream shares) {
        String blocks = "▁▂▃▄▅▆▇█";
        return shares.mapToObj(
                        share -> Double.isNaN(share) ? " " : String.valueOf(blocks.charAt((int) Math.round(share * 7))))
                .collect(joining());
    }
}
