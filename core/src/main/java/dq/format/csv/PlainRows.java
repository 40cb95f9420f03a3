package dq.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dq.format.csv.CsvRows.CsvRow;
import dq.io.Bytes;
import dq.io.LineReader;
import dq.io.Utf8;
import dq.spi.FileFormat;
import dq.spi.RowWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The lines of a CSV file, with a short cut for the plain rows among them. A plain row is one line of UTF-8 with the
 * header's number of cells, in which quotes only enclose whole cells. Its cells are passed on as bytes, which is
 * several times faster than parsing. Any other line is left to {@link CsvRows}. Not thread-safe.
 */
final class PlainRows implements CsvRows.Lines {
    /** The file on this machine, if the stream has exactly its bytes. */
    final Optional<Path> file;

    private final LineReader reader;
    private boolean held;
    private byte[] line = new byte[256];
    private int length;

    PlainRows(FileFormat.InputFile input) throws IOException {
        file = input.local();
        reader = new LineReader(input.stream(), LineReader.Mode.VERBATIM);
    }

    @Override
    public CsvRows.@Nullable Line next() throws IOException {
        boolean found = held || reader.next();
        held = false;
        return found ? CsvRows.Line.of(reader) : null;
    }

    /**
     * Passes on rows up to the next line that is not plain, and returns their number.
     *
     * @param last receives the cells and the text of the last of these rows
     */
    long copy(CsvLayout layout, int width, RowWriter.PlainCells out, Consumer<CsvRow> last) throws IOException {
        if (layout.delimiter() > Byte.MAX_VALUE
                || (layout.quote() > Byte.MAX_VALUE && layout.quote() != CsvOptions.NO_QUOTE)
                || width < 2) {
            return 0;
        }
        int[] starts = new int[width];
        int[] ends = new int[width];
        long rows = 0;
        while (!held && reader.next()) {
            // UTF-8 never has the byte 0xFF, which the absent quote becomes.
            held = reader.isTruncated()
                    || !Utf8.isValid(reader.bytes(), reader.start(), reader.end())
                    || !split(reader.bytes(), reader.start(), reader.end(), layout, starts, ends);
            if (!held) {
                length = reader.end() - reader.start();
                line = length + Bytes.SLACK > line.length ? new byte[2 * length + Bytes.SLACK] : line;
                System.arraycopy(reader.bytes(), reader.start(), line, 0, length);
                out.add(line, length, reader.offset(), starts, ends);
                rows++;
            }
        }
        if (rows > 0) {
            Iterator<CsvRows.Line> one = List.of(new CsvRows.Line(
                            new String(line, 0, length, UTF_8).replaceFirst("[\r\n]*\\z", "\n"), null, null))
                    .iterator();
            last.accept(requireNonNull(
                    new CsvRows(() -> one.hasNext() ? one.next() : null, layout.delimiter(), layout.quote()).next()));
        }
        return rows;
    }

    /** Returns the cells of a line that {@link #copy} has passed on. */
    static @Nullable String[] cells(byte[] line, CsvLayout layout, int width) {
        int[] starts = new int[width];
        int[] ends = new int[width];
        split(line, 0, line.length, layout, starts, ends);
        @Nullable String[] cells = new String[width];
        Arrays.setAll(cells, i -> starts[i] < 0 ? null : new String(line, starts[i], ends[i] - starts[i], UTF_8));
        return cells;
    }

    /** Finds the cells, counted from the start of the line. Returns false if the line is not plain or has no text. */
    private static boolean split(byte[] bytes, int first, int lineEnd, CsvLayout layout, int[] starts, int[] ends) {
        byte delimiter = (byte) layout.delimiter();
        byte quote = (byte) layout.quote();
        int end = lineEnd;
        while (end > first && (bytes[end - 1] == '\n' || bytes[end - 1] == '\r')) {
            end--;
        }
        int at = first;
        int filled = 0;
        for (int cell = 0; cell < starts.length; cell++) {
            if (at > end) {
                return false;
            }
            int quotes = at < end && bytes[at] == quote ? 1 : 0;
            int start = at + quotes;
            int stop = Bytes.indexOf(bytes, start, end, quotes == 0 ? delimiter : quote, quote);
            at = stop + quotes;
            if (at > end || (at < end && bytes[at] != delimiter)) {
                return false;
            }
            at++;
            starts[cell] = stop == start && quotes == 0 ? -1 : start - first;
            ends[cell] = stop - first;
            filled += stop - start;
        }
        return at > end && filled > 0;
    }
}
