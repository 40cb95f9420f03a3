package dq.format.csv;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Normalizes numbers according to the {@code decimal-separator} key. The other mark can then only group digits, and is
 * removed. Otherwise 1.500 in a file with decimal commas would be read as one and a half. Not thread-safe.
 */
final class CsvNumbers {
    private static final int MAX_LENGTH = 100;
    private static final Pattern IP_ADDRESS = Pattern.compile("[0-9]{1,3}(\\.[012][0-9]{2}){3}");

    private final Matcher number;

    CsvNumbers(char separator) {
        // Indian notation groups digits in twos above the thousands.
        String grouped = "[1-9][0-9]{0,2}(?<mark>[%s'’\\h])(?:[0-9]{2,3}\\k<mark>)*[0-9]{3}"
                .formatted(separator == ',' ? '.' : ',');
        number = Pattern.compile(
                        "\\h*(?<sign>[+-]?)(?=[%1$s]?[0-9])(?<whole>[0-9]*|%2$s)(?:[%1$s](?<fraction>[0-9]+))?(?<power>[eE][+-]?[0-9]+)?\\h*"
                                .formatted(separator, grouped))
                .matcher("");
    }

    /** Returns a number as a plain decimal without padding or grouping marks, and any other cell unchanged. */
    String plain(String cell) {
        if (cell.length() > MAX_LENGTH || !number.reset(cell).matches()) {
            return cell;
        }
        String mark = number.group("mark");
        if (mark != null && IP_ADDRESS.matcher(cell).matches()) {
            return cell;
        }
        String whole =
                mark == null ? number.group("whole") : number.group("whole").replace(mark, "");
        String fraction = number.group("fraction");
        String power = number.group("power");
        return number.group("sign")
                + (whole.isEmpty() ? "0" : whole)
                + (fraction == null ? "" : "." + fraction)
                + (power == null ? "" : power);
    }
}
