package dq.format.csv;

import dq.Spelling;
import dq.Words;
import dq.spi.ScanRequest;
import dq.value.ColumnType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Checks the first cells of each CSV column for numbers and dates in a local notation that no key describes. Such
 * values stay as they are written, which is rarely what a rule intends, so the column gets a warning. Not thread-safe.
 */
final class CsvLocaleWarnings {
    private static final int WATCHED = 1000;
    private static final int SHOWN = 3;

    private static final Pattern FIGURES = Pattern.compile(" *[+-]?[0-9.,' ]*[0-9] *");
    private static final Pattern COMMA =
            Pattern.compile(" *[+-]?([0-9.' ]*,[0-9]+|[0-9]{1,3}(,[0-9]{3})+(\\.[0-9]+)?) *");
    private static final Pattern THOUSANDS = Pattern.compile("[+-]?[1-9][0-9]{0,2}(\\.[0-9]{3})+");
    private static final Pattern DATE =
            Pattern.compile("([0-3]?[0-9])([-/.])([0-3]?[0-9])\\2([0-9]{4}|[0-9]{2})([ T][0-9].*)?");

    private static final Pattern CLEAR_DATE = Pattern.compile(
            "([0-9]{4}[/.][0-9]{1,2}[/.][0-9]{1,2}|[0-9]{1,2}[- ]MONTH[- ][0-9]{2,4}|MONTH [0-9]{1,2}, [0-9]{4})([ T][0-9].*)?"
                    .replace("MONTH", "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"));

    /** The counts and examples of the notations seen in one column. */
    static final class Cells {
        private final boolean semicolons;
        private int seen;
        private int figures;
        private int dates;
        private boolean pointIsDecimal;
        private boolean dayFirst;
        private boolean monthFirst;
        private @Nullable String comma;
        private @Nullable String thousands;
        private @Nullable MatchResult date;
        private @Nullable String clearDate;

        private Cells(boolean semicolons) {
            this.semicolons = semicolons;
        }

        boolean wantsMore() {
            return seen < WATCHED;
        }

        void add(String cell) {
            if (!wantsMore() || cell.isEmpty()) {
                return;
            }
            seen++;
            Matcher day = DATE.matcher(cell);
            if (day.matches()) {
                dates++;
                date = date == null ? day : date;
                dayFirst |= Integer.parseInt(day.group(1)) > 12;
                monthFirst |= Integer.parseInt(day.group(3)) > 12;
            } else if (CLEAR_DATE.matcher(cell).matches()) {
                dates++;
                clearDate = clearDate == null ? cell : clearDate;
            } else if (cell.length() < 100 && FIGURES.matcher(cell).matches()) {
                figures++;
                if (COMMA.matcher(cell).matches()) {
                    comma = comma == null ? cell : comma;
                } else if (THOUSANDS.matcher(cell).matches()) {
                    thousands = thousands == null ? cell : thousands;
                } else {
                    pointIsDecimal |= cell.contains(".");
                }
            }
        }

        private Optional<String> numberWarning() {
            if (figures * 2 <= seen) {
                return Optional.empty();
            }
            String remedy = "; decimal-separator: \",\" or \".\" says which mark is the decimal one";
            if (comma != null) {
                return Optional.of(Words.quoted(comma) + ", which is read as text" + remedy);
            }
            // Spreadsheets use semicolons as delimiters in locales where the comma is the decimal mark.
            return thousands != null && semicolons && !pointIsDecimal
                    ? Optional.of(Words.quoted(thousands) + ", where the point may group thousands" + remedy)
                    : Optional.empty();
        }

        private Optional<String> dateWarning() {
            if (dates * 2 <= seen) {
                return Optional.empty();
            }
            if (date == null) {
                return Optional.of(Words.quoted(clearDate)
                        + ", which is read as text; a format under types has it read as a date");
            }
            String rest = date.group(2) + "y".repeat(date.group(4).length()) + (date.group(5) == null ? "" : " …");
            String days = "\"d" + date.group(2) + "M" + rest + "\"";
            String months = "\"M" + date.group(2) + "d" + rest + "\"";
            return Optional.of(Words.quoted(date.group())
                    + ", which is read as text; a format under types gives the order of day and month: "
                    + (dayFirst == monthFirst ? days + " or " + months : dayFirst ? days : months));
        }
    }

    private final ScanRequest request;
    private final CsvOptions options;

    /** The columns by lower-case name, because files may spell a name in different cases. */
    private final Map<String, Map.Entry<String, Cells>> columns = new LinkedHashMap<>();

    CsvLocaleWarnings(ScanRequest request, CsvOptions options) {
        this.request = request;
        this.options = options;
    }

    /** Returns the collector for a column's cells, which all of the source's files share. */
    Cells of(String column, char delimiter) {
        return columns.computeIfAbsent(Spelling.fold(column), unused -> Map.entry(column, new Cells(delimiter == ';')))
                .getValue();
    }

    List<String> warnings() {
        if (request.inference() == ScanRequest.Inference.NONE) {
            return List.of();
        }
        return columns.values().stream()
                .flatMap(column -> warningFor(column.getKey(), column.getValue()).stream()
                        .map(doubt -> Words.quoted(column.getKey()) + " has " + doubt))
                .limit(SHOWN)
                .toList();
    }

    private Optional<String> warningFor(String column, Cells cells) {
        ColumnType type = request.declaredType(column).orElse(null);
        if (type == ColumnType.Simple.STRING || request.columns().hasFormat(column)) {
            return Optional.empty();
        }
        if (type instanceof ColumnType.Time time) {
            return time.format().isDefault() ? cells.dateWarning() : Optional.empty();
        }
        return cells.dateWarning()
                .or(() -> options.decimalSeparator() == null ? cells.numberWarning() : Optional.empty());
    }
}
