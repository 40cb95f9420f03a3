package dq.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.Spelling;
import dq.Words;
import dq.format.csv.CsvRows.CsvRow;
import dq.format.csv.CsvRows.Line;
import dq.spi.RowWriter;
import dq.spi.ScanRequest;
import dq.value.ColumnType;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads one CSV or TSV file. It detects the layout, skips titles and footers, and writes each row's cells. */
final class CsvFileReader {
    private static final int SAMPLE_LINES = 500;
    private static final int SAMPLE_CHARACTERS = 1 << 20;

    /** The number of plain rows that repays the cost of leaving the parser. */
    private static final int WORTH_A_RUN = 32;

    /**
     * The share of a multi-line row's lines that must look like whole rows to cause a warning. It is below 1 because
     * the rows that a stray quote joins may include a ragged row.
     */
    private static final double WHOLE_LINES = 0.9;

    private final ScanRequest request;
    private final RowWriter out;
    private final CsvLocaleWarnings localeWarnings;
    private final CsvOptions options;
    private final CsvEdgeRows edges = new CsvEdgeRows();

    /** The rows that have been read but not yet written. Those that remain at the end are the footer. */
    private final Deque<CsvRow> ahead = new ArrayDeque<>();

    /** The file's lines, if its plain rows can pass the parser by. */
    private @Nullable PlainRows plain;

    private long merged;
    private String firstMerged = "";

    CsvFileReader(CsvOptions options, ScanRequest request, RowWriter out, CsvLocaleWarnings localeWarnings) {
        this.options = options;
        this.request = request;
        this.out = out;
        this.localeWarnings = localeWarnings;
    }

    void read(CsvRows.Lines lines, char usualDelimiter) throws IOException {
        for (int skip = Objects.requireNonNullElse(options.skip(), 0); skip > 0; skip--) {
            Line skipped = lines.next();
            if (skipped == null) {
                break;
            }
            out.verbatim(skipped::bytes);
        }
        // These keys change or hold back rows that are otherwise plain.
        if (lines instanceof PlainRows file
                && options.escape() == null
                && options.decimalSeparator() == null
                && options.nullValues().isEmpty()
                && Objects.requireNonNullElse(options.footerRows(), 0) == 0) {
            plain = file;
        }
        Deque<Line> sample = sample(lines);
        Set<String> names =
                request.columns().paths().stream().map(Spelling::fold).collect(Collectors.toSet());
        CsvLayout layout =
                CsvLayout.detect(options, usualDelimiter, List.copyOf(sample), names, out.database(), out.scratch());
        CsvRows.Lines all = () -> sample.isEmpty() ? lines.next() : sample.remove();
        Character escape = options.escape();
        CsvRows rows = new CsvRows(
                escape == null ? all : new CsvEscapes(all, layout, escape), layout.delimiter(), layout.quote());
        CsvRow first = nextRecord(rows);
        for (int title = 0; title < layout.titles() && first != null; title++) {
            out.warn("took " + Words.quoted(first.text())
                    + " for a title above the header; the skip key says how many lines to pass over");
            first.offerTo(out);
            first = nextRecord(rows);
        }
        if (first != null) {
            if (layout.doubtful()) {
                out.warn("took " + Words.quoted(first.text())
                        + " for the header, though the rows under it are wider; the skip key says how many lines"
                        + " of title to pass over, and skip: 0 that there is none");
            }
            if (options.header()) {
                noteIfMerged(first, "the header", layout);
                first.offerTo(out);
            }
            String advice = " (read with delimiter %s; the keys delimiter, quote, skip and header say otherwise)"
                    .formatted(layout.delimiter() == '\t' ? "tab" : Words.quoted(String.valueOf(layout.delimiter())));
            for (int row = 1; row < Objects.requireNonNullElse(options.headerRows(), 1); row++) {
                // A row of empty cells also counts as a header row.
                Optional.ofNullable(rows.next()).ifPresent(units -> units.offerTo(out));
            }
            if (!options.header()) {
                ahead.add(first);
            }
            write(columnNames(first), advice, rows, layout);
            warnOfMergedRows(layout);
            warnOfEdgeRows();
        } else if (!options.columns().isEmpty()) {
            write(options.columns(), "", rows, layout);
        }
    }

    private static Deque<Line> sample(CsvRows.Lines lines) throws IOException {
        Deque<Line> sample = new ArrayDeque<>();
        for (int size = 0; sample.size() < SAMPLE_LINES && size < SAMPLE_CHARACTERS; ) {
            Line line = lines.next();
            if (line == null) {
                break;
            }
            sample.add(line);
            size += line.text().length();
        }
        return sample;
    }

    private @Nullable CsvRow nextRecord(CsvRows rows) throws IOException {
        CsvRow row = rows.next();
        while (row != null && row.isNoRecord() && !(pads() && row.cells.length > 1)) {
            row = rows.next();
        }
        return row;
    }

    /** Returns the next record, or null if only the footer is left. */
    private @Nullable CsvRow nextData(CsvRows rows) throws IOException {
        while (ahead.size() <= Objects.requireNonNullElse(options.footerRows(), 0)) {
            CsvRow row = nextRecord(rows);
            if (row == null) {
                return null;
            }
            ahead.add(row);
        }
        return ahead.remove();
    }

    private void warnOfEdgeRows() {
        if (options.header() && options.headerRows() == null) {
            edges.unitsRow()
                    .ifPresent(row -> out.warn("read " + Words.quoted(row) + " as data, though it looks like a row of"
                            + " units; header-rows: 2 skips it, and header-rows: 1 says that it is data"));
        }
        if (options.footerRows() == null) {
            edges.totalsRow()
                    .ifPresent(row -> out.warn("read " + Words.quoted(row) + " as data, though it looks like a row of"
                            + " totals; footer-rows: 1 skips it, and footer-rows: 0 says that it is data"));
        }
    }

    private boolean pads() {
        return options.ragged() == CsvOptions.Ragged.PAD;
    }

    private List<String> columnNames(CsvRow first) throws IOException {
        if (!options.columns().isEmpty()) {
            return options.columns();
        }
        if (first.fault != null && (options.header() || first.cells.length == 0)) {
            throw new IOException("its first row, " + Words.quoted(first.text()) + ", is malformed: " + first.fault);
        }
        Set<String> names = new LinkedHashSet<>();
        for (int i = 0; i < first.cells.length; i++) {
            String cell = options.header() ? first.cells[i] : null;
            String name = cell == null || cell.isBlank() ? "column" + i : cell;
            String unique = name;
            for (int copy = 2; !names.add(unique); copy++) {
                unique = name + "_" + copy;
            }
            if (!unique.equals(name)) {
                out.warn("the header has " + Words.quoted(name) + " again; that column is called " + unique);
            }
        }
        return List.copyOf(names);
    }

    private void write(List<String> names, String advice, CsvRows rows, CsvLayout layout) throws IOException {
        int[] needed =
                out.header(names, advice).stream().mapToInt(Integer::intValue).toArray();
        @Nullable CsvNumbers[] numbers = numbers(names);
        List<CsvLocaleWarnings.Cells> watched = names.stream()
                .map(name -> localeWarnings.of(name, layout.delimiter()))
                .toList();
        @Nullable String[] values = new String[names.size()];
        RowWriter.PlainCells plainCells = plain == null
                ? null
                : out.plainCellsIn(plain.file, line -> PlainRows.cells(line, layout, names.size()))
                        .orElse(null);
        long number = 0;
        long tryFrom = 0;
        for (CsvRow row = nextData(rows); row != null; row = nextData(rows)) {
            number++;
            row.offerTo(out);
            if (row.fault != null || (row.cells.length != names.size() && !pads())) {
                String ragged = Words.count(row.cells.length, "cell") + " where " + names.size() + " belong";
                out.malformed(row.text(), Objects.requireNonNullElse(row.fault, ragged));
                continue;
            }
            if (row.lines.size() > 1) {
                noteIfMerged(row, "row " + Words.number(number), layout);
            }
            edges.add(row);
            @Nullable
            String[] cells = row.cells.length == names.size() ? row.cells : Arrays.copyOf(row.cells, names.size());
            for (int i : needed) {
                String cell = cells[i];
                CsvNumbers notation = numbers[i];
                if (cell == null || options.nullValues().contains(cell)) {
                    values[i] = null;
                } else {
                    watched.get(i).add(cell);
                    values[i] = notation == null ? cell : notation.plain(cell);
                }
            }
            out.cells(values, cells);
            // By now the sample has been used up. After a short run, the parser is quicker than trying again at once.
            if (plain != null
                    && plainCells != null
                    && !edges.wantsMore()
                    && rows.isBetweenRows()
                    && number >= tryFrom) {
                long copied = plain.copy(
                        layout,
                        names.size(),
                        (line, length, offset, starts, ends) -> {
                            for (int i : needed) {
                                if (watched.get(i).wantsMore() && starts[i] >= 0) {
                                    watched.get(i).add(new String(line, starts[i], ends[i] - starts[i], UTF_8));
                                }
                            }
                            plainCells.add(line, length, offset, starts, ends);
                        },
                        edges::add);
                number += copied;
                tryFrom = copied < WORTH_A_RUN ? number + WORTH_A_RUN : 0;
            }
        }
        ahead.forEach(footer -> footer.offerTo(out));
    }

    /** Notes a row that may be several rows joined by a pair of stray quotes, which still parses as well-formed. */
    private void noteIfMerged(CsvRow row, String place, CsvLayout layout) {
        if (options.quote() == null && row.shareOfWholeLines(layout.delimiter()) >= WHOLE_LINES && merged++ == 0) {
            firstMerged = place + " is " + Words.count(row.text().lines().count(), "line");
        }
    }

    private void warnOfMergedRows(CsvLayout layout) {
        if (merged > 0) {
            out.warn(firstMerged + " that look like whole rows, joined by a quoted cell"
                    + (merged > 1 ? " (" + Words.number(merged) + " rows are like that)" : "")
                    + "; the quote key settles it: quote: '' if quotes are plain text, or quote: "
                    + (layout.quote() == '"' ? "'\"'" : "\"'\"") + " if this is right");
        }
    }

    /** Returns the number notation of each column, or null for a column whose cells stay as they are. */
    private @Nullable CsvNumbers[] numbers(List<String> columns) {
        @Nullable CsvNumbers[] numbers = new CsvNumbers[columns.size()];
        if (options.decimalSeparator() != null) {

            CsvNumbers notation = new CsvNumbers(options.decimalSeparator());
            for (int i = 0; i < numbers.length; i++) {
                numbers[i] = request.declaredType(columns.get(i))
                                .map(ColumnType::numeric)
                                .orElse(true)
                        ? notation
                        : null;
            }
        }
        return numbers;
    }
}
