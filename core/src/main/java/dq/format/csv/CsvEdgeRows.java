package dq.format.csv;

import dq.format.csv.CsvRows.CsvRow;
import dq.value.Decimals;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Detects spreadsheet rows that are not data: units under the header, and totals at the end. These rows are still read,
 * because only the user can be sure, but each gets a warning that names the key to skip it. Not thread-safe.
 */
final class CsvEdgeRows {
    /** The last row is compared with the sum of the others only in a file of up to this many rows. */
    private static final int KEPT_ROWS = 5_000;

    private static final int ROWS_UNDER_UNITS = 20;
    private static final Pattern FIGURE = Pattern.compile("[\\s\\p{Sc}]*[-+(]?\\p{Sc}?\\d[\\d.,' ]*[)%\\s\\p{Sc}]*");
    private static final Pattern TOTAL = Pattern.compile(
            "(?iu)\\s*((grand|sub)[ -]?)?(totals?|totale|totaal|sum|summe|somme|suma|gesamt\\w*|итого|合计|总计|合計)\\s*(\\(.*\\))?:?\\s*");
    private static final Pattern NO_VALUE =
            Pattern.compile("(?i)\\s*(n/?a|nan|null|none|nil|missing|unknown|#.*|\\\\N|[-?.]+)\\s*");
    private static final Pattern UNIT = Pattern.compile(
            "\\s*([\\[(].+[\\])]|.*[%°/\\p{Sc}].*|[A-Z]{3}|[kmcµ]?[gmlsWVJ]h?|h|min|pcs|units?|days?|years?|lbs?)\\s*");

    private final List<CsvRow> first = new ArrayList<>();
    private @Nullable CsvRow last;

    /** Returns whether the next rows matter even if they are not the last. */
    boolean wantsMore() {
        return first.size() < KEPT_ROWS;
    }

    /** Observes a well-formed row. */
    void add(CsvRow row) {
        if (wantsMore()) {
            first.add(row);
        }
        last = row;
    }

    /** Returns the first row if it looks like units, that is, if it has short words above the numeric columns. */
    Optional<String> unitsRow() {
        if (first.size() < 3) {
            return Optional.empty();
        }
        CsvRow row = first.get(0);
        List<CsvRow> under = first.subList(1, Math.min(first.size(), ROWS_UNDER_UNITS));
        List<String> aboveNumbers = IntStream.range(0, row.cells.length)
                .filter(i -> column(under, i).findAny().isPresent()
                        && column(under, i).allMatch(FIGURE.asMatchPredicate()))
                .mapToObj(i -> cell(row, i))
                .filter(cell -> !cell.isBlank())
                .toList();
        boolean words = aboveNumbers.stream()
                .noneMatch(cell -> cell.length() > 20
                        || cell.matches("(?!1/\\p{L})\\W*\\d.*")
                        || NO_VALUE.matcher(cell).matches());
        return Optional.of(row.text())
                .filter(text -> words
                        && (aboveNumbers.size() > 1 || aboveNumbers.stream().anyMatch(UNIT.asMatchPredicate())));
    }

    /**
     * Returns the last row if it looks like totals. Such a row has either a number and a label such as "Total" that no
     * other row has, or an empty first cell and the sum of a column.
     */
    Optional<String> totalsRow() {
        CsvRow row = last;
        if (row == null || first.size() < 3) {
            return Optional.empty();
        }
        List<CsvRow> others = first.subList(0, first.size() - 1);
        boolean allKept = first.size() < KEPT_ROWS;
        List<Integer> figures = IntStream.range(0, row.cells.length)
                .filter(i -> FIGURE.matcher(cell(row, i)).matches())
                .boxed()
                .toList();
        boolean labelled = IntStream.range(0, row.cells.length)
                .anyMatch(i -> TOTAL.matcher(cell(row, i)).matches()
                        && column(others, i).noneMatch(cell(row, i)::equals));
        boolean summed =
                allKept && cell(row, 0).isBlank() && figures.stream().anyMatch(i -> isSum(cell(row, i), others, i));
        return Optional.of(row.text()).filter(text -> summed || (labelled && !figures.isEmpty()));
    }

    private static boolean isSum(String total, List<CsvRow> rows, int place) {
        List<BigDecimal> parts = column(rows, place)
                .flatMap(cell -> Decimals.parse(cell.strip()).stream())
                .filter(number -> number.signum() != 0)
                .toList();
        BigDecimal sum = parts.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
        return parts.size() > 1
                && Decimals.parse(total.strip())
                        .filter(number -> number.compareTo(sum) == 0)
                        .isPresent();
    }

    private static Stream<String> column(List<CsvRow> rows, int place) {
        return rows.stream().map(row -> cell(row, place)).filter(cell -> !cell.isBlank());
    }

    private static String cell(CsvRow row, int place) {
        return place < row.cells.length ? Objects.requireNonNullElse(row.cells[place], "") : "";
    }
}
