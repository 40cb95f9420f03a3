package dq.load.spool;

import java.util.List;

/** How the spool holds a list in one text: the items are apart by STX, and SOH with a letter stands for either character. */
public final class ListCells {
    /** Among the lengths of arrays, stands for a value that is none. It adds up as an empty one does. */
    public static final String NO_ARRAY = "-0";

    private ListCells() {}

    static String join(List<String> items) {
        return String.join(
                "\2",
                items.stream()
                        .map(item -> item.replace("\1", "\1x").replace("\2", "\1s"))
                        .toList());
    }

    /** SQL for the items, which are none where the cell is null. */
    static String items(String cell) {
        // The escape itself comes last, so that what it yields is not read again.
        return """
                CASE WHEN contains(%s, chr(1)) THEN list_transform(%s,
                  lambda item: replace(replace(item, chr(1) || 's', chr(2)), chr(1) || 'x', chr(1))) ELSE %2$s END""".formatted(cell, plainItems(cell));
    }

    /** Likewise, for items that never need an escape. */
    static String plainItems(String cell) {
        return "coalesce(string_split(%s, chr(2)), []::VARCHAR[])".formatted(cell);
    }
}
