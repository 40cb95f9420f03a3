package dq.schedule;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A field of a cron expression. It expands ranges and steps into lists of numbers, because the cron library takes only
 * the first value of a range that wraps, such as {@code 22-2}, and rejects others that cron accepts.
 *
 * @param greatest the highest value that may be written; Unix allows 7 as well as 0 for Sunday
 * @param count how many different values there are
 * @param names the names of the values, in ascending order
 */
record CronField(int least, int greatest, int count, List<String> names) {
    private static final List<String> DAY_NAMES = List.of("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT");

    static final CronField SIXTY = new CronField(0, 59, 60, List.of());
    static final CronField HOUR = new CronField(0, 23, 24, List.of());
    static final CronField DAY = new CronField(1, 31, 31, List.of());
    static final CronField MONTH = new CronField(
            1, 12, 12, List.of("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"));
    static final CronField UNIX_WEEKDAY = new CronField(0, 7, 7, DAY_NAMES);
    static final CronField QUARTZ_WEEKDAY = new CronField(1, 7, 7, DAY_NAMES);

    private static final Pattern ITEM =
            Pattern.compile("(?:\\*|(\\d{1,4}|[A-Z]{3})(?:-(\\d{1,4}|[A-Z]{3}))?)(?:/([1-9]\\d{0,3}))?");

    /** Expands the field into a list of numbers. Quartz's L, W, # and ?, and invalid text, are left to the library. */
    String expand(String text) {
        SortedSet<Integer> values = new TreeSet<>();
        for (String part : text.toUpperCase(Locale.ROOT).split(",", -1)) {
            Matcher item = ITEM.matcher(part);
            if (text.equals("*") || !item.matches()) {
                return text;
            }
            int first = item.group(1) == null ? least : number(item.group(1));
            boolean single = item.group(1) != null && item.group(3) == null;
            int last = item.group(2) != null ? number(item.group(2)) : single ? first : greatest;
            if (Math.min(first, last) < least || Math.max(first, last) > greatest) {
                return text;
            }
            int step = item.group(3) == null ? 1 : Integer.parseInt(item.group(3));
            for (int value = first; value <= (last < first ? last + count : last); value += step) {
                values.add(least + (value - least) % count);
            }
        }
        return values.stream().map(String::valueOf).collect(joining(","));
    }

    /** Parses a number or a name. An unknown name gives a number below {@code least}. */
    private int number(String word) {
        return Character.isDigit(word.charAt(0)) ? Integer.parseInt(word) : least + names.indexOf(word);
    }
}
