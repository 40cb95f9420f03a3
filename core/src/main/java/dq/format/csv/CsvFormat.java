package dq.format.csv;

import dq.config.Key;
import dq.config.Section;
import dq.spi.FileFormat;
import java.io.IOException;
import java.io.Reader;
import java.io.Serializable;
import java.util.List;

/**
 * The CSV or TSV format.
 *
 * @param delimiter the delimiter to assume unless the file's content suggests another
 */
public record CsvFormat(String name, char delimiter, List<String> extensions) implements FileFormat, Serializable {
    @Override
    public List<Key> keys() {
        return CsvOptions.KEYS;
    }

    @Override
    public ReaderFactory configure(Section keys) {
        CsvOptions options = CsvOptions.read(keys);
        return (request, rows) -> new Reader() {
            private final CsvLocaleWarnings localeWarnings = new CsvLocaleWarnings(request, options);

            @Override
            public void read(InputFile file) throws IOException {
                new CsvFileReader(options, request, rows, localeWarnings).read(new PlainRows(file), delimiter);
            }

            @Override
            public void finish() {
                rows.warnOfSample(localeWarnings.warnings());
            }
        };
    }
}
