package dq.format.csv;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Rewrites escaped quotes inside quoted cells as doubled quotes, which the parser understands. */
final class CsvEscapes implements CsvRows.Lines {
    private final CsvRows.Lines lines;
    private final CsvLayout layout;
    private final char escape;

    CsvEscapes(CsvRows.Lines lines, CsvLayout layout, char escape) {
        this.lines = lines;
        this.layout = layout;
        this.escape = escape;
    }

    /** Returns the next line. Each is assumed to start outside quotes, so an unclosed quote affects no other line. */
    @Override
    public CsvRows.@Nullable Line next() throws IOException {
        CsvRows.Line line = lines.next();
        if (line == null || line.text().indexOf(escape) < 0) {
            return line;
        }
        String text = line.text();
        char quote = layout.quote();
        StringBuilder plain = new StringBuilder(text.length());
        boolean quoted = false;
        int at = 0;
        while (at < text.length()) {
            char sign = text.charAt(at++);
            char following = at < text.length() ? text.charAt(at) : '\n';
            if (quoted && following == quote && (sign == escape || sign == quote)) {
                plain.append(quote);
                sign = text.charAt(at++);
            } else if (quoted && sign == escape && following == escape) {
                at++;
            } else if (sign == quote) {
                quoted = !quoted && (at == 1 || text.charAt(at - 2) == layout.delimiter());
            }
            plain.append(sign);
        }
        return new CsvRows.Line(plain.toString(), line.fault(), line::bytes);
    }
}
