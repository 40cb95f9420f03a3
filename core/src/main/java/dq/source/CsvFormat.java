package dq.source;

import dq.rule.Section;
import dq.spi.FileFormat;
import java.io.IOException;
import java.io.Reader;
import java.util.List;

/**
 * CSV or TSV.
 *
 * @param delimiter the one that is assumed unless the file shows another
 */
record CsvFormat(String name, char delimiter, List<String> extensions) implements FileFormat {
    @Override
    public List<String> keys() {
        return CsvOptions.KEYS;
    }

    @Override
    public ReaderFactory configure(Section keys) {
        CsvOptions options = CsvOptions.read(keys);
        char usual = delimiter;
        return (request, rows) -> new Reader() {
            private final CsvDoubts doubts = new CsvDoubts(request, options);

            @Override
            public void read(InputFile file) throws IOException {
                new CsvIntake(options, request, rows, doubts).read(CsvRows.linesOf(file.stream()), usual);
            }

            @Override
            public void finish() {
                rows.warnOfSample(doubts.warnings());
            }
        };
    }
}
