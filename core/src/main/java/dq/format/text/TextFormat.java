package dq.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.config.Section;
import dq.io.RecordReader;
import dq.io.Utf8;
import dq.spi.FileFormat;
import dq.spi.RowWriter;
import dq.spi.ScanRequest;
import java.io.InputStream;
import java.io.Reader;
import java.util.List;

/** Lines of text. Each line that is not blank is a row with the one column {@code value}. */
public final class TextFormat implements FileFormat, FileFormat.ReaderFactory {
    public static final List<String> HEADER = List.of("value");

    @Override
    public String name() {
        return "text";
    }

    @Override
    public List<String> extensions() {
        return List.of("txt", "log", "text");
    }

    @Override
    public ReaderFactory configure(Section keys) {
        return this;
    }

    @Override
    public Reader open(ScanRequest request, RowWriter rows) {
        return file -> {
            rows.header(HEADER, "");
            for (RecordReader lines = RecordReader.ofLines(file.stream()); lines.next(); ) {
                rows.verbatim(lines::asLine);
                if (lines.isTruncated()) {
                    rows.malformed(lines.text(), RecordReader.TOO_LONG);
                } else {
                    write(lines.bytes(), lines.start(), lines.end(), rows);
                }
            }
        };
    }

    /** Writes one text as a row under {@link #HEADER}, or as malformed if it is not UTF-8. */
    public static void write(byte[] bytes, int start, int end, RowWriter rows) {
        if (Utf8.isValid(bytes, start, end)) {
            String[] cells = {new String(bytes, start, end - start, UTF_8)};
            rows.cells(cells, cells);
        } else {
            rows.malformed(Utf8.readable(bytes, start, end), Utf8.errorMessage(bytes, start, end));
        }
    }

    @Override
    public boolean isSplittable(InputStream start) {
        return true;
    }
}
