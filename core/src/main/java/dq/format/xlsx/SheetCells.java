package dq.format.xlsx;

import dq.Spelling;
import dq.value.ValueText;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.Row;
import org.jspecify.annotations.Nullable;

/** Gives a sheet's rows as the texts that their values have in any other source. Rows that the sheet omits are empty. */
final class SheetCells implements Iterator<List<@Nullable String>> {
    /** The built-in formats of dates and times, whose patterns a workbook does not hold. ECMA-376 lists them. */
    private static final Pattern BUILT_IN_DATE = Pattern.compile("1[4-7]|2[7-9]|3[016]|5[0-8]|7[1-4]|81");

    private static final Pattern BUILT_IN_TIME = Pattern.compile("1[89]|2[01]|3[2-5]|4[57]|7[5689]|80");

    /** What a pattern shows literally, and its colours, conditions and locales. */
    private static final Pattern DECORATION =
            Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general|am/pm|a/p");

    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

    private enum Shown {
        NUMBER,
        DATE,
        TIMESTAMP,
        TIME
    }

    private final Iterator<Row> rows;
    private final boolean from1904;

    private final Map<Integer, Shown> formats = new HashMap<>();
    private @Nullable Row waiting;
    private int number;
    private boolean hasFormulas;
    private boolean hasResults;

    SheetCells(Iterator<Row> rows, boolean from1904) {
        this.rows = rows;
        this.from1904 = from1904;
    }

    @Override
    public boolean hasNext() {
        return waiting != null || rows.hasNext();
    }

    @Override
    public List<@Nullable String> next() {
        Row row = waiting == null ? rows.next() : waiting;
        waiting = row.getRowNum() > ++number ? row : null;
        List<@Nullable String> cells = new ArrayList<>();
        if (waiting == null) {
            row.forEach(cell -> cells.add(cell == null ? null : text(cell)));
        }
        return cells;
    }

    /** Returns whether the sheet has formulas, and none has a stored value, as when a library has written it. */
    boolean isUncalculated() {
        return hasFormulas && !hasResults;
    }

    private @Nullable String text(Cell cell) {
        if (cell.getFormula() != null) {
            hasFormulas = true;
            hasResults |= cell.getRawValue() != null && !cell.getRawValue().isEmpty();
        }
        Object value = cell.getValue();
        if (value instanceof BigDecimal amount) {
            return number(
                    amount.doubleValue(),
                    formats.computeIfAbsent(
                            Objects.requireNonNullElse(cell.getDataFormatId(), 0),
                            id -> shown(id, cell.getDataFormatString())));
        }
        String text = value == null ? cell.getRawValue() : value.toString();
        // Excel shows a formula that gives "" as an empty cell, and exports it as one.
        return text == null || text.isEmpty()
                ? null
                : !text.contains("_x")
                        ? text
                        : ESCAPE.matcher(text)
                                .replaceAll(code -> Matcher.quoteReplacement(
                                        Character.toString(Integer.parseInt(code.group(1), 16))));
    }

    private static Shown shown(int id, @Nullable String pattern) {
        if (BUILT_IN_DATE.matcher(Integer.toString(id)).matches()) {
            return Shown.DATE;
        }
        if (BUILT_IN_TIME.matcher(Integer.toString(id)).matches() || id == 46) {
            return Shown.TIME;
        }
        String letters = id == 22 || id == 77
                ? "dh"
                : DECORATION
                        .matcher(Spelling.fold(Objects.requireNonNullElse(pattern, "")))
                        .replaceAll("");
        boolean time = letters.matches(".*[hs].*");
        boolean date = letters.matches(time ? ".*[dy].*" : ".*[dmy].*");
        return date ? time ? Shown.TIMESTAMP : Shown.DATE : time ? Shown.TIME : Shown.NUMBER;
    }

    private String number(double value, Shown shown) {
        long millis = Math.round(value * 86_400_000);
        if (shown == Shown.NUMBER || value < 0 || value >= 2_958_466) {
            return ValueText.of(value).replaceFirst("\\.0$", "");
        }
        long days = millis / 86_400_000;
        LocalTime time = LocalTime.ofNanoOfDay(millis % 86_400_000 * 1_000_000);
        if (shown == Shown.TIME && days < 10_000) {
            // A duration may have more than 24 hours. A far greater value is a date of which only the time is shown.
            return "%02d%s"
                    .formatted(days * 24 + time.getHour(), ValueText.of(time).substring(2));
        }
        // The 1900 system counts a 29 February 1900 that never was.
        LocalDate day = from1904
                ? LocalDate.of(1904, 1, 1).plusDays(days)
                : LocalDate.of(1899, 12, days < 60 ? 31 : 30).plusDays(days);
        return ValueText.of(shown == Shown.DATE && time.equals(LocalTime.MIDNIGHT) ? day : day.atTime(time));
    }
}
