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
     * Returns each row as one line, with its cells padded to line up.
     *
     * @param sides one letter per column: l to align left, or r to align right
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

    /** Draws a block character for each value from 0 (lowest) to 1 (full height), and a space for NaN. */
    static String sparkline(DoubleStream shares) {
        String blocks = "▁▂▃▄▅▆▇█";
        return shares.mapToObj(
                        share -> Double.isNaN(share) ? " " : String.valueOf(blocks.charAt((int) Math.round(share * 7))))
                .collect(joining());
    }
}
