package dq.format.csv;

import dq.Words;
import dq.config.ColumnRef;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Section;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A source's CSV keys. Null means that a key is not set. The delimiter, quote and title lines are then detected. The
 * decimal separator is never detected: without it, numbers keep their text.
 */
record CsvOptions(
        @Nullable Character delimiter,
        @Nullable Character quote,
        boolean header,
        @Nullable Integer skip,
        @Nullable Integer headerRows,
        @Nullable Integer footerRows,
        Set<String> nullValues,
        @Nullable Character decimalSeparator,
        @Nullable Character escape,
        List<String> columns,
        Ragged ragged)
        implements Serializable {
    static final List<Key> KEYS = List.of(
            Key.text("delimiter", "The sign between a CSV's cells. Default: detected."),
            Key.text("quote", "The sign that quotes a cell. Default: detected. '' turns quoting off."),
            Key.text("escape", "The sign that escapes a quote inside a quoted cell."),
            Key.flag("header", "Whether the first row names the columns."),
            Key.count("skip", "The number of lines above the header."),
            Key.count("header-rows", "The rows of the header. With 2, a row of units is skipped."),
            Key.count("footer-rows", "The rows to skip at the end, such as a row of totals."),
            Key.texts("columns", "The names of a CSV's columns, in order."),
            Key.of("null-values", Key.Plain.ANY, "More texts that mean null."),
            Key.text("decimal-separator", "A comma or a point."),
            Key.of("ragged", Key.Choice.of(Ragged.class), "What becomes of a row with too few or too many cells."));

    /** How to treat a row with the wrong number of cells. */
    enum Ragged {
        MALFORMED,
        /** Pads a short row with nulls, and truncates a long row. */
        PAD
    }

    /** Stands for {@code quote: ''}. No text file holds this noncharacter. */
    static final char NO_QUOTE = '\uFFFF';

    static CsvOptions read(Section section) {
        Character delimiter = section.get("delimiter")
                .flatMap(value -> value.as(CsvOptions::character))
                .orElse(null);
        Character quote = section.get("quote")
                .flatMap(value -> value.as(text -> text.isEmpty() ? NO_QUOTE : character(text)))
                .orElse(null);
        if (Objects.equals(delimiter, quote == null ? '"' : quote)) {
            section.problem("the delimiter and the quote must differ");
        }
        Character separator = section.get("decimal-separator")
                .flatMap(value -> value.as(CsvOptions::separator))
                .orElse(null);
        Character escape = section.get("escape")
                .flatMap(value -> value.as(CsvOptions::character))
                .orElse(null);
        return read(section, delimiter, quote, separator, escape);
    }

    /** Reads the keys that concern rows and columns, and not how cells are written. */
    static CsvOptions read(
            Section section,
            @Nullable Character delimiter,
            @Nullable Character quote,
            @Nullable Character separator,
            @Nullable Character escape) {
        boolean header = section.get("header").flatMap(ConfigValue::flag).orElse(true);
        Integer headerRows =
                section.get("header-rows").flatMap(ConfigValue::count).orElse(null);
        if (headerRows != null && (headerRows == 0 || !header)) {
            section.problem(
                    "header-rows counts the header too, so it is 1 or more; without a header, write only header: false");
        }
        return new CsvOptions(
                delimiter,
                quote,
                header,
                section.get("skip").flatMap(ConfigValue::count).orElse(null),
                headerRows,
                section.get("footer-rows").flatMap(ConfigValue::count).orElse(null),
                section.get("null-values").map(ConfigValue::items).orElse(List.of()).stream()
                        .flatMap(item -> item.text().stream())
                        .collect(Collectors.toSet()),
                separator,
                escape,
                section.columns("columns").stream().map(ColumnRef::name).toList(),
                section.get("ragged")
                        .flatMap(value -> value.choice(Ragged.class))
                        .orElse(Ragged.MALFORMED));
    }

    private static char separator(String text) {
        if (!text.equals(",") && !text.equals(".")) {
            throw new IllegalArgumentException("decimal-separator is \",\" or \".\", not " + Words.quoted(text));
        }
        return text.charAt(0);
    }

    private static char character(String text) {
        if (text.equals("\\t") || text.equals("tab")) {
            return '\t';
        }
        if (text.length() != 1 || text.equals("\n") || text.equals("\r")) {
            throw new IllegalArgumentException(Words.quoted(text) + " must be one character, such as ';' or \"\\t\"");
        }
        return text.charAt(0);
    }
}
