package dq.load.spool;

import java.util.List;

/**
 * Encodes a list as one text for the spool. The control character STX separates the items. Within an item, STX and SOH
 * are escaped as SOH followed by a letter.
 */
public final class ListCells {
    /** The length that is recorded for a value that is not an array. In a sum it counts as 0, like an empty array. */
    public static final String NO_ARRAY = "-0";

    private ListCells() {}

    static String join(List<String> items) {
        return String.join(
                "\2",
                items.stream()
                        .map(item -> item.replace("\1", "\1x").replace("\2", "\1s"))
                        .toList());
    }

    /** Returns SQL that decodes a cell into its list of items. A null cell gives an empty list. */
    static String items(String cell) {
        // Unescape SOH last, so that the SOH which this yields is not read as another escape.
        return """
                CASE WHEN contains(%s, chr(1)) THEN list_transform(%s,
                  lambda item: replace(replace(item, chr(1) || 's', chr(2)), chr(1) || 'x', chr(1))) ELSE %2$s END""".formatted(cell, plainItems(cell));
    }

    /** Returns SQL like {@link #items}, for items that never need an escape. */
    static String plainItems(String cell) {
        return "coalesce(string_split(%s, chr(2)), []::VARCHAR[])".formatted(cell);
    }
}
