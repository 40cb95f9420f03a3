package dq.source;

import dq.Json;
import dq.Spelling;
import dq.Words;
import dq.source.CsvRows.CsvRow;
import dq.source.CsvRows.Line;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a CSV or TSV into a spool. */
final class CsvIntake {
    private static final int SAMPLE_LINES = 500;
    private static final int SAMPLE_CHARACTERS = 1 << 20;
    private static final int BUFFER = 1 << 19;

    /** Not all, since the rows that a stray quote swallows may have a ragged one among them. */
    private static final double WHOLE_LINES = 0.9;

    private final Load load;
    private final CsvOptions options;
    private final CsvEdgeRows edges = new CsvEdgeRows();

    /** Rows that were read and not yet spooled. Those that are left at the end are the footer. */
    private final Deque<CsvRow> ahead = new ArrayDeque<>();

    private long merged;
    private String firstMerged = "";

    private CsvIntake(Load load) {
        this.load = load;
        options = load.source.csv();
    }

    static void read(InputStream in, Load load) throws IOException {
        new CsvIntake(load).read(CsvRows.linesOf(in));
    }

    private void read(CsvRows.Lines lines) throws IOException {
        int skip = Objects.requireNonNullElse(options.skip(), 0);
        while (skip > 0 && lines.next() != null) {
            skip--;
        }
        Deque<Line> sample = sample(lines);
        Set<String> names = load.selection.paths().stream().map(Spelling::fold).collect(Collectors.toSet());
        CsvLayout layout =
                CsvLayout.detect(options, load.format, List.copyOf(sample), names, load.database(), load.scratch);
        CsvRows.Lines all = () -> sample.isEmpty() ? lines.next() : sample.remove();
        Character escape = options.escape();
        CsvRows rows = new CsvRows(
                escape == null ? all : new CsvEscapes(all, layout, escape), layout.delimiter(), layout.quote());
        CsvRow first = nextRecord(rows);
        for (int title = 0; title < layout.titles() && first != null; title++) {
            load.warnOfFile("took " + Words.quoted(first.text())
                    + " for a title above the header; the skip key says how many lines to pass over");
            first = nextRecord(rows);
        }
        if (first != null) {
            if (layout.doubtful()) {
                load.warnOfFile("took " + Words.quoted(first.text())
                        + " for the header, though the rows under it are wider; the skip key says how many lines"
                        + " of title to pass over, and skip: 0 that there is none");
            }
            if (options.header()) {
                noteIfMerged(first, "the header", layout);
            }
            load.schemaNote = " (read with delimiter %s; the keys delimiter, quote, skip and header say otherwise)"
                    .formatted(layout.delimiter() == '\t' ? "tab" : Words.quoted(String.valueOf(layout.delimiter())));
            for (int row = 1; row < Objects.requireNonNullElse(options.headerRows(), 1); row++) {
                nextRecord(rows);
            }
            if (!options.header()) {
                ahead.add(first);
            }
            spool(columnNames(first), rows, layout);
            warnOfMergedRows(layout);
            warnOfEdgeRows();
        } else if (!options.columns().isEmpty()) {
            load.schemaNote = "";
            spool(options.columns(), rows, layout);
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

    /** The next record above the footer. */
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
                    .ifPresent(row ->
                            load.warnOfFile("read " + Words.quoted(row) + " as data, though it looks like a row of"
                                    + " units; header-rows: 2 skips it, and header-rows: 1 says that it is data"));
        }
        if (options.footerRows() == null) {
            edges.totalsRow()
                    .ifPresent(row ->
                            load.warnOfFile("read " + Words.quoted(row) + " as data, though it looks like a row of"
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
                load.warnOfFile("the header has " + Words.quoted(name) + " again; that column is called " + unique);
            }
        }
        return List.copyOf(names);
    }

    private void spool(List<String> names, CsvRows rows, CsvLayout layout) throws IOException {
        Fields fields = load.fields;
        List<Field> columns = load.declare(names);
        RowBuffer buffer = new RowBuffer(fields, BUFFER);
        @Nullable CsvNumbers[] numbers = numbers(columns);
        List<CsvDoubts.Cells> watched = columns.stream()
                .map(column -> load.doubts.of(column, layout.delimiter()))
                .toList();
        long id = load.firstId() - 1;
        for (CsvRow row = nextData(rows); row != null; row = nextData(rows)) {
            id++;
            if (row.fault != null || (row.cells.length != names.size() && !pads())) {
                String ragged = Words.count(row.cells.length, "cell") + " where " + names.size() + " belong";
                load.rejects.add(id, row.text(), Objects.requireNonNullElse(row.fault, ragged));
                continue;
            }
            if (row.lines.size() > 1) {
                noteIfMerged(row, "row " + Words.number(id - load.firstId() + 1), layout);
            }
            edges.add(row);
            buffer.begin();
            @Nullable
            String[] cells = row.cells.length == names.size() ? row.cells : Arrays.copyOf(row.cells, names.size());
            for (int i = 0; i < cells.length; i++) {
                String cell = cells[i];
                if (cell != null
                        && columns.get(i).slot != Field.NO_SLOT
                        && !options.nullValues().contains(cell)) {
                    watched.get(i).add(cell);
                    CsvNumbers notation = numbers[i];
                    buffer.put(columns.get(i).slot, notation == null ? cell : notation.plain(cell));
                }
            }
            if (fields.recordSlot != Field.NO_SLOT) {
                buffer.put(fields.recordSlot, Json.objectOf(names, cells));
            }
            load.attached().fill(buffer);
            buffer.commit(id);
            if (buffer.size() > BUFFER / 2) {
                load.spool.write(buffer);
                buffer = new RowBuffer(fields, BUFFER);
            }
        }
        load.spool.write(buffer);
    }

    /** A stray quote that a later one closes swallows the rows between, and the result is well-formed. */
    private void noteIfMerged(CsvRow row, String place, CsvLayout layout) {
        if (options.quote() == null && row.shareOfWholeLines(layout.delimiter()) >= WHOLE_LINES && merged++ == 0) {
            firstMerged = place + " is " + Words.count(row.text().lines().count(), "line");
        }
    }

    private void warnOfMergedRows(CsvLayout layout) {
        if (merged > 0) {
            load.warnOfFile(firstMerged + " that look like whole rows, joined by a quoted cell"
                    + (merged > 1 ? " (" + Words.number(merged) + " rows are like that)" : "")
                    + "; the quote key settles it: quote: '' if quotes are plain text, or quote: "
                    + (layout.quote() == '"' ? "'\"'" : "\"'\"") + " if this is right");
        }
    }

    /** For each column, how its numbers are written; null where the cells stay as they are. */
    private @Nullable CsvNumbers[] numbers(List<Field> columns) {
        @Nullable CsvNumbers[] numbers = new CsvNumbers[columns.size()];
        if (options.decimalSeparator() != null) {
            Set<Field> verbatim = load.source.types().entrySet().stream()
                    .filter(declared -> !declared.getValue().numeric())
                    .flatMap(declared ->
                            FieldLookup.find(load.fields.root, declared.getKey().name()).stream())
                    .collect(Collectors.toSet());
            CsvNumbers notation = new CsvNumbers(options.decimalSeparator());
            for (int i = 0; i < numbers.length; i++) {
                numbers[i] = verbatim.contains(columns.get(i)) ? null : notation;
            }
        }
        return numbers;
    }
}
