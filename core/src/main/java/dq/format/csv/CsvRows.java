package dq.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import dq.RunException;
import dq.io.LineReader;
import dq.io.RecordReader;
import dq.io.Utf8;
import dq.spi.RowWriter;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Parses a CSV's rows, and keeps the original text of each. The parser is fed one line at a time. If a quote is never
 * properly closed, only the line that opened it is malformed, and the lines after it are parsed again.
 */
final class CsvRows {
    /**
     * A physical line with its line end.
     *
     * @param fault why the line is malformed, or null
     * @param original gives the line's bytes, if they are not just its text in UTF-8
     */
    record Line(
            String text, @Nullable String fault, @Nullable Supplier<byte[]> original) {
        /** Returns the reader's current line. */
        static Line of(LineReader reader) {
            if (reader.isTruncated()) {
                return new Line(
                        Utf8.readable(reader.bytes(), reader.start(), reader.start() + 1024) + "\n",
                        RecordReader.TOO_LONG,
                        () -> {
                            throw new RunException("Cannot pass on a line that is " + RecordReader.TOO_LONG);
                        });
            }
            boolean valid = Utf8.isValid(reader.bytes(), reader.start(), reader.end());
            String text = valid
                    ? new String(reader.bytes(), reader.start(), reader.end() - reader.start(), UTF_8)
                    : Utf8.readable(reader.bytes(), reader.start(), reader.end());
            byte[] original = valid && !reader.isMarked() ? null : reader.asLine();
            return new Line(
                    text.endsWith("\n") || text.endsWith("\r") ? text : text + "\n",
                    valid ? null : Utf8.COMPLAINT,
                    original == null ? null : () -> original);
        }

        byte[] bytes() {
            return original == null ? text.getBytes(UTF_8) : original.get();
        }
    }

    /** A source of lines, which returns null at the end. */
    interface Lines {
        @Nullable
        Line next() throws IOException;
    }

    /** A row. An empty unquoted cell is null. */
    static final class CsvRow {
        final @Nullable String[] cells;
        final List<Line> lines;
        final @Nullable String fault;

        private CsvRow(@Nullable String[] cells, List<Line> lines, @Nullable String fault) {
            this.cells = cells;
            this.lines = lines;
            this.fault = fault;
        }

        String text() {
            return lines.stream().map(Line::text).collect(joining()).replaceAll("^\n|\r?\n?\\z", "");
        }

        /** Offers the row's lines as they are in the file. */
        void offerTo(RowWriter rows) {
            for (Line line : lines) {
                rows.verbatim(line::bytes);
            }
        }

        /** Returns the share of a multi-line row's lines that would have its width without quoting; otherwise 0. */
        double shareOfWholeLines(char delimiter) {
            if (lines.size() == 1) {
                return 0;
            }
            int filled = 0;
            int whole = 0;
            for (Line line : lines) {
                if (!line.text().isBlank()) {
                    filled++;
                    whole += line.text().chars().filter(c -> c == delimiter).count() == cells.length - 1 ? 1 : 0;
                }
            }
            return filled < 2 ? 0 : whole / (double) filled;
        }

        /** Returns whether this is a blank line, or a row of several cells that are all empty. */
        boolean isNoRecord() {
            if (fault != null) {
                return false;
            }
            for (String cell : cells) {
                if (cell != null && !cell.isEmpty()) {
                    return cells.length == 1
                            && lines.size() == 1
                            && lines.get(0).text().isBlank();
                }
            }
            return cells.length != 1 || cells[0] == null;
        }
    }

    private final Lines source;
    private final char delimiter;
    private final char quote;
    private final Deque<Line> again = new ArrayDeque<>();
    private List<Line> taken = new ArrayList<>();
    private long takenLength;
    private boolean ranOut;
    private Iterator<List<@Nullable String>> parsed;

    CsvRows(Lines source, char delimiter, char quote) {
        this.source = source;
        this.delimiter = delimiter;
        this.quote = quote;
        parsed = newParser();
    }

    /** Returns whether every line that was taken from the source has been returned in a row. */
    boolean isBetweenRows() {
        return again.isEmpty();
    }

    private Iterator<List<@Nullable String>> newParser() {
        ranOut = false;
        return CsvReader.builder()
                .fieldSeparator(delimiter)
                .quoteCharacter(quote)
                .skipEmptyLines(false)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .maxBufferSize(3 * RecordReader.MAX_LENGTH)
                .build(new CellCollector(), new Feed())
                .iterator();
    }

    /** Returns the next row, or null at the end. */
    @Nullable
    CsvRow next() throws IOException {
        taken = new ArrayList<>(1);
        takenLength = 0;
        try {
            if (!parsed.hasNext()) {
                return null;
            }
            List<@Nullable String> cells = parsed.next();
            // Every line has a line end, so the parser runs out of input only inside a quote.
            return ranOut
                    ? broken("a quote is never closed")
                    : new CsvRow(cells.toArray(new String[0]), taken, faultOfLines());
        } catch (CsvParseException e) {
            return broken(
                    taken.size() > 1
                            ? "a quote is never closed"
                            : "there is text after a closing quote; inside quotes, a quote is doubled");
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
    }

    private @Nullable String faultOfLines() {
        for (Line line : taken) {
            if (line.fault() != null) {
                return line.fault();
            }
        }
        return null;
    }

    private CsvRow broken(String cause) {
        // If a CRLF was split between two reads, its LF appears as a separate line.
        int first = taken.size() > 1 && taken.get(0).text().equals("\n") ? 1 : 0;
        for (int i = taken.size() - 1; i > first; i--) {
            again.addFirst(taken.get(i));
        }
        parsed = newParser();
        Line line = taken.get(first);
        return new CsvRow(new String[0], List.of(line), Objects.requireNonNullElse(line.fault(), cause));
    }

    /** Feeds the parser at most one line per read, so that it never buffers text beyond the row that it returns. */
    private final class Feed extends Reader {
        private String line = "";
        private int at;

        @Override
        public int read(char[] into, int offset, int length) throws IOException {
            if (at == line.length()) {
                Line next =
                        takenLength > RecordReader.MAX_LENGTH ? null : again.isEmpty() ? source.next() : again.remove();
                if (next == null) {
                    ranOut = true;
                    return -1;
                }
                taken.add(next);
                takenLength += next.text().length() + 64;
                line = next.text();
                at = 0;
            }
            int count = Math.min(length, line.length() - at);
            line.getChars(at, at + count, into, offset);
            at += count;
            return count;
        }

        @Override
        public void close() {
            // The lines' stream belongs to whoever opened it.
        }
    }

    private static final class CellCollector extends CsvCallbackHandler<List<@Nullable String>> {
        private final List<@Nullable String> cells = new ArrayList<>();

        @Override
        protected void beginRecord(long line) {
            cells.clear();
        }

        @Override
        protected void addField(char[] text, int offset, int length, boolean quoted) {
            cells.add(length == 0 && !quoted ? null : new String(text, offset, length));
        }

        @Override
        protected void setEmpty() {
            cells.add(null);
        }

        @Override
        protected void setComment(char[] text, int offset, int length) {
            throw new IllegalStateException("comments are off");
        }

        @Override
        protected List<@Nullable String> buildRecord() {
            return cells;
        }

        @Override
        protected RecordType getRecordType() {
            return RecordType.DATA;
        }

        @Override
        protected int getFieldCount() {
            return cells.size();
        }
    }
}
